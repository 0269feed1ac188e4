//! Each output format.

mod digest;
mod for_people;
mod for_programs;
mod json;
pub(crate) mod sarif;

use crate::support::{Repo, skill};

/// A skill that links to a file it lacks, on line 5.
pub(crate) fn broken(name: &str) -> String {
    skill(name, "Read [the guide](references/guide.md).")
}

/// A change with one finding of each status, two more new ones, and a suppression that it adds.
pub(crate) fn change() -> Repo {
    let repo = Repo::new();
    repo.write("skills/old/SKILL.md", broken("old"))
        .write("skills/mended/SKILL.md", broken("mended"));
    repo.write("skills/pdf/SKILL.md", skill("pdf", "Fill the form."))
        .commit();

    repo.write("skills/old/SKILL.md", broken("old") + "More.\n")
        .write("skills/mended/references/guide.md", "");
    repo.edit(
        "skills/pdf/SKILL.md",
        "Does the pdf job.",
        "Fills forms: tax and visa.",
    );
    repo.write(
        "skills/csv/SKILL.md",
        skill("tables", "Read [the guide](references/tables.md)."),
    );
    let quiet = "<!-- skillwire: ignore[skill/broken-reference] made by the build -->\nRead [it](references/api.md).";
    repo.write("skills/quiet/SKILL.md", skill("quiet", quiet))
        .commit();
    repo
}

/// What `check` prints for the last commit.
pub(crate) fn diff_as(repo: &Repo, format: &str) -> String {
    repo.run(&[
        "check", "--base", "HEAD~1", "--head", "HEAD", "--format", format,
    ])
    .stdout
}

pub(crate) fn scan_as(repo: &Repo, format: &str) -> String {
    repo.run(&["check", "--format", format]).stdout
}
