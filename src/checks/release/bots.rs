//! The workflows of the base that commit by themselves, and so bring a copy or a list up to date after the merge.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::checks::kept_texts::read;
use crate::checks::prose::is_script;
use crate::model::files::Files;
use crate::syntax::{Node, json, mentions, one_or_many, yaml};
use crate::text::paths;

const WORKFLOWS: &str = ".github/workflows";

/// The configuration of tools that raise versions on their own.
const RELEASE_TOOLS: [&str; 7] = [
    ".releaserc",
    ".releaserc.json",
    ".releaserc.yaml",
    ".releaserc.yml",
    "release-please-config.json",
    "release.config.js",
    "release.config.mjs",
];

/// How many tasks, and how many scripts, are followed from one workflow.
const MOST_TASKS: usize = 200;

/// Actions that commit.
const COMMITTERS: [&str; 5] = [
    "add-and-commit",
    "changesets/action",
    "create-pull-request",
    "git-auto-commit",
    "github-push-action",
];

static SYNCS: LazyLock<Regex> = LazyLock::new(|| {
    let (verb, noun) = (
        "(?:sync|mirror|bump|generate)",
        "(?:skill|plugin|version|manifest|marketplace|generated)",
    );
    Regex::new(&format!(
        "(?i-u){verb}[a-z]*[-_: ](?:[a-z]+[-_: ])?{noun}|{noun}s?[-_: ]{verb}"
    ))
    .expect("the pattern is valid")
});

struct Bot {
    /// That of its workflow, and of the scripts and tasks that this runs.
    text: String,
    /// All that it commits, if it gives `git add` nothing but plain paths.
    staged: Option<Vec<String>>,
}

/// Whether a bot may write `path`, a file or a folder. It names the path, or says that it syncs things of one of `kinds`.
pub(super) fn keep_up(base: &dyn Files, path: &str, kinds: &[&str]) -> bool {
    let tail = path
        .rmatch_indices('/')
        .nth(1)
        .map_or(path, |(at, _)| &path[at + 1..]);
    // A host's folder is named as a whole, as in `git add .cursor`.
    let folder = paths::upwards(path).find(|it| paths::name(it).starts_with('.'));
    let names_its_folder = |text: &str| {
        text.split_whitespace()
            .any(|word| Some(word.trim_end_matches('/')) == folder)
    };
    let says_so = |text: &str| {
        let mut phrases = SYNCS.find_iter(text).map(|it| it.as_str().to_lowercase());
        phrases.any(|phrase| {
            phrase.ends_with("generated") || kinds.iter().any(|kind| phrase.contains(kind))
        })
    };
    bots(base).iter().any(|Bot { text, staged }| match staged {
        Some(staged) => staged
            .iter()
            .any(|it| paths::within(it, path) || paths::within(path, it)),
        None => text.contains(tail) || says_so(text) || names_its_folder(text),
    })
}

/// Whether a bot raises the version in the manifest at `path`.
pub(super) fn release(base: &dyn Files, path: &str) -> bool {
    let names_it =
        |config: &&str| read(base, config).is_some_and(|it| it.text.contains(paths::name(path)));
    RELEASE_TOOLS.iter().any(names_it) || keep_up(base, path, &["version"])
}

fn bots(base: &dyn Files) -> Arc<Vec<Bot>> {
    base.memo().of(WORKFLOWS, || {
        let entries = base.list(WORKFLOWS);
        let names = entries
            .iter()
            .filter(|it| matches!(paths::extension(&it.name), Some("yml" | "yaml")));
        names
            .filter_map(|it| bot(base, &paths::join(WORKFLOWS, &it.name)))
            .collect()
    })
}

fn bot(base: &dyn Files, path: &str) -> Option<Bot> {
    let source = read(base, path)?;
    let workflow = yaml::parse(&source).ok()?.pop()?;
    let on = workflow.get("on")?;
    let listed = one_or_many(on).iter().filter_map(Node::as_str);
    let mut events = listed.chain(on.fields().iter().map(|it| it.key.as_str()));
    if events.all(|event| matches!(event, "workflow_dispatch" | "issue_comment" | "issues")) {
        return None;
    }
    // A path among the triggers is what the workflow reads, and only its jobs say what it writes.
    let mut text = format!("{path}\n{}\n", workflow.text("name").unwrap_or_default());
    for part in ["env", "jobs"]
        .into_iter()
        .filter_map(|key| workflow.get(key))
    {
        strings(part, &mut text);
    }
    let package = read(base, "package.json").and_then(|it| json::parse(&it).ok());
    for task in package
        .iter()
        .filter_map(|it| it.get("scripts"))
        .flat_map(Node::fields)
        .take(MOST_TASKS)
    {
        if text.contains(&format!("run {}", task.key)) {
            strings(&task.value, &mut text);
        }
    }
    let mut scripts: Vec<_> = mentions::words(&text)
        .filter(|it| is_script(it))
        .map(str::to_owned)
        .collect();
    scripts.sort();
    scripts.dedup();
    for script in scripts
        .iter()
        .take(MOST_TASKS)
        .filter_map(|it| read(base, &paths::normalise("", it)?))
    {
        text.push_str(&script.text);
    }
    let uses_an_action = COMMITTERS.iter().any(|it| text.contains(it));
    let pushes = text.contains("git push") && text.contains("commit");
    if !uses_an_action && !pushes {
        return None;
    }
    for (command, file) in [("make ", "Makefile"), ("just ", "justfile")] {
        if let Some(tasks) = read(base, file).filter(|_| text.contains(command)) {
            text.push_str(&tasks.text);
        }
    }
    let staged = staged(&text).filter(|_| !uses_an_action);
    Some(Bot { text, staged })
}

fn staged(text: &str) -> Option<Vec<String>> {
    let mut staged = Vec::new();
    for line in text.lines().filter(|line| line.contains("git ")) {
        for command in line.split(['&', ';', '|']) {
            let mut words = command
                .split_whitespace()
                .skip_while(|word| *word != "git")
                .skip(1);
            match words.next() {
                Some("commit") if words.any(|word| word.starts_with("-a") || word == "--all") => {
                    return None;
                }
                Some("add") => {
                    for word in words
                        .map(|word| word.trim_matches(['"', '\'']))
                        .filter(|word| !matches!(*word, "--" | "-f"))
                    {
                        let is_plain = !word.starts_with('-') && !word.contains(['$', '*', '\\']);
                        staged.push(
                            paths::normalise("", word)
                                .filter(|path| is_plain && !path.is_empty())?,
                        );
                    }
                }
                _ => {}
            }
        }
    }
    (!staged.is_empty()).then_some(staged)
}

/// Adds each string of `node` to `text`, on a line of its own.
fn strings(node: &Node, text: &mut String) {
    if let Some(own) = node.as_str() {
        text.extend([own, "\n"]);
    }
    for inner in node
        .items()
        .iter()
        .chain(node.fields().iter().map(|it| &it.value))
    {
        strings(inner, text);
    }
}
