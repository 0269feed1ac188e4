//! `skillwire ci` against a stand-in for GitHub.

mod checkouts;
mod closed;
mod comments;
mod dependencies;
mod events;
mod faults;
mod forks;
pub(crate) mod hub;
mod network;
mod page;
mod pull_request;
mod severity;
mod stale;
mod text;
mod uploads;

use self::hub::Hub;
use crate::support::{Repo, skill};

const PDF: &str = "skills/pdf/SKILL.md";
const OLD: &str = "skills/old/SKILL.md";
/// What [`breaks`] adds, as an upload lists it.
const BROKEN: &str = "skill/broken-reference skills/pdf/SKILL.md:15";
/// The fault that `main` has from the start.
const OLD_FAULT: &str = "skill/broken-reference skills/old/SKILL.md:5";
const NO_UPLOAD: &[&str] = &["--no-upload-sarif"];

/// A line that links to a file that is not there.
fn dead_link(name: impl std::fmt::Display) -> String {
    format!("Read [the guide](references/{name}.md).")
}

/// A repository with one old fault, and a sound skill whose line N reads `Step N.` from 5 to 24.
fn seeded(hub: Hub) -> Hub {
    let steps: Vec<_> = (5..25).map(|line| format!("Step {line}.")).collect();
    hub.repo
        .write(PDF, skill("pdf", &steps.join("\n")))
        .write(OLD, skill("old", &dead_link("lost")));
    hub.repo
        .write("skills/pdf/references/forms.md", "Forms.\n")
        .write("skills/old/references/kept.md", "Kept.\n");
    hub.repo.commit();
    hub
}

fn project() -> Hub {
    seeded(Hub::new())
}

/// Adds an error on line 15 that has no fix.
fn breaks(repo: &Repo) {
    repo.edit(PDF, "Step 15.", &dead_link("missing"));
}

/// Adds an error on line 3 that has a fix.
fn unquotes(repo: &Repo) {
    repo.edit(
        PDF,
        "Does the pdf job.",
        "Fills forms. Use when: a PDF is named.",
    );
}

/// Adds a fault that the pull request must not be blamed for.
fn breaks_another(repo: &Repo) {
    repo.write("skills/later/SKILL.md", skill("later", &dead_link("later")));
    repo.write("skills/later/references/kept.md", "Kept.\n");
}

fn open_on(hub: Hub, edit: impl FnOnce(&Repo)) -> Hub {
    hub.branch();
    edit(&hub.repo);
    hub.push();
    hub
}

/// A pull request against [`project`].
fn open(edit: impl FnOnce(&Repo)) -> Hub {
    open_on(project(), edit)
}

/// A pull request that [`breaks`] line 15, against a base that has since gained a fault and two lines above it.
fn open_behind_main() -> Hub {
    let hub = open(breaks);
    hub.advance_main(|repo| breaks_another(repo.edit(PDF, "Step 5.", "One.\nTwo.\nStep 5.")));
    hub
}
