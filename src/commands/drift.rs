//! `skillwire drift`.

use std::collections::BTreeSet;
use std::path::Path;

use super::skill_argument;
use crate::checks::drift::SkillPath;
use crate::checks::lookup::{self, Lookup};
use crate::config;
use crate::engine::analyse::{Analysis, Revisions, analyse_with};
use crate::model::approvals::Approvals;
use crate::model::error::Result;
use crate::model::gap::Gap;
use crate::model::report::{FailOn, Report};
use crate::model::unit::Kind;
use crate::repo::Workspace;
use crate::text::paths;

pub(crate) struct Request<'a> {
    /// Names and paths. With none, every skill below the directory that the command runs in.
    pub(crate) skills: &'a [String],
    pub(crate) head: Option<&'a str>,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
    pub(crate) fail_on: FailOn,
}

pub(crate) fn drift(workspace: &Workspace, request: &Request<'_>) -> Result<Report> {
    let head = request
        .head
        .map_or_else(|| workspace.working_tree(), |head| workspace.commit(head))?;
    let config = config::load(request.config, &head)?;
    let (mut dirs, mut hollow) = (Vec::new(), Vec::new());
    for argument in request.skills {
        match skill_argument::resolve(workspace, &head, &config, argument)? {
            SkillPath::Package(dir) => dirs.push(dir),
            SkillPath::Hollow { dir, cause } => {
                dirs.push(dir.clone());
                hollow.push((dir, cause));
            }
        }
    }
    dirs.extend(request.skills.is_empty().then(|| workspace.prefix.clone()));
    let analysis = Analysis {
        for_sarif: true,
        config: &config,
        paths: if dirs.contains(&String::new()) {
            &[]
        } else {
            &dirs
        },
        kinds: &[Kind::Skill],
        lookups: &request.lookups,
        approvals: &Approvals::default(),
        fail_on: request.fail_on,
    };
    let revisions = Revisions::Full(head);
    let lookup = Lookup::new(&request.lookups, &config, revisions.head(), None);
    let mut report = analyse_with(&revisions, &analysis, &lookup)?;
    lookup.warn_of_unused_sources();
    // A directory of skills is a fair argument. One with nothing in it is not checked.
    hollow.retain(|(dir, _)| {
        !report
            .units
            .iter()
            .any(|unit| paths::within(dir, &unit.path))
    });
    keep_drift(&mut report);
    report.gaps.extend(
        hollow
            .into_iter()
            .map(|(dir, cause)| Gap::lasting("no-skill", cause).at(dir)),
    );
    report.settle(request.fail_on);
    Ok(report)
}

/// What cannot be read stays too, since it may hide a pin.
fn keep_drift(report: &mut Report) {
    report.is_pinned_only = true;
    report
        .findings
        .retain(|finding| matches!(finding.family(), "drift" | "input"));
    report
        .omitted_findings
        .retain(|omitted| matches!(omitted.rule.split_once('/'), Some(("drift" | "input", _))));
    let named: BTreeSet<_> = report
        .findings
        .iter()
        .filter_map(|finding| finding.unit.as_deref())
        .collect();
    report
        .units
        .retain(|unit| unit.drift.is_some() || named.contains(unit.path.as_str()));
    let kept: BTreeSet<_> = report.units.iter().map(|unit| unit.path.as_str()).collect();
    report
        .gaps
        .retain(|gap| gap.path.as_deref().is_none_or(|path| kept.contains(path)));
    report.rules.retain(|rule| {
        report
            .findings
            .iter()
            .any(|finding| finding.rule == rule.id)
    });
}
