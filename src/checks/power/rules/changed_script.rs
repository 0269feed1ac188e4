use std::sync::Arc;

use super::gain::{Gain, Sides};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::{as_typed, code};

pub(super) const RULE: Rule = Rule::new(
    "power/changed-script",
    Level::Note,
    include_str!("changed_script.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    let Some((old, new)) = sides
        .old
        .zip(unit)
        .filter(|(_, new)| new.config().is_some() || new.agent().is_some())
    else {
        return;
    };
    let own = new.config().map_or(1, |manifest| manifest.files().count());
    for script in new.sources.iter().skip(own) {
        let was = old.sources.iter().find(|source| source.path == script.path);
        let Some(span) = was.and_then(|was| first_edit(&sides, was, script)) else {
            continue;
        };
        let name = paths::name(&script.path);
        let gain = Gain {
            location: Location::Text(Arc::clone(script), span),
            can: format!("run other code in {}", code(name)),
            because: format!(
                "this script changed, and {} runs it without asking",
                code(paths::name(&new.id.path))
            ),
            subject: name.to_owned(),
        };
        sides.tell(report, gain);
    }
}

/// The first line that differs, unless the file is only saved another way.
pub(super) fn first_edit(sides: &Sides<'_>, old: &Source, new: &Source) -> Option<Span> {
    // A checkout may turn line ends, so only a file that the change itself saves can have broken its `#!` line.
    if has_a_broken_shebang(new)
        && !has_a_broken_shebang(old)
        && sides.before.change.file(&new.path).is_some()
    {
        return Some(new.line(1));
    }
    if as_typed(old.slice(old.content())) == as_typed(new.slice(new.content())) {
        return None;
    }
    let lines = sides.before.change.lines(&old.text, &new.text);
    Some(new.line(lines.hunks.first().map_or(1, |hunk| hunk.new.start.max(1))))
}

/// The system reads that line as bytes, so the script then runs in another interpreter or not at all.
fn has_a_broken_shebang(script: &Source) -> bool {
    script.slice(script.content()).starts_with("#!")
        && (script.content().start > 0 || script.is_utf16() || script.newline() != "\n")
}
