use super::fields::{Fields, Holder};
use super::gain::{Gain, Sides};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/raised-mode",
    Level::Warning,
    include_str!("raised_mode.md"),
    Check::Change(check),
);

/// Each mode with its rank, and what it lets an agent do that the ranks below do not.
const MODES: [(&str, u8, &str); 6] = [
    ("default", 1, "ask for and use tools that its mode refused"),
    ("plan", 0, ""),
    ("dontAsk", 0, ""),
    ("acceptEdits", 2, "edit files without asking"),
    (
        "auto",
        3,
        "act without asking, wherever a classifier agrees",
    ),
    (
        "bypassPermissions",
        4,
        "use every tool that it has without asking",
    ),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    for (holder, key) in [
        (Holder::Agent, "permissionMode"),
        (Holder::Settings, "permissions.defaultMode"),
    ] {
        let Some((old, new)) = sides.fields(holder) else {
            continue;
        };
        let mode = |fields: &Fields<'_>| {
            // A project's settings cannot choose `auto`.
            let written = fields
                .text(key)
                .filter(|name| holder == Holder::Agent || *name != "auto");
            MODES
                .into_iter()
                .find(|(name, ..)| written == Some(name))
                .unwrap_or(MODES[0])
        };
        let ((_, was, _), (_, is, can)) = (mode(&old), mode(&new));
        if is <= was {
            continue;
        }
        let because = match (old.text(key).map(code), new.text(key).map(code)) {
            (Some(was), Some(is)) => format!("{} went from {was} to {is}", code(key)),
            (Some(was), None) => format!("{} is no longer {was}", code(key)),
            (None, is) => format!("{} is {}", code(key), is.unwrap_or_default()),
        };
        sides.tell(
            report,
            Gain {
                location: new.near(key),
                can: can.to_owned(),
                because,
                subject: key.to_owned(),
            },
        );
    }
}
