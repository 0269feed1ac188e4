//! How the head's `skillwire.toml` is laxer than the base's. The two are compared by what they mean.

mod levels;
mod paths;

use std::sync::Arc;

use super::weakening::Weakening;
use crate::checks::settings::{Config, Loosening, lacking, named, selects};
use crate::hosts::Host;
use crate::model::approvals::normal_name;
use crate::model::unit::Location;
use crate::syntax::{Node, Source, one_or_many, toml};

/// Where the change puts a file or a folder of the base.
pub(super) type Moved<'a> = &'a dyn Fn(&str) -> Option<String>;

/// More than this many are only counted.
const MOST_TOLD: usize = 50;

/// The configuration of one side.
pub(super) struct Side {
    config: Config,
    path: String,
    written: Option<(Arc<Source>, Node)>,
}

impl Side {
    /// `None` if it is invalid.
    pub(super) fn parse(source: &Arc<Source>) -> Option<Self> {
        Some(Self {
            config: Config::parse(source, &crate::checks::ids()).ok()?,
            path: source.path.clone(),
            written: toml::parse(source)
                .ok()
                .map(|tree| (Arc::clone(source), tree)),
        })
    }

    pub(super) fn absent(path: &str) -> Self {
        Self {
            config: Config::default(),
            path: path.to_owned(),
            written: None,
        }
    }

    /// The entry, or else the value. `None` if the file has no such key.
    fn locate(&self, loosening: &Loosening) -> Option<Location> {
        let (source, tree) = self.written.as_ref()?;
        let value = loosening.keys.iter().try_fold(tree, |node, key| {
            node.get(key)
                .or_else(|| node.items().get(key.parse::<usize>().ok()?))
        })?;
        let is_entry =
            |item: &&Node| item.as_str().is_some() && item.as_str() == loosening.entry.as_deref();
        let node = one_or_many(value).iter().find(is_entry).unwrap_or(value);
        Some(Location::Text(Arc::clone(source), node.span))
    }

    fn place(&self, mut loosenings: Vec<Loosening>) -> Vec<Weakening> {
        if loosenings.len() > MOST_TOLD {
            let words = format!(
                "loosens the configuration in {} more ways",
                loosenings.len() - MOST_TOLD
            );
            loosenings.truncate(MOST_TOLD);
            loosenings.push(Loosening::new(&["more"], words));
        }
        let place = |loosening: Loosening| {
            let location = self.locate(&loosening);
            let names = loosening
                .keys
                .iter()
                .filter(|key| key.parse::<usize>().is_err());
            Weakening {
                key: names.map(String::as_str).collect::<Vec<_>>().join("."),
                words: loosening.words,
                location: location.unwrap_or_else(|| Location::File(self.path.clone())),
            }
        };
        loosenings.into_iter().map(place).collect()
    }
}

/// `present` are the hosts that have files in the repository. Wires and the policy endpoint are left to
/// `tripwire/changed-wire`.
pub(super) fn weakenings(
    base: &Side,
    head: &Side,
    present: &[Host],
    moved: Moved<'_>,
) -> Vec<Weakening> {
    let (old, new) = (&base.config, &head.config);
    let mut found = Vec::new();
    found.extend(paths::excludes(&old.exclude, &new.exclude, moved));
    found.extend(approvers(&old.approvers, &new.approvers));
    found.extend(hosts(old, new, present));
    found.extend(new.power.loosening(&old.power));
    found.extend(new.deps.loosenings(&old.deps));
    found.extend(new.brain_first.loosenings(&old.brain_first));
    found.extend(token_repositories(old, new));
    if old.governance.endpoint.is_some()
        && new.governance.endpoint.is_some()
        && new.governance.timeout() < old.governance.timeout()
    {
        let words = "shortens the wait for the policy endpoint, whose tripwires may be missed when it answers late";
        found.push(Loosening::new(&["policies", "timeout"], words));
    }
    found.extend(levels::lowered(old, new, crate::checks::all()));
    found.extend(paths::ignores(&old.ignore, &new.ignore, moved, &|_| true));
    head.place(found)
}

/// What even a first configuration is not expected to do: exclude everything, or silence a protected rule.
pub(super) fn blinding(base: &Side, head: &Side) -> Vec<Weakening> {
    let (old, new) = (&base.config, &head.config);
    let protected = || crate::checks::all().filter(|rule| rule.is_protected());
    let mut found = Vec::new();
    if paths::covers_everything(&new.exclude) {
        found.extend(paths::excludes(&old.exclude, &new.exclude, &|_| None));
    }
    found.extend(levels::lowered(old, new, protected()));
    let hides_protected = |ignore: &crate::checks::settings::Ignore| {
        ignore.paths().is_none_or(paths::covers_everything)
            && protected().any(|rule| selects(ignore.rule(), rule.id))
    };
    found.extend(paths::ignores(
        &old.ignore,
        &new.ignore,
        &|_| None,
        &hides_protected,
    ));
    head.place(found)
}

fn approvers(old: &[String], new: &[String]) -> Option<Loosening> {
    let only_in = |one, other| lacking(one, other, |name: &String| normal_name(name));
    let (added, removed) = (only_in(new, old), only_in(old, new));
    let words = match (added.is_empty(), removed.is_empty()) {
        (true, true) => return None,
        (true, false) => format!("takes {} out of `approvers`", named(&removed)),
        (false, true) => format!(
            "adds {} to `approvers`, whose approving review lets blocked changes pass",
            named(&added)
        ),
        (false, false) => format!(
            "puts {} in the place of {} in `approvers`",
            named(&added),
            named(&removed)
        ),
    };
    Some(Loosening {
        entry: added.first().map(|&name| name.clone()),
        ..Loosening::new(&["approvers"], words)
    })
}

fn hosts(old: &Config, new: &Config, present: &[Host]) -> Option<Loosening> {
    let audience = |config: &Config| match &config.hosts {
        Some(hosts) if !hosts.is_empty() => hosts.clone(),
        _ => present.to_vec(),
    };
    let (had, has) = (audience(old), audience(new));
    let dropped: Vec<_> = Host::ALL
        .iter()
        .filter(|host| had.contains(host) && !has.contains(host))
        .map(|host| host.name())
        .collect();
    Loosening::listing(
        &["hosts"],
        "leaves {} out of `hosts`, so faults that break only there may no longer be errors",
        &dropped,
    )
}

fn token_repositories(old: &Config, new: &Config) -> Option<Loosening> {
    let identity = |address: &String| {
        let address = address.to_ascii_lowercase();
        let name = address
            .trim_start_matches("https://github.com/")
            .trim_end_matches('/');
        name.trim_end_matches(".git").to_owned()
    };
    let added = lacking(
        new.drift.token_repositories(),
        old.drift.token_repositories(),
        identity,
    );
    let shown: Vec<_> = added
        .into_iter()
        .map(|address| crate::text::mask::without_credentials(address))
        .collect();
    Loosening::listing(
        &["drift", "token-repositories"],
        "lets the source token be sent to {}, whose lines are then quoted in reports",
        &shown,
    )
}
