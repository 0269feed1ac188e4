//! One gain is one finding, however many hosts get it. A team that uses four adds its server to four files,
//! and keeps four copies of a skill.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::risk::Risk;
use super::rules::NEW_REACH;
use crate::hosts::{Host, Hosts};
use crate::model::finding::Finding;
use crate::text::phrase::{code, list, short_list};

/// The most files that a message names.
const NAMED: usize = 3;

pub(crate) fn merge(findings: &mut Vec<Finding>) {
    across_hosts(findings);
    // A skill may have a copy for each host.
    fold_reach(
        findings,
        |it| it.data["holder"].to_string(),
        |kept, others| absorb(kept, hosts_of(kept), others),
    );
    // Several units may run one script.
    fold_reach(findings, |it| it.path.clone(), join_holders);
}

/// Folds the findings of `power/new-reach` that gain the same and have the same `key` into the gravest of them.
fn fold_reach(
    findings: &mut Vec<Finding>,
    key: fn(&Finding) -> String,
    fold: fn(&mut Finding, &[Finding]),
) {
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    let mut places = FxHashMap::default();
    for finding in findings.extract_if(.., |it| it.rule == NEW_REACH.id && it.likeness.is_none()) {
        let targets = finding.data["targets"].as_array().into_iter().flatten();
        let targets: BTreeSet<_> = targets.map(Value::to_string).collect();
        let place = *places
            .entry((finding.status, targets, key(&finding)))
            .or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(finding);
    }
    for mut group in groups {
        // The copies for hosts lie in hidden folders, and what they are made from does not.
        group.sort_by_cached_key(|it| {
            let gravity = Reverse((it.level, Risk::of(it)));
            (
                gravity,
                it.path.starts_with('.'),
                it.path.matches('/').count(),
            )
        });
        let mut kept = group.remove(0);
        if !group.is_empty() {
            fold(&mut kept, &group);
        }
        findings.push(kept);
    }
}

fn join_holders(kept: &mut Finding, others: &[Finding]) {
    let holder = |finding: &Finding| {
        finding.data["holder"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    let names = short_list(others.iter().map(|it| format!("the {}", holder(it))), NAMED);
    kept.message += &format!(" So can {names}.");
    let all = short_list(std::iter::once(&*kept).chain(others).map(holder), NAMED);
    kept.data.insert("holder".to_owned(), all.into());
}

fn across_hosts(findings: &mut Vec<Finding>) {
    let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(likeness) = &finding.likeness {
            let key = (
                finding.rule,
                finding.level,
                finding.status,
                &likeness.holder,
                &likeness.gain,
            );
            groups.entry(key).or_default().push(index);
        }
    }
    let groups: Vec<_> = groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect();
    let mut is_merged = vec![false; findings.len()];
    for mut group in groups {
        // The finding of the first host stays, so that its fingerprint does not depend on the others.
        group.sort_by_key(|&index| hosts_of(&findings[index]).iter().next());
        let owner = |index: usize| {
            findings[index]
                .data
                .get("hosts")
                .map(|hosts| hosts[0].clone())
        };
        let mut hosts = hosts_of(&findings[group[0]]);
        let mut others = Vec::new();
        // Two gains of one host that read alike are still two things to review.
        for &index in group[1..]
            .iter()
            .filter(|&&index| owner(index) != owner(group[0]))
        {
            hosts = hosts | hosts_of(&findings[index]);
            is_merged[index] = true;
            others.push(findings[index].clone());
        }
        absorb(&mut findings[group[0]], hosts, &others);
    }
    let mut is_merged = is_merged.into_iter();
    findings.retain(|_| is_merged.next() == Some(false));
}

pub(super) fn hosts_of(finding: &Finding) -> Hosts {
    let names = finding.data.get("hosts").and_then(Value::as_array);
    names
        .into_iter()
        .flatten()
        .filter_map(|name| Host::named(name.as_str()?))
        .collect()
}

fn absorb(kept: &mut Finding, hosts: Hosts, others: &[Finding]) {
    kept.data.insert("hosts".to_owned(), hosts.names().into());
    let mut elsewhere: Vec<_> = others
        .iter()
        .filter(|other| other.path != kept.path)
        .collect();
    if elsewhere.is_empty() {
        return;
    }
    let speaker = |finding: &Finding| finding.likeness.as_ref()?.speaker;
    if let Some(first) = speaker(kept)
        && let Some(rest) = kept.message.strip_prefix(first)
    {
        let mut speakers = vec![first];
        speakers.extend(elsewhere.iter().filter_map(|other| speaker(other)));
        speakers.dedup();
        let rest = if speakers.len() > 1 {
            rest.replacen("` as its ", "` as their ", 1)
        } else {
            rest.to_owned()
        };
        kept.message = list(speakers) + &rest;
    }
    elsewhere.dedup_by_key(|other| &other.path);
    let paths = short_list(elsewhere.iter().map(|other| code(&other.path)), NAMED);
    kept.message += &format!(" The same is in {paths}.");
    let places = elsewhere
        .iter()
        .map(|other| json!({"path": other.path, "line": other.region.line}));
    kept.data.insert("also_at".to_owned(), places.collect());
}
