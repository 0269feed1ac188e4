//! What a tool or a permission rule lets an agent do, in plain words.

use crate::model::grant::Permission;
use crate::text::mask;
use crate::text::paths;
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

/// Programs that run whatever follows them.
const RUNNERS: [&str; 36] = [
    "sh",
    "bash",
    "zsh",
    "fish",
    "pwsh",
    "powershell",
    "python",
    "node",
    "deno",
    "bun",
    "ruby",
    "perl",
    "php",
    "tsx",
    "npx",
    "bunx",
    "uvx",
    "uv",
    "env",
    "eval",
    "exec",
    "xargs",
    "sudo",
    "ssh",
    "docker",
    "docker exec",
    "docker run",
    "uv run",
    "npm exec",
    "pnpm exec",
    "pnpm dlx",
    "yarn dlx",
    "pipx run",
    "poetry run",
    "deno run",
    "bun x",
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
    fn of(permission: &Permission) -> (Self, String) {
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

    fn words(self, objects: &str) -> String {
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
    let program = paths::name(words.next().unwrap_or_default())
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let rest = words.filter(|word| !matches!(*word, "-c" | "-e" | "-m" | "-y" | "--yes"));
    let runner = std::iter::once(program)
        .chain(rest)
        .collect::<Vec<_>>()
        .join(" ");
    RUNNERS.contains(&&*runner)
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
    READ_ONLY_COMMANDS.iter().any(starts_it)
        && !command.contains([';', '|', '&', '<', '>', '`', '$', '\n'])
        && !command
            .split(' ')
            .map(|word| word.trim_start_matches(['"', '\'']))
            .any(|word| word.starts_with('/') || leaves_the_project(word))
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
