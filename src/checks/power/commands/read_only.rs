//! Commands that change nothing: those that hosts run unasked, and those that are little more.

use super::hazard;
use crate::checks::power::sensitive::{self, leaves_the_project};
use crate::syntax::shell::{self, Command, Reader, Word};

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

/// Commands that look something up, filter text or make an empty folder, with commas between.
const LOOK_UPS: &str = "find,rg,tree,file,sort,uniq,cut,tr,jq,nl,printf,basename,dirname,realpath,readlink,uname,\
    whoami,hostname,id,df,sleep,mkdir,mktemp,[,[[,false,command -v,type,git branch,git fetch,git grep,\
    git describe,git merge-base,git rev-list,git shortlog,git ls-tree,git cat-file,git symbolic-ref,\
    git for-each-ref,git check-ignore,git remote -v,git remote get-url,git remote show,git stash list,git tag -l,\
    git tag --list,git worktree list,git config --get,gh pr view,gh pr list,gh pr diff,gh pr checks,gh pr status,\
    gh issue view,gh issue list,gh run view,gh run list,gh run watch,gh repo view,gh release view,gh release list,\
    gh label list,gh workflow list,gh workflow view,gh search,gh auth status";

/// The starts of the options with which one of those writes a file, or runs a program.
const ACTING_OPTIONS: [&str; 11] = [
    "-exec",
    "-ok",
    "-delete",
    "-fprint",
    "-fls",
    "--output",
    "--pre",
    "--upload-pack",
    "--compress-program",
    "--open-files-in-pager",
    "-O",
];

/// Whether a command, or each that a pattern matches, only reads the project.
pub(in crate::checks::power) fn is_read_only(command: &str) -> bool {
    let starts_it = |name: &&str| starts_with_command(command, name);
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

/// Whether every command of a line, or each that a pattern matches, only looks something up.
pub(in crate::checks::power) fn only_looks(line: &str) -> bool {
    let pipelines = Reader::for_text(line).read(line);
    let pipelines = shell::all_pipelines(&pipelines);
    let mut commands = pipelines
        .iter()
        .flat_map(|pipeline| pipeline.commands())
        .peekable();
    commands.peek().is_some() && commands.all(is_look_up) && hazard(line).is_none()
}

fn is_look_up(command: &Command) -> bool {
    let words: Vec<_> = command.words.iter().map(|word| &*word.text).collect();
    let line = words.join(" ");
    let is_known = READ_ONLY_COMMANDS
        .into_iter()
        .chain(LOOK_UPS.split(','))
        .any(|name| starts_with_command(&line, name));
    let asks_version =
        matches!(words[..], [program, "--version"] if !program.contains(['/', '$', '*']));
    let is_discarded = |word: &Word| matches!(&*word.text, "/dev/null" | "1" | "2");
    let is_plain = |word: &Word| {
        let text = &*word.text;
        let is_outside =
            text.starts_with('/') || text.contains("$HOME") || leaves_the_project(text);
        let acts = ACTING_OPTIONS.iter().any(|option| text.starts_with(option))
            || matches!((command.name(), text), ("sort" | "tree", "-o"));
        let expands_secret = !word.is_literal() && sensitive::is_secret_name(text);
        !is_outside && !acts && !expands_secret
    };
    (is_known || asks_version)
        && command.assignments.is_empty()
        && command.input.is_none()
        && command.outputs.iter().all(is_discarded)
        && command.words.iter().all(is_plain)
}

fn starts_with_command(line: &str, name: &str) -> bool {
    line.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest == "*" || rest.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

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
