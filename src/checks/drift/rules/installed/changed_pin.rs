use super::{Partners, installs, installs_before, subject};
use crate::checks::drift::formats::installed::{Install, Installer};
use crate::checks::drift::formats::pin::{GitHubServer, Repository};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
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
            (Some((from, to)), _) if from != to && new.installer == Installer::Marketplace => {
                continue;
            }
            (Some((from, to)), _) if from != to => report
                .location(
                    new.location.clone(),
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
                let (location, level, effect) = consequence(new);
                let moves = format!(
                    "{name} moves from {} to {}",
                    code(&from[..from.len().min(7)]),
                    code(&to[..to.len().min(7)])
                );
                let found = report.location(location, format!("{moves}{effect}."));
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
        let folders: Vec<_> = new.copies.iter().map(|copy| copy.real.as_str()).collect();
        if !folders.is_empty() {
            found.data("folders", folders);
        }
    }
}

/// A catalogue's pins move every day. A submodule changes what this project's own agents do, out of sight.
fn consequence(install: &Install) -> (Location, Level, &'static str) {
    match install.installer {
        Installer::Submodule => (
            Location::File(install.name.clone()),
            Level::Warning,
            ", and the diff does not show how its skills change",
        ),
        Installer::Marketplace => (
            install.location.clone(),
            Level::Note,
            ", and the diff does not show how the plugin changes",
        ),
        Installer::SkillsLock | Installer::Apm | Installer::GhSkill => {
            (install.location.clone(), Level::Note, "")
        }
    }
}

/// GitHub's page for the difference, where the pins are commits.
fn comparison(install: &Install, from: &str, to: &str) -> Option<String> {
    // The installers take `owner/name` for github.com wherever they run.
    let url = Repository::parse(install.origin.as_deref()?)
        .https_url(&GitHubServer::Public)
        .filter(|url| url.starts_with("https://github.com/"))?;
    matches!(
        install.installer,
        Installer::Apm | Installer::Marketplace | Installer::Submodule
    )
    .then(|| {
        format!(
            "{url}/compare/{}...{}",
            &from[..from.len().min(12)],
            &to[..to.len().min(12)]
        )
    })
}
