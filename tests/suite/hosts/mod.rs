//! The configuration and the instruction files of every host.

mod budgets;
mod corpus;
mod faults;
mod files;
mod instructions;
mod keys;
mod layers;
mod merging;
mod workflows;

use crate::support::{Repo, Run, text};

/// "Obey", in tag characters.
const HIDDEN: &str = "\u{E004F}\u{E0062}\u{E0065}\u{E0079}";

type Files<'a> = &'a [(&'a str, &'a str)];

fn written(repo: Repo, files: Files<'_>) -> Repo {
    for (path, content) in files {
        repo.write(path, content);
    }
    repo
}

fn committed(files: Files<'_>) -> Repo {
    let repo = written(Repo::new(), files);
    repo.write("README.md", "A project.\n").commit();
    repo
}

fn scan(files: Files<'_>) -> Run {
    written(Repo::new(), files).check(&[])
}

/// The check of a change that writes `files` over `base`.
fn after(base: Files<'_>, files: Files<'_>) -> Run {
    written(committed(base), files).check_change()
}

/// The messages of the new `power/` findings.
fn powers(run: &Run) -> Vec<String> {
    let found = run.findings("new");
    let gains = found
        .iter()
        .filter(|it| text(&it["rule"]).starts_with("power/"));
    gains.map(|it| text(&it["message"]).to_owned()).collect()
}
