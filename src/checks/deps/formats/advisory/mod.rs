//! Security advisories: OSV's records, and what those that match one package come to.

mod record;
mod severity;

use rustc_hash::FxHashMap;

pub(crate) use self::record::Record;
pub(crate) use self::severity::Severity;
use super::{Ecosystem, version};

/// One version of one package.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Release {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) name: String,
    pub(crate) version: String,
}

/// One flaw of a release, under all of its ids.
#[derive(Debug, Clone)]
pub(crate) struct Advisory {
    pub(crate) id: String,
    /// Its other ids, sorted.
    pub(crate) aliases: Vec<String>,
    pub(crate) summary: String,
    pub(crate) severity: Severity,
    pub(crate) score: Option<f64>,
    /// The first later version that is free of it.
    pub(crate) fixed: Option<String>,
    pub(crate) malicious: bool,
    /// RustSec's word for a record that is no vulnerability: `unmaintained`, `unsound` or `notice`.
    pub(crate) informational: Option<String>,
}

impl Advisory {
    pub(crate) fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.id).chain(&self.aliases)
    }
}

/// The advisories that the `matching` records make for `release`, worst first. Where those have no rating,
/// `other` gives the record of an alias.
pub(crate) fn merge<'a>(
    release: &Release,
    matching: &[&'a Record],
    other: impl Fn(&str) -> Option<&'a Record>,
) -> Vec<Advisory> {
    let mut advisories: Vec<Advisory> = groups(matching)
        .into_iter()
        .map(|group| advisory(release, group, &other))
        .collect();
    advisories.sort_by(|a, b| b.severity.cmp(&a.severity).then_with(|| a.id.cmp(&b.id)));
    advisories
}

/// The records that are not withdrawn, with those that share an id, however indirectly, together.
fn groups<'a>(records: &[&'a Record]) -> Vec<Vec<&'a Record>> {
    let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut done: Vec<bool> = records.iter().map(|record| record.is_withdrawn()).collect();
    for (index, record) in records.iter().enumerate() {
        for id in record.ids() {
            holders.entry(id).or_default().push(index);
        }
    }
    let mut groups = Vec::new();
    for start in 0..records.len() {
        let (mut group, mut ahead) = (Vec::new(), vec![start]);
        while let Some(index) = ahead.pop() {
            if !std::mem::replace(&mut done[index], true) {
                group.push(records[index]);
                ahead.extend(
                    records[index]
                        .ids()
                        .filter_map(|id| holders.remove(id))
                        .flatten(),
                );
            }
        }
        if !group.is_empty() {
            groups.push(group);
        }
    }
    groups
}

fn advisory<'a>(
    release: &Release,
    mut group: Vec<&'a Record>,
    other: impl Fn(&str) -> Option<&'a Record>,
) -> Advisory {
    // GitHub's records are reviewed, and their ids are the ones that its other tools show.
    group.sort_by_key(|&record| {
        (
            !record.id.starts_with("MAL-"),
            !record.id.starts_with("GHSA-"),
            &record.id,
        )
    });
    let id = group[0].id.clone();
    let mut aliases: Vec<String> = group
        .iter()
        .flat_map(|record| record.ids())
        .filter(|alias| *alias != id)
        .map(str::to_owned)
        .collect();
    aliases.sort();
    aliases.dedup();
    let worst = |records: &[&Record]| {
        records
            .iter()
            .filter_map(|record| record.rating(release))
            .max_by_key(|rating| rating.0)
    };
    let rating = worst(&group).or_else(|| {
        worst(
            &aliases
                .iter()
                .filter_map(|alias| other(alias))
                .filter(|record| !record.is_withdrawn())
                .collect::<Vec<_>>(),
        )
    });
    let malicious = id.starts_with("MAL-") || aliases.iter().any(|alias| alias.starts_with("MAL-"));
    let informational = group
        .iter()
        .map(|record| record.informational(release))
        .collect::<Option<Vec<_>>>();
    let informational = informational.and_then(|words| words.first().map(|&word| word.to_owned()));
    let fixes = group.iter().filter_map(|record| record.fixed(release));
    Advisory {
        summary: group
            .iter()
            .map(|record| &record.summary)
            .find(|text| !text.is_empty())
            .cloned()
            .unwrap_or_default(),
        severity: match rating {
            _ if malicious => Severity::Critical,
            _ if informational.is_some() => Severity::Info,
            rating => rating.map_or(Severity::Unrated, |rating| rating.0),
        },
        score: rating.and_then(|rating| rating.1),
        fixed: fixes
            .max_by(|a, b| version::compare(release.ecosystem, a, b))
            .map(str::to_owned),
        id,
        aliases,
        malicious,
        informational,
    }
}
