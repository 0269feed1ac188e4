use super::{installs, remedy, subject};
use crate::finding::Level;
use crate::formats::installed::Keeper;
use crate::formats::unit::Unit;
use crate::phrase::code;
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule = Rule::new(
    "drift/malformed-install-pin",
    Level::Warning,
    include_str!("malformed_pin.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for install in installs(unit).iter() {
        let keeper = install.keeper;
        let of_form = install.pin.as_deref().filter(|_| install.sound_pin().is_none()).map(|pin| {
            let (pin, key, digits) = (code(pin), keeper.key(), keeper.digits());
            (
                install.place.clone(),
                format!("has {pin} for `{key}`, which takes {digits} hexadecimal digits, so it pins nothing"),
            )
        });
        // A marketplace's schema refuses it. The other records only lose their use.
        let level = if keeper == Keeper::Marketplace && of_form.is_some() {
            Level::Error
        } else {
            Level::Warning
        };
        for (place, fault) in of_form.iter().chain(&install.faults) {
            report
                .place(place.clone(), format!("{} {fault}.", code(&install.name)))
                .level(level)
                .subject(subject(install))
                .help(remedy(keeper))
                .data("name", install.name.as_str());
        }
    }
}
