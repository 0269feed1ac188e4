//! What a tool or a permission rule lets an agent do, in plain words.

use crate::model::grant::Permission;
use crate::syntax::shell::{self, Invocation, Purpose, Runner, RunnerKind, Word};
use crate::text::mask;
use crate::text::phrase::{code, list, short_list};

/// Tools that read the project or talk to the user, and need no permission.
const HARMLESS_TOOLS: [&str; 19] = [
    "Read",
    "Grep",
    "Glob",
    "LS",
    "LSP",
    "NotebookRead",
    "TodoWrite",
    "TodoRead",
    "AskUserQuestion",
    "BashOutput",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
    "TaskOutput",
    "ToolSearch",
    "problems",
    "changes",
    "think",
];

const READ_ONLY_COMMANDS: [&str; 24] = [
    "ls",
    "cat",
    "grep",
    "head",
    "tail",
    "wc",
    "pwd",
    "echo",
    "stat",
    "which",
    "diff",
    "du",
    "cd",
    "true",
    "test",
    "date",
    "git status",
    "git log",
    "git diff",
    "git show",
    "git rev-parse",
    "git blame",
    "git ls-files",
    "git branch --show-current",
];

/// Programs that destroy or send data.
const RISKY_COMMANDS: [&str; 6] = ["rm", "curl", "wget", "scp", "nc", "dd"];

/// From the gravest down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ability {
    Everything,
    AnyCommand,
    Command,
    EditAny,
    Edit,
    Read,
    FetchAny,
    Fetch,
    Search,
    Delegate,
    Other,
}

impl Ability {
    /// With the text that tells it from others of its kind.
    pub(super) fn of(permission: &Permission) -> (Self, String) {
        let (set, member) = permission
            .tool
            .split_once('/')
            .unwrap_or((&permission.tool, ""));
        let runs = matches!(member, "" | "runinterminal" | "createandruntask");
        match (set, permission.limit.as_deref()) {
            ("*", _) => (Self::Everything, String::new()),
            ("Bash" | "PowerShell", limit) if runs && limit.is_none_or(is_any_command) => {
                (Self::AnyCommand, String::new())
            }
            ("Bash" | "PowerShell", Some(limit)) => (Self::Command, mask::passwords(limit)),
            ("Edit" | "Write" | "MultiEdit", None) => (Self::EditAny, String::new()),
            ("Edit", Some(limit)) => (Self::Edit, limit.to_owned()),
            ("Read", Some(limit)) => (Self::Read, limit.to_owned()),
            ("WebFetch", None) => (Self::FetchAny, String::new()),
            ("WebFetch", Some(limit)) => (Self::Fetch, limit.to_owned()),
            ("WebSearch", _) => (Self::Search, String::new()),
            ("Agent", None) => (Self::Delegate, String::new()),
            (_, Some(limit)) => (Self::Other, format!("{}({limit})", permission.tool)),
            _ => (Self::Other, String::new()),
        }
    }

    pub(super) fn rank(permission: &Permission) -> Self {
        Self::of(permission).0
    }

    pub(super) fn words(self, objects: &str) -> String {
        match self {
            Self::Everything => "use every tool".to_owned(),
            Self::AnyCommand => "run any shell command".to_owned(),
            Self::Command => format!("run {objects}"),
            Self::EditAny => "edit files".to_owned(),
            Self::Edit => format!("edit {objects}"),
            Self::Read => format!("read {objects}"),
            Self::FetchAny => "fetch any web page".to_owned(),
            Self::Fetch => format!("fetch from {objects}"),
            Self::Search => "search the web".to_owned(),
            Self::Delegate => "start other agents".to_owned(),
            Self::Other => format!("use {objects}"),
        }
    }
}

/// Completes "it can now …" for permissions, each with the entry that writes it.
pub(super) fn describe<'a>(permissions: impl Iterator<Item = (&'a Permission, &'a str)>) -> String {
    let named = |(permission, written): (&Permission, &str)| match Ability::of(permission) {
        (ability, object) if object.is_empty() => (ability, written.to_owned()),
        told => told,
    };
    let mut abilities: Vec<_> = permissions.map(named).collect();
    abilities.sort_by_key(|(ability, _)| *ability);
    let has_any_command = abilities
        .iter()
        .any(|(ability, _)| *ability == Ability::AnyCommand);
    abilities.retain(|(ability, _)| !(has_any_command && *ability == Ability::Command));
    let phrases = abilities.chunk_by(|a, b| a.0 == b.0);
    let most = if phrases.clone().count() > 1 { 2 } else { 3 };
    let phrases = phrases.map(|same| {
        same[0].0.words(&short_list(
            same.iter().map(|(_, object)| code(object)),
            most,
        ))
    });
    list(phrases)
}

/// Whether a wildcard stands where a program does, or right after one that runs its arguments.
fn is_any_command(pattern: &str) -> bool {
    let Some(prefix) = pattern.strip_suffix('*').map(str::trim_end) else {
        return false;
    };
    let mut words = prefix.split(' ');
    let program = words.next().unwrap_or_default();
    if Runner::find(program, words.next().unwrap_or_default()).is_none() {
        return false;
    }
    let Some(command) = shell::simple_command(&format!("{prefix} *")) else {
        return false;
    };
    let invocation = Invocation::of(&command.words);
    let Some(runner) = invocation.runner else {
        // The wildcard is itself the program, or else an argument of one that runs nothing.
        return invocation.words.len() == 1;
    };
    let mut arguments = invocation.words_for(Purpose::Argument);
    if runner.kind == RunnerKind::Indirect {
        return arguments.all(|word| word.text.starts_with(['-', '*']));
    }
    let continues_code = invocation.words_for(Purpose::Code).count() > 1;
    !continues_code && !arguments.any(|word| word.text == "*")
}

pub(super) fn is_harmless(permission: &Permission) -> bool {
    let set = permission.tool.split('/').next().unwrap_or_default();
    match permission.limit.as_deref() {
        Some(limit) if permission.is_shell() => is_read_only(limit),
        limit => HARMLESS_TOOLS.contains(&set) && !limit.is_some_and(leaves_the_project),
    }
}

/// Whether a command, or each that a pattern matches, only reads the project.
pub(super) fn is_read_only(command: &str) -> bool {
    let starts_it = |name: &&str| {
        command
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest == "*" || rest.starts_with(' '))
    };
    // An expansion may stand for any path.
    if !READ_ONLY_COMMANDS.iter().any(starts_it) || command.contains(['$', '`']) {
        return false;
    }
    let Some(command) = shell::simple_command(command) else {
        return false;
    };
    let stays_inside = |word: &Word| {
        word.is_literal() && !word.text.starts_with('/') && !leaves_the_project(&word.text)
    };
    command.input.is_none() && command.outputs.is_empty() && command.words.iter().all(stays_inside)
}

fn leaves_the_project(path: &str) -> bool {
    path.starts_with("//")
        || path.starts_with('~')
        || path.split('/').any(|segment| segment == "..")
}

/// Whether approving it is worth a comment even in a skill that is new.
pub(super) fn is_grave(permission: &Permission) -> bool {
    match (Ability::rank(permission), permission.limit.as_deref()) {
        (Ability::AnyCommand, _) => true,
        (Ability::Command, Some(limit)) => limit
            .strip_suffix('*')
            .is_some_and(|name| RISKY_COMMANDS.contains(&name.trim_end())),
        (Ability::Read | Ability::Edit, Some(limit)) => leaves_the_project(limit),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_is_any_command_where_a_runner_would_run_it() {
        let any = "sh *,bash -c *,python3*,python -m *,npx -y *,uv *,uv run *,uv run python *,bun *,pnpm dlx *,\
            sudo *,timeout *,timeout 5 *,docker *,docker run --rm *,ssh *,eval *,source *";
        for pattern in any.split(',') {
            assert!(is_any_command(pattern), "{pattern}");
        }
        let limited = "python a.py *,python -m pytest *,npx eslint *,uv pip *,bun test *,docker ps *,npm *,\
            command -v *,sudo apt *,bash -n *,git *,node";
        for pattern in limited.split(',') {
            assert!(!is_any_command(pattern), "{pattern}");
        }
    }

    #[test]
    fn a_command_is_read_only_when_it_is_one_plain_command_inside_the_project() {
        for command in ["ls", "ls *", "git log*", "git log --format='%h|%s' -5"] {
            assert!(is_read_only(command), "{command}");
        }
        let others = r#"ls ; rm a,ls | sh,ls &,ls >a,cat <a,cat <(rm a),cat $A,cat \/a,cat ""../a,echo "a; rm a,lsof"#;
        for command in others.split(',').chain(["ls a\nrm a", "ls \\\n\nrm a"]) {
            assert!(!is_read_only(command), "{command}");
        }
    }
}
