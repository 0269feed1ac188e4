//! The table of the plugins that a change releases.

use crate::model::report::{Release, Report};
use crate::text::markdown::escape::code;
use crate::text::markdown::section::Section;
use crate::text::phrase::short_list;

/// How many skills a cell names, and how many rows show before the table is folded.
const NAMED: usize = 5;
const UNFOLDED: usize = 10;

pub(crate) fn section(report: &Report) -> Section {
    let skills = |names: &[String]| short_list(names.iter().map(|name| code(name)), NAMED);
    let rows = report.releases.iter().map(|release| {
        [
            match &release.renamed_from {
                Some(old) => format!("{} → {}", code(old), code(&release.plugin)),
                None => code(&release.plugin),
            },
            versions(release),
            skills(&release.skills_added),
            skills(&release.skills_removed),
        ]
    });
    let table = Section::table(
        "Releases",
        ["Plugin", "Version", "Skills added", "Skills removed"],
        rows,
    );
    if report.releases.len() > UNFOLDED {
        table.folded()
    } else {
        table
    }
}

fn versions(release: &Release) -> String {
    let [from, to] = [&release.from, &release.to].map(|it| it.as_deref().map(code));
    match (from, to) {
        (_, Some(to)) if release.added => format!("new, {to}"),
        _ if release.added => "new".to_owned(),
        (Some(from), _) if release.removed => format!("{from}, removed"),
        _ if release.removed => "removed".to_owned(),
        (None, None) => "none".to_owned(),
        (Some(from), Some(to)) if from == to => format!("stays {from}"),
        (from, to) => format!(
            "{} → {}",
            from.as_deref().unwrap_or("none"),
            to.as_deref().unwrap_or("none")
        ),
    }
}
