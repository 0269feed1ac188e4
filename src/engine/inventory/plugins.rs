//! What the manifests say of each plugin: its name, and whether a host refuses it.
//!
//! A host reads a manifest whatever `PATH` and `exclude` leave out, so the manifests have a search of their own.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{losses, redact};
use crate::checks::Lost;
use crate::checks::content::Mask;
use crate::hosts::Host;
use crate::hosts::claude_code::json_files::{HOOKS_FILE, MARKETPLACE_FILE};
use crate::hosts::claude_code::plugins;
use crate::hosts::common::plugin_layout;
use crate::hosts::loadout::{self, Filter, Found, Loadouts, Reach};
use crate::model::files::Files;
use crate::model::inventory::Cause;
use crate::model::loadout::Root;
use crate::model::unit::Kind;
use crate::syntax::patterns::Patterns;
use crate::text::paths;

#[derive(Default)]
pub(super) struct Plugins {
    names: BTreeMap<Root, String>,
    refusals: BTreeMap<(Host, Root), Vec<Cause>>,
}

struct Refusal {
    host: Host,
    root: Root,
    cause: Cause,
}

impl Plugins {
    /// The plugins that hold any of `units`.
    pub(super) fn of<'a>(files: &dyn Files, units: impl Iterator<Item = &'a Found>) -> Self {
        let roots = units
            .flat_map(|found| &found.entries)
            .map(|entry| &entry.root);
        let roots: BTreeSet<_> = roots.filter(|root| root.is_plugin).collect();
        let mut plugins = Self::default();
        for &root in &roots {
            let name = match loadout::plugin_hosts(files, &root.path).iter().next() {
                Some(Host::ClaudeCode) | None => plugins::name(files, &root.path),
                Some(host) => plugin_layout::name(files, host, &root.path),
            };
            if let Some(mut name) = name {
                Mask::default().apply(&mut name);
                plugins.names.insert(root.clone(), name);
            }
        }
        let refusals: Vec<_> = manifests(files, &roots)
            .par_iter()
            .flat_map_iter(|found| refusals(files, found))
            .collect();
        for Refusal { host, root, cause } in refusals {
            plugins
                .refusals
                .entry((host, root))
                .or_default()
                .push(cause);
        }
        plugins
    }

    pub(super) fn name(&self, root: &Root) -> Option<&str> {
        self.names.get(root).map(String::as_str)
    }

    /// Why `host` refuses the plugin `root`. Empty if it does not.
    pub(super) fn refusal(&self, host: Host, root: &Root) -> &[Cause] {
        self.refusals
            .get(&(host, root.clone()))
            .map_or(&[], Vec::as_slice)
    }
}

/// The manifests and hooks of `roots`, and the marketplaces that may list them.
fn manifests(files: &dyn Files, roots: &BTreeSet<&Root>) -> Vec<Found> {
    let covered = Host::ALL.iter().flat_map(|host| host.covered_paths());
    let covered = covered.filter(|it| it.in_plugin && it.kinds.first() == Some(&Kind::Plugin));
    let deciding: BTreeSet<_> = covered
        .map(|it| it.path)
        .chain([HOOKS_FILE.to_owned()])
        .collect();
    let mut wanted = BTreeSet::new();
    for root in roots {
        wanted.extend(deciding.iter().map(|file| paths::join(&root.path, file)));
        let dirs = paths::upwards(&root.path);
        wanted.extend(dirs.map(|dir| paths::join(dir, MARKETPLACE_FILE)));
    }
    let wanted: Vec<_> = wanted
        .into_iter()
        .filter(|path| files.exists(path))
        .collect();
    if wanted.is_empty() {
        return Vec::new();
    }
    let filter = Filter {
        exclude: &Patterns::default(),
        paths: &wanted,
        kinds: &[Kind::Plugin, Kind::Marketplace, Kind::Hooks],
    };
    Loadouts::find(&Reach::whole(files, &filter)).units
}

fn refusals(files: &dyn Files, found: &Found) -> Vec<Refusal> {
    let unit = loadout::load(files, found);
    let mut refusals = Vec::new();
    for stated in losses::of(files, &unit, None) {
        let root = match (&stated.loss.plugin, found.entries.first()) {
            (Some(path), _) => Root::plugin(path),
            (None, Some(entry)) if entry.kind == Kind::Plugin && stated.loss.lost == Lost::Unit => {
                entry.root.clone()
            }
            _ => continue,
        };
        let mut cause = stated.cause;
        redact::cause(&Mask::knowing(&unit.sources), &mut cause);
        refusals.push(Refusal {
            host: stated.loss.host,
            root,
            cause,
        });
    }
    refusals
}
