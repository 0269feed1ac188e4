//! Several units can hold one file: two hooks run one script, or two roots link to one agent. What is wrong
//! with the file is said once.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::Value;

use crate::hosts::Host;
use crate::model::finding::{Finding, Status};
use crate::model::report::UnitReport;
use crate::model::unit::Kind;
use crate::text::paths;
use crate::text::phrase::{code, list};

/// The families whose findings are about the file, whichever unit it was read for.
const ABOUT_THE_FILE: [&str; 7] = [
    "content",
    "skill",
    "agent",
    "plugin",
    "instructions",
    "script",
    "input",
];

/// A fault in a text that one instruction file still brings in is neither new nor fixed for another that starts or ceases to.
pub(super) fn keep_old(findings: &mut Vec<Finding>, units: &[UnitReport]) {
    let instructions = units
        .iter()
        .filter(|unit| unit.kind == Kind::Instructions.name());
    let instructions: BTreeSet<_> = instructions.map(|unit| unit.path.as_str()).collect();
    let spot = |finding: &Finding| {
        let unit = finding.unit.as_deref();
        unit.is_some_and(|unit| instructions.contains(unit))
            .then(|| (finding.path.clone(), finding.region, finding.rule))
    };
    let old = findings.iter().filter(|it| it.status == Status::Existing);
    let old: BTreeSet<_> = old.filter_map(spot).collect();
    findings.retain(|it| {
        !matches!(it.status, Status::New | Status::Fixed)
            || spot(it).is_none_or(|spot| !old.contains(&spot))
    });
}

pub(super) fn say_once(findings: &mut Vec<Finding>) {
    fn spot(finding: &Finding) -> impl Ord {
        (&finding.path, finding.region, finding.rule, finding.status)
    }
    // At each spot the gravest comes first, and among those the one of the unit that the file belongs to. Then
    // the first host's, so that its fingerprint does not depend on the others.
    findings.sort_by(|a, b| {
        let rank = |finding: &Finding| {
            (
                Reverse((finding.level, nearness(finding))),
                first_host(finding),
            )
        };
        (spot(a), rank(a), &a.unit).cmp(&(spot(b), rank(b), &b.unit))
    });
    findings.dedup_by(|later, kept| {
        spot(later) == spot(kept) && (repeats(later, kept) || joins_hosts(later, kept))
    });
}

/// One fault that two hosts mind is one finding, with both in its `hosts`.
fn joins_hosts(later: &Finding, kept: &mut Finding) -> bool {
    let is_of_a_format = matches!(kept.family(), "plugin" | "agent");
    let (Some(Value::Array(more)), Some(Value::Array(hosts))) =
        (later.data.get("hosts"), kept.data.get_mut("hosts"))
    else {
        return false;
    };
    let is_another_hosts =
        is_of_a_format && !more.is_empty() && !more.iter().any(|host| hosts.contains(host));
    if is_another_hosts {
        hosts.extend(more.iter().cloned());
        // A message of theirs mostly ends with a sentence on what they do.
        kept.message += &match later.message.rsplit_once(". `") {
            Some((_, response)) => format!(" `{response}"),
            None => format!(
                " It also fails in {}.",
                list(more.iter().filter_map(Value::as_str).map(code))
            ),
        };
    }
    is_another_hosts
}

fn first_host(finding: &Finding) -> Option<Host> {
    Host::named(finding.data.get("hosts")?.get(0)?.as_str()?)
}

fn repeats(later: &Finding, kept: &Finding) -> bool {
    match later.family() {
        "content" => true,
        _ if later.unit == kept.unit => false,
        // Each holder of a power is news of its own.
        "power" => later.message == kept.message,
        // One `.npmrc` or constraints file serves many manifests.
        "deps" => later.rule == "deps/non-registry-source" && later.message == kept.message,
        family => ABOUT_THE_FILE.contains(&family),
    }
}

/// The length of the unit's path, or of its directory's, if the file is that or lies there.
fn nearness(finding: &Finding) -> Option<usize> {
    let unit = finding.unit.as_deref()?;
    let mut own = [unit, paths::parent(unit)].into_iter();
    own.find(|dir| paths::within(dir, &finding.path))
        .map(str::len)
}
