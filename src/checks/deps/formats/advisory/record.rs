//! The part of an OSV record that an audit needs. Fields and ecosystems that it does not know do no harm.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Release, Severity};
use crate::checks::deps::formats::{Ecosystem, version};

/// Bytes of a record's own words that a message repeats.
const HEADLINE_BYTES: usize = 160;
/// Other ids that are kept of a record.
const MOST_ALIASES: usize = 64;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) id: String,
    #[serde(default, deserialize_with = "nullable")]
    pub(crate) modified: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    withdrawn: Option<String>,
    #[serde(default, deserialize_with = "nullable")]
    aliases: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub(super) summary: String,
    #[serde(default, deserialize_with = "nullable", skip_serializing)]
    details: String,
    #[serde(default, deserialize_with = "nullable")]
    severity: Vec<Vector>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    database_specific: Option<Extra>,
    #[serde(default, deserialize_with = "nullable")]
    affected: Vec<Affected>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Affected {
    #[serde(deserialize_with = "nullable")]
    package: Package,
    #[serde(deserialize_with = "nullable")]
    versions: Vec<String>,
    #[serde(deserialize_with = "nullable")]
    ranges: Vec<Range>,
    #[serde(deserialize_with = "nullable", skip_serializing_if = "Vec::is_empty")]
    severity: Vec<Vector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    database_specific: Option<Extra>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Package {
    ecosystem: String,
    name: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Range {
    r#type: String,
    /// Each has one key, such as `introduced`, and a version.
    #[serde(deserialize_with = "nullable")]
    events: Vec<BTreeMap<String, String>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Vector {
    r#type: String,
    score: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Extra {
    #[serde(skip_serializing_if = "Value::is_null")]
    severity: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    informational: Value,
}

fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// The start of `text`, on one line and with no markup that a message would take for its own.
fn headline(text: &str) -> String {
    let mut headline = String::new();
    for word in text.split_whitespace() {
        if headline.len() + word.len() > HEADLINE_BYTES {
            return headline + "…";
        }
        headline.extend([
            if headline.is_empty() { "" } else { " " },
            &word.replace('`', "'"),
        ]);
    }
    headline
}

impl Record {
    pub(crate) fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        let source = crate::syntax::Source::decode(String::new(), bytes.to_vec());
        let mut record: Self = serde_json::from_str(source.slice(source.content()))?;
        let details = std::mem::take(&mut record.details);
        record.summary = headline(if record.summary.trim().is_empty() {
            &details
        } else {
            &record.summary
        });
        record.aliases.truncate(MOST_ALIASES);
        record
            .severity
            .retain(|vector| vector.r#type.starts_with("CVSS_"));
        Ok(record)
    }

    /// A record of which only the id is known.
    pub(crate) fn bare(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// The record once for each package that it names, with only what concerns that one.
    pub(crate) fn by_package(mut self) -> impl Iterator<Item = ((Ecosystem, String), Self)> {
        let mut packages: BTreeMap<_, Vec<Affected>> = BTreeMap::new();
        for affected in std::mem::take(&mut self.affected) {
            if let Some(ecosystem) = Ecosystem::named(&affected.package.ecosystem) {
                packages
                    .entry((ecosystem, ecosystem.normalise(&affected.package.name)))
                    .or_default()
                    .push(affected);
            }
        }
        packages.into_iter().map(move |(package, affected)| {
            (
                package,
                Self {
                    affected,
                    ..self.clone()
                },
            )
        })
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id)
            .chain(&self.aliases)
            .map(String::as_str)
    }

    pub(crate) fn is_withdrawn(&self) -> bool {
        self.withdrawn.as_ref().is_some_and(|time| !time.is_empty())
    }

    pub(crate) fn affects(&self, release: &Release) -> bool {
        self.entries(release).any(|affected| {
            affected
                .versions
                .iter()
                .any(|listed| version::compare(release.ecosystem, listed, &release.version).is_eq())
                || affected
                    .ranges
                    .iter()
                    .any(|range| range.interval(release).is_some())
        })
    }

    /// The version that closes the interval that `release` is in.
    pub(super) fn fixed(&self, release: &Release) -> Option<&str> {
        let fixes = self
            .entries(release)
            .flat_map(|affected| &affected.ranges)
            .filter_map(|range| range.interval(release)?);
        fixes.max_by(|a, b| version::compare(release.ecosystem, a, b))
    }

    /// The band and score of its newest kind of CVSS vector, or else its database's label.
    pub(super) fn rating(&self, release: &Release) -> Option<(Severity, Option<f64>)> {
        let vectors = self.severity.iter().chain(
            self.entries(release)
                .flat_map(|affected| &affected.severity),
        );
        let scored = vectors.filter_map(|vector| {
            Some((
                &vector.r#type,
                vector.score.parse::<cvss::Cvss>().ok()?.score(),
            ))
        });
        match scored.max_by_key(|&(kind, _)| kind) {
            Some((_, score)) => Some((Severity::of_score(score), Some(score))),
            None => Some((
                Severity::of_label(self.database_specific.as_ref()?.severity.as_str()?)?,
                None,
            )),
        }
    }

    pub(super) fn informational(&self, release: &Release) -> Option<&str> {
        self.entries(release)
            .find_map(|affected| affected.database_specific.as_ref()?.informational.as_str())
    }

    fn entries(&self, release: &Release) -> impl Iterator<Item = &Affected> {
        let (ecosystem, name) = (release.ecosystem, release.name.clone());
        self.affected
            .iter()
            .filter(move |Affected { package, .. }| {
                package.ecosystem == ecosystem.name() && ecosystem.normalise(&package.name) == name
            })
    }
}

impl Range {
    /// `Some` if `release` is in the range, with the version that fixes it there if one does.
    fn interval(&self, release: &Release) -> Option<Option<&str>> {
        let order = |a: &str, b: &str| match self.r#type.as_str() {
            "SEMVER" => version::compare_semver(a, b),
            _ => version::compare(release.ecosystem, a, b),
        };
        if !matches!(self.r#type.as_str(), "SEMVER" | "ECOSYSTEM") {
            return None;
        }
        let events = self
            .events
            .iter()
            .flatten()
            .map(|(kind, at)| (kind.as_str(), at.as_str()));
        let (limits, events): (Vec<_>, Vec<_>) = events.partition(|&(kind, _)| kind == "limit");
        if !limits.is_empty()
            && !limits
                .iter()
                .any(|&(_, limit)| limit == "*" || order(&release.version, limit).is_lt())
        {
            return None;
        }
        let (passed, ahead): (Vec<_>, Vec<_>) =
            events.into_iter().partition(|&(kind, at)| match kind {
                "introduced" if at == "0" => true,
                "last_affected" => order(at, &release.version).is_lt(),
                _ => order(at, &release.version).is_le(),
            });
        // At one version, an interval ends by `fixed`, the next starts, and that may end by `last_affected`.
        let rank = |kind| {
            ["fixed", "introduced", "last_affected"]
                .iter()
                .position(|known| *known == kind)
        };
        let by_version = |a: &str, b: &str| -> Ordering {
            (b == "0").cmp(&(a == "0")).then_with(|| order(a, b))
        };
        let (last_kind, _) = passed.into_iter().max_by(|&(a_kind, a), &(b_kind, b)| {
            by_version(a, b).then_with(|| rank(a_kind).cmp(&rank(b_kind)))
        })?;
        let next = ahead
            .into_iter()
            .filter(|&(kind, _)| kind != "introduced")
            .min_by(|(_, a), (_, b)| by_version(a, b));
        (last_kind == "introduced")
            .then(|| next.filter(|&(kind, _)| kind == "fixed").map(|(_, at)| at))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn events_in_any_order_open_and_close_intervals() {
        let events = json!([{"last_affected": "3.1.0"}, {"introduced": "2.0.0"}, {"fixed": "1.2.0"}, {"introduced": "0"},
                            {"introduced": "4.0.0"}, {"limit": "5.0.0"}]);
        let record = json!({"id": "X", "aliases": null, "affected": [
            {"package": {"ecosystem": "Elsewhere", "name": "a"}, "versions": ["1.5.0"]},
            {"package": {"ecosystem": "npm", "name": "a"}, "versions": ["9.0.0"], "ranges": [
                {"type": "GIT", "events": [{"introduced": "0"}]}, {"type": "SEMVER", "events": events}]}]});
        let record = Record::parse(record.to_string().as_bytes()).unwrap();
        for (version, affected, fixed) in [
            ("0.0.0-pre", true, Some("1.2.0")),
            ("1.2.0-rc.1", true, Some("1.2.0")),
            ("1.2.0", false, None),
            ("1.5.0", false, None),
            ("3.1.0", true, None),
            ("3.1.1", false, None),
            ("4.9.0", true, None),
            ("5.0.0", false, None),
            ("9.0.0", true, None),
        ] {
            let release = Release {
                ecosystem: Ecosystem::Npm,
                name: "a".into(),
                version: version.into(),
            };
            assert_eq!(
                (record.affects(&release), record.fixed(&release)),
                (affected, fixed),
                "{version}"
            );
        }
    }
}
