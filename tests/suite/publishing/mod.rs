//! Releases, and what breaks only once a plugin or a skill is installed.

mod copies;
mod listings;
mod loading;
mod paths;
mod scripts;
mod text;
mod versions;

use serde_json::{Value, json};

use crate::support::change::{Files, changed};
use crate::support::{Repo, Run, skill, text};

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = "plugins/docs/.claude-plugin/plugin.json";
const PDF: &str = "plugins/docs/skills/pdf/SKILL.md";
const HOOKS: &str = "plugins/docs/hooks/hooks.json";
const WORKFLOW: &str = ".github/workflows/after.yml";

fn manifest(version: &str) -> String {
    format!("{{\"name\": \"docs\", \"version\": \"{version}\"}}\n")
}

fn marketplace(entries: &[Value]) -> String {
    format!(
        "{:#}\n",
        json!({"name": "kilns", "owner": {"name": "Kilns"}, "plugins": entries})
    )
}

fn entry(name: &str) -> Value {
    json!({"name": name, "source": format!("./plugins/{name}")})
}

fn hooks(command: &str) -> String {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

/// A workflow that runs `step` on `event`, and pushes what that changes.
fn bot(event: &str, step: &str) -> String {
    format!(
        "on: {event}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: {step}\n      - run: git commit -am Update && git push\n"
    )
}

/// A marketplace of the plugins `docs` and `ops`, with `base` committed too, and `head` written over it.
fn shop(base: Files<'_>, head: Files<'_>) -> Repo {
    let standard = [
        (MARKETPLACE, marketplace(&[entry("docs"), entry("ops")])),
        (MANIFEST, manifest("1.1.0")),
        (PDF, skill("pdf", "Fill in the form.")),
        (
            "plugins/ops/.claude-plugin/plugin.json",
            r#"{"name": "ops"}"#.to_owned(),
        ),
        (
            "plugins/ops/skills/deploy/SKILL.md",
            skill("deploy", "Deploy."),
        ),
    ];
    let standard = standard
        .iter()
        .map(|(path, content)| (*path, content.as_str()));
    changed(&Vec::from_iter(standard.chain(base.iter().copied())), head)
}

/// The new findings of the rules that start with `prefix`, each as its level and its message.
fn said(prefix: &str, run: &Run) -> Vec<String> {
    let found = run.findings("new");
    let wanted = found
        .iter()
        .filter(|it| text(&it["rule"]).starts_with(prefix));
    wanted
        .map(|it| format!("{}: {}", text(&it["level"]), text(&it["message"])))
        .collect()
}

/// The same with only their levels.
fn levels(prefix: &str, repo: &Repo) -> Vec<String> {
    let found = said(prefix, &repo.check_change());
    found
        .iter()
        .map(|it| it.split(':').next().unwrap().to_owned())
        .collect()
}

/// Each of `faulty` gives one finding of `rule` in the repository that `make` builds for it, and none of `sound` gives any.
#[track_caller]
fn assert_told_apart(rule: &str, faulty: &[&str], sound: &[&str], make: impl Fn(&str) -> Repo) {
    let count = |case: &str| levels(rule, &make(case)).len();
    let missed: Vec<_> = faulty.iter().filter(|case| count(case) != 1).collect();
    let false_alarms: Vec<_> = sound.iter().filter(|case| count(case) != 0).collect();
    assert!(
        missed.is_empty() && false_alarms.is_empty(),
        "missed {missed:#?}, and reported {false_alarms:#?}"
    );
}

/// Commits the change, applies its safe fixes, checks that they clear `rule`, and gives the text of `path`.
#[track_caller]
fn fixed(rule: &str, repo: &Repo, path: &str) -> String {
    assert!(!said(rule, &repo.check_change()).is_empty());
    let left = said(rule, &repo.check(&["--base", "HEAD~1", "--fix"]));
    assert!(left.is_empty(), "{left:#?}");
    repo.read(path)
}

/// The text of `path` with the fix of the one finding of `rule`, which must be a suggestion of one edit.
#[track_caller]
fn suggested(rule: &str, repo: &Repo, path: &str) -> String {
    let fix = &repo.check_change().only(rule)["fix"];
    let [edit] = &fix["edits"].as_array().unwrap()[..] else {
        panic!("{fix}")
    };
    assert_eq!((&fix["safe"], text(&edit["path"])), (&json!(false), path));
    let mut content = repo.read(path);
    let offset = |line: &str, column: &str| {
        let above = content
            .split_inclusive('\n')
            .take(edit[line].as_u64().unwrap() as usize - 1);
        above.map(str::len).sum::<usize>() + edit[column].as_u64().unwrap() as usize - 1
    };
    let range = offset("line", "column")..offset("end_line", "end_column");
    content.replace_range(range, text(&edit["text"]));
    content
}
