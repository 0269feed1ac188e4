use super::{Partners, installs, installs_before, remedy, subject};
use crate::checks::drift::formats::installed::{Install, Installer};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/removed-install-pin",
    Level::Warning,
    include_str!("removed_pin.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let before = installs_before(context);
    // What cannot be read has its own finding, and has lost nothing yet.
    let is_unread = |unit: &Unit| match unit.skill() {
        Some(skill) => skill.frontmatter.fields.is_none(),
        None => unit.is_unread(),
    };
    if before.is_empty() || unit.is_some_and(is_unread) {
        return;
    }
    let now = unit.map(installs).unwrap_or_default();
    let later = Partners::among(&now);
    // `power/` reports a marketplace entry that loses its `sha`.
    for old in before
        .iter()
        .filter(|old| old.installer != Installer::Marketplace)
    {
        let (what, location) = match later.of(old) {
            Some(new) if old.pin.is_some() && new.pin.is_none() && new.origin.is_some() => (
                format!("the `{}` of", old.installer.key()),
                Some(new.location.clone()),
            ),
            Some(new) if !old.files.is_empty() && new.files.is_empty() && new.faults.is_empty() => {
                (
                    "the file digests of".to_owned(),
                    left_behind(old, unit, context).map(|_| new.location.clone()),
                )
            }
            Some(_) => continue,
            None => ("the record of".to_owned(), left_behind(old, unit, context)),
        };
        let Some(location) = location else { continue };
        let name = code(&old.name);
        report
            .location(location, format!("This change removes {what} {name} and keeps its files, so later edits to them go unnoticed."))
            .subject(subject(old))
            .help(format!("If the project now maintains it, nothing more is needed. If not: {}", remedy(old.installer)))
            .data("name", old.name.as_str())
            .data("origin", old.origin.as_deref());
    }
}

/// Where to report an install whose files are still there.
fn left_behind(old: &Install, unit: Option<&Unit>, context: &Context<'_>) -> Option<Location> {
    if let Some(skill) = unit.and_then(Unit::skill) {
        return Some(Location::Text(
            skill.entry.clone(),
            skill.frontmatter.top(&skill.entry),
        ));
    }
    let kept = old.paths().find(|path| context.files.exists(path))?;
    let first_file = || {
        context
            .files
            .walk(kept, &|_| true)
            .into_iter()
            .next()
            .map(|(path, _)| path)
    };
    let path = unit
        .map(|unit| unit.id.path.clone())
        .or_else(first_file)
        .unwrap_or_else(|| kept.to_owned());
    Some(Location::File(path))
}
