use super::{Partners, installs, installs_before, subject};
use crate::finding::Level;
use crate::formats::installed::{Install, Keeper};
use crate::formats::pin::Repository;
use crate::formats::unit::{Place, Unit};
use crate::phrase::code;
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule = Rule::new(
    "drift/changed-install-pin",
    Level::Warning,
    include_str!("changed_pin.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let (now, before) = (
        unit.map(installs).unwrap_or_default(),
        installs_before(context),
    );
    let earlier = Partners::among(&before);
    for (old, new) in now.iter().filter_map(|new| Some((earlier.of(new)?, new))) {
        let name = code(&new.name);
        let found = match (
            old.origin.as_deref().zip(new.origin.as_deref()),
            old.sound_pin().zip(new.sound_pin()),
        ) {
            // `power/` reports a marketplace's new origin.
            (Some((from, to)), _) if from != to && new.keeper == Keeper::Marketplace => continue,
            (Some((from, to)), _) if from != to => report
                .place(
                    new.place.clone(),
                    format!(
                        "{name} now comes from {}, and no longer from {}.",
                        code(to),
                        code(from)
                    ),
                )
                .help("Check that you trust the new source, since its updates will follow.")
                .data("from", from)
                .data("to", to),
            (_, Some((from, to))) if from != to => {
                let (place, level, effect) = consequence(new);
                let moves = format!(
                    "{name} moves from {} to {}",
                    code(&from[..from.len().min(7)]),
                    code(&to[..to.len().min(7)])
                );
                let found = report.place(place, format!("{moves}{effect}."));
                if let Some(address) = comparison(new, from, to) {
                    found
                        .help(format!("Read what changed at {}.", code(&address)))
                        .data("compare", address);
                }
                found.level(level).data("from", from).data("to", to)
            }
            _ => continue,
        };
        found.subject(subject(new)).data("name", new.name.as_str());
    }
}

/// A catalogue's pins move every day. A submodule changes what this project's own agents do, out of sight.
fn consequence(install: &Install) -> (Place, Level, &'static str) {
    match install.keeper {
        Keeper::Submodule => (
            Place::File(install.name.clone()),
            Level::Warning,
            ", and the diff does not show how its skills change",
        ),
        Keeper::Marketplace => (
            install.place.clone(),
            Level::Note,
            ", and the diff does not show how the plugin changes",
        ),
        Keeper::SkillsLock | Keeper::Apm | Keeper::GhSkill => {
            (install.place.clone(), Level::Note, "")
        }
    }
}

/// GitHub's page for the difference, where the pins are commits.
fn comparison(install: &Install, from: &str, to: &str) -> Option<String> {
    let url = Repository::parse(install.origin.as_deref()?)
        .https_url()
        .filter(|url| url.starts_with("https://github.com/"))?;
    matches!(
        install.keeper,
        Keeper::Apm | Keeper::Marketplace | Keeper::Submodule
    )
    .then(|| {
        format!(
            "{url}/compare/{}...{}",
            &from[..from.len().min(12)],
            &to[..to.len().min(12)]
        )
    })
}
