use crate::checks::{Check, Context, Diagnostic, Reporter, Rule};
use crate::model::files::{EntryKind, Files, ReadError};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::limits;
use crate::text::paths;
use crate::text::phrase::{code, shell_word};

pub(super) const RULE: Rule = Rule::new(
    "input/unreadable",
    Level::Error,
    include_str!("unreadable.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    for problem in unit.problems.iter().filter(|problem| !problem.past_limit) {
        let told = super::tell(unit, problem, context, report)
            .help("Repair or remove it, or add it to `exclude` in `skillwire.toml`.");
        let link = problem.location.path();
        if let Some(target) = missing_target(context.files, link) {
            explain_link(link, &target, context, told);
        }
    }
}

/// What `link` points at, from the repository's root, if it is a link and nothing is there.
fn missing_target(files: &dyn Files, link: &str) -> Option<String> {
    if files.kind(link) != Some(EntryKind::Link) || files.resolve(link) != Err(ReadError::Missing) {
        return None;
    }
    let written = files.raw(link, limits::TEXT_FILE_BYTES).ok()?;
    paths::normalise(paths::parent(link), &paths::from_bytes(&written))
}

fn explain_link(link: &str, target: &str, context: &Context<'_>, told: &mut Diagnostic) {
    let change = context.before.map(|before| before.change);
    let was = change.and_then(|change| change.base().resolve(target).ok());
    let moved_to = change
        .zip(was.as_ref())
        .and_then(|(change, was)| change.moved_to(&was.path));
    let fate = match (&moved_to, was) {
        (Some(path), _) => format!("this change moves to {}", code(path)),
        (None, Some(_)) => "this change removes".to_owned(),
        (None, None) => "does not exist".to_owned(),
    };
    told.message = format!(
        "{} is a link to {}, which {fate}, so a host finds nothing there.",
        code(link),
        code(target)
    );
    told.data("link", link)
        .data("target", target)
        .data("moved_to", moved_to.as_deref());
    match moved_to {
        Some(path) => {
            let written = paths::relative(paths::parent(link), &path);
            let command = format!("ln -sfn -- {} {}", shell_word(&written), shell_word(link));
            told.help(format!(
                "Point it at the new place with {}.",
                code(&command)
            ))
        }
        None => told.help("Point the link at what it is meant for, or remove it."),
    };
}
