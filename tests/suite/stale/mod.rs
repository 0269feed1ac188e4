//! Text that names what a change took away.

mod delivery;
mod flags;
mod imports;
mod names;
mod paths;
mod symbols;
mod tasks;

use crate::support::change::{Files, GONE, NOTHING, changed};
use crate::support::{Repo, Run, skill, text};

/// The messages of the new `stale/` findings.
fn messages(run: &Run) -> Vec<String> {
    let found = run.findings("new");
    let stale = found
        .iter()
        .filter(|it| text(&it["rule"]).starts_with("stale/"));
    stale.map(|it| text(&it["message"]).to_owned()).collect()
}

fn said(base: Files<'_>, head: Files<'_>) -> Vec<String> {
    messages(&changed(base, head).check_change())
}

/// Whether `page`, with this content, goes stale when `base` becomes `head`.
fn goes_stale(page: (&str, &str), base: Files<'_>, head: Files<'_>) -> bool {
    !said(&[base, &[page]].concat(), head).is_empty()
}

/// Each of `stale` is reported as the text of `page`, and none of `sound` is.
#[track_caller]
fn assert_told_apart(page: &str, stale: &[&str], sound: &[&str], base: Files<'_>, head: Files<'_>) {
    let name = page
        .rsplit('/')
        .nth(1)
        .filter(|_| page.ends_with("SKILL.md"));
    let is_stale = |body: &str| {
        let content = name.map_or(format!("{body}\n"), |name| skill(name, body));
        goes_stale((page, &content), base, head)
    };
    let missed: Vec<_> = stale.iter().filter(|body| !is_stale(body)).collect();
    let false_alarms: Vec<_> = sound.iter().filter(|body| is_stale(body)).collect();
    assert!(
        missed.is_empty() && false_alarms.is_empty(),
        "missed {missed:#?}, and reported {false_alarms:#?}"
    );
}

/// Applies the safe fixes to the change that was just checked, checks that they leave nothing stale, and gives the text of `page`.
#[track_caller]
fn fixed(repo: &Repo, page: &str) -> String {
    repo.check(&["--base", "HEAD~1", "--fix"]);
    assert_eq!(messages(&repo.check(&["--base", "HEAD~1"])), NOTHING);
    repo.read(page)
}
