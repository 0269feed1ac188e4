//! Dependencies that a change carries from one manifest to another beside it, as from pip's to uv's.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::finding::{Finding, Status};
use crate::text::paths;

/// The rules that judge a package, whichever file names it.
const RULES: [&str; 7] = [
    "deps/advisory",
    "deps/loose-pin",
    "deps/non-registry-source",
    "deps/risky-licence",
    "deps/unmaintained",
    "deps/unstable-version",
    "deps/wide-range",
];
const FACTS: [&str; 7] = [
    "ecosystem",
    "package",
    "version",
    "advisory",
    "scope",
    "declared",
    "source",
];

/// A finding that leaves one unit and enters its neighbour is `existing`, and nothing is fixed.
pub(super) fn settle(findings: &mut Vec<Finding>) {
    let key = |finding: &Finding, status| {
        let unit = finding
            .unit
            .as_deref()
            .filter(|_| finding.status == status && RULES.contains(&finding.rule))?;
        let facts = FACTS.map(|fact| finding.data.get(fact).map(ToString::to_string));
        Some((
            finding.rule,
            finding.level as u8,
            paths::parent(unit).to_owned(),
            facts,
        ))
    };
    let mut left: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(key) = key(finding, Status::Fixed) {
            left.entry(key).or_default().push(index);
        }
    }
    if left.is_empty() {
        return;
    }
    let mut carried = FxHashSet::default();
    for index in 0..findings.len() {
        let Some(olds) = key(&findings[index], Status::New).and_then(|key| left.get_mut(&key))
        else {
            continue;
        };
        if let Some(old) = olds.pop_if(|old| findings[*old].unit != findings[index].unit) {
            findings[index].status = Status::Existing;
            carried.insert(old);
        }
    }
    let mut indexes = 0..;
    findings.retain(|_| {
        indexes
            .next()
            .is_some_and(|index| !carried.contains(&index))
    });
}
