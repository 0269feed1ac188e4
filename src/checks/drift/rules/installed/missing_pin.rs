use super::{Partners, installs, installs_before, remedy, subject};
use crate::checks::drift::formats::installed::Installer;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/missing-install-pin",
    Level::Note,
    include_str!("missing_pin.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let (installs, before) = (installs(unit), installs_before(context));
    let earlier = Partners::among(&before);
    let pinned = installs
        .iter()
        .filter(|install| install.pin.is_some())
        .count();
    for install in installs
        .iter()
        .filter(|install| install.pin.is_none() && install.faults.is_empty())
    {
        // The loss of a pin has rules of its own.
        let Some(origin) = install
            .origin
            .as_deref()
            .filter(|_| earlier.of(install).is_none_or(|old| old.pin.is_none()))
        else {
            continue;
        };
        let (name, key) = (code(&install.name), install.installer.key());
        let is_marketplace = install.installer == Installer::Marketplace;
        let effect = if is_marketplace {
            format!(
                "users get whatever {} holds when they install it",
                code(origin)
            )
        } else {
            format!("nothing says which version of {} it is", code(origin))
        };
        // A catalogue that pins most of its plugins means to pin them all.
        let is_exception = is_marketplace && pinned * 2 > installs.len();
        report
            .location(
                install.location.clone(),
                format!("{name} has no `{key}`, so {effect}."),
            )
            .level(if is_exception {
                Level::Warning
            } else {
                Level::Note
            })
            .subject(subject(install))
            .help(remedy(install.installer))
            .data("name", install.name.as_str())
            .data("origin", origin);
    }
}
