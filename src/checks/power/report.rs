//! The table of what a change lets an agent do.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::merge::hosts_of;
use super::risk::Risk;
use crate::hosts::{Host, Hosts};
use crate::model::finding::Finding;
use crate::model::report::Report;
use crate::text::markdown::escape::inline;
use crate::text::markdown::link;
use crate::text::markdown::section::Section;
use crate::text::phrase::{list, short_list};

/// Fewer units with the same gain than this have a row each.
const SMALLEST_GROUP: usize = 4;
/// How many of a group's units are named.
const NAMED: usize = 3;
/// Every unit with a `high` gain is named, this many in a row.
const NAMED_IF_HIGH: usize = 10;

/// One row for each gain, by risk.
pub(crate) fn table(report: &Report, blob_url: Option<&str>) -> Section {
    let mut gains = report.worst_first();
    gains.retain(|finding| finding.family() == "power");
    gains.sort_by_cached_key(|finding| {
        let is_unrestricted = finding
            .data
            .get("unrestricted")
            .is_some_and(|flag| flag == true);
        Reverse((Risk::of(finding), is_unrestricted))
    });
    let key = |finding: &Finding| (Risk::of(finding), fact(finding, "gained"));
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for &finding in &gains {
        alike.entry(key(finding)).or_default().push(finding);
    }
    // Claude Code goes without saying, unless another host stands beside it.
    let names_hosts = gains.iter().any(|finding| {
        finding.likeness.is_some() && hosts_of(finding) != Hosts::of(&[Host::ClaudeCode])
    });
    let row = |group: &[&Finding], named| row(group, named, names_hosts, blob_url);
    let mut rows = Vec::new();
    for finding in gains {
        let group = &alike[&key(finding)];
        if group.len() < SMALLEST_GROUP {
            rows.push(row(&[finding], NAMED));
        } else if !std::ptr::eq(group[0], finding) {
            continue;
        } else if Risk::of(finding) == Some(Risk::High) {
            let parts = group.chunks(NAMED_IF_HIGH);
            rows.extend(parts.map(|part| row(part, NAMED_IF_HIGH)));
        } else {
            rows.push(row(group, NAMED));
        }
    }
    Section::table("Powers", ["Unit", "Can now", "Where", "Risk"], rows)
}

fn row(group: &[&Finding], named: usize, names_hosts: bool, blob_url: Option<&str>) -> [String; 4] {
    let places = group.iter().flat_map(|each| {
        let others = each
            .data
            .get("also_at")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let others =
            others.filter_map(|it| Some((it["path"].as_str()?, it["line"].as_u64()? as usize)));
        std::iter::once((each.path.as_str(), each.region.line)).chain(others)
    });
    let places = places.map(|(path, line)| link::file(blob_url, path, Some(line)));
    [
        short_list(group.iter().map(|each| holder(each, names_hosts)), named),
        fact(group[0], "gained"),
        short_list(places, named.max(hosts_of(group[0]).iter().count())),
        fact(group[0], "risk"),
    ]
}

/// A project or a plugin gains in some hosts and not in others.
fn holder(finding: &Finding, names_hosts: bool) -> String {
    let hosts = hosts_of(finding);
    match finding.likeness.is_some() && names_hosts {
        true => format!(
            "{} in {}",
            fact(finding, "holder"),
            list(hosts.iter().map(Host::title))
        ),
        false => fact(finding, "holder"),
    }
}

fn fact(finding: &Finding, key: &str) -> String {
    inline(
        finding
            .data
            .get(key)
            .and_then(|value| value.as_str())
            .unwrap_or_default(),
    )
}
