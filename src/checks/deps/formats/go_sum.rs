//! `go.sum`. It is a list of checksums, many of them for versions that are never built.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Format, Lock, Manifest, Origin, Package, Scope, go_mod, shape, version};
use crate::syntax::Source;

/// The modules of `module` that have a hash and, where its go.mod leaves indirect ones out, those too.
pub(crate) fn parse(source: &Arc<Source>, module: Option<&Manifest>) -> Lock {
    let mut lock = Lock::new(source, Format::GoSum);
    let Some(module) = module else { return lock };
    let required: FxHashSet<_> = module
        .requirements
        .iter()
        .map(|found| (&*found.name, &*found.range))
        .collect();
    let named: FxHashSet<_> = module
        .requirements
        .iter()
        .flat_map(|found| [&*found.name, &*found.alias])
        .collect();
    let fills_in = go_mod::omits_indirect(&module.source);
    let mut built: BTreeMap<&str, Package> = BTreeMap::new();
    for (span, line) in shape::lines(source).filter(|(_, line)| !line.trim().is_empty()) {
        let [name, written, hash] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            lock.skip(span, "a line is not a module, a version and a hash");
            continue;
        };
        let is_code = !written.ends_with("/go.mod");
        let version = written.trim_start_matches('v').trim_end_matches("/go.mod");
        let package = || Package {
            scope: Some(Scope::Production),
            integrity: Some((
                format!(
                    "{}{}",
                    if is_code { "" } else { "mod" },
                    hash.replacen(':', "-", 1)
                ),
                span,
            )),
            ..Package::new(name, Some(version), Origin::REGISTRY, span)
        };
        if required.contains(&(name, version)) {
            lock.add(package());
        } else if fills_in && is_code && !named.contains(name) {
            // Go builds the highest version that anything asks for.
            let highest = built
                .get(name)
                .and_then(|package| package.version.as_deref());
            if highest.is_none_or(|highest| version::compare_semver(highest, version).is_lt()) {
                built.insert(name, package());
            }
        }
    }
    lock.packages.extend(built.into_values());
    lock
}
