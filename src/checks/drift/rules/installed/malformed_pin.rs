use super::{installs, remedy, subject};
use crate::checks::drift::formats::installed::Installer;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/malformed-install-pin",
    Level::Warning,
    include_str!("malformed_pin.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for install in installs(unit).iter() {
        let installer = install.installer;
        let of_form = install.pin.as_deref().filter(|_| install.sound_pin().is_none()).map(|pin| {
            let (pin, key, digits) = (code(pin), installer.key(), installer.digits());
            (
                install.location.clone(),
                format!("has {pin} for `{key}`, which takes {digits} hexadecimal digits, so it pins nothing"),
            )
        });
        // A marketplace's schema refuses it. The other records only lose their use.
        let level = if installer == Installer::Marketplace && of_form.is_some() {
            Level::Error
        } else {
            Level::Warning
        };
        for (location, fault) in of_form.iter().chain(&install.faults) {
            report
                .location(
                    location.clone(),
                    format!("{} {fault}.", code(&install.name)),
                )
                .level(level)
                .subject(subject(install))
                .help(remedy(installer))
                .data("name", install.name.as_str());
        }
    }
}
