//! The way from snapshots to a report: scope, look-ups, rules, comparison.

use std::collections::BTreeSet;

use super::compare::Comparison;
use super::scope::{self, Selected};
use crate::checks::install::Strays;
use crate::checks::lookup::{self, Lookup};
use crate::checks::settings::Config;
use crate::checks::stale::Survey;
use crate::checks::{self, RunContext, release};
use crate::hosts::loadout::Filter;
use crate::model::approvals::Approvals;
use crate::model::change::Changes;
use crate::model::error::Result;
use crate::model::report::{FailOn, Mode, Report, Scope};
use crate::model::unit::Kind;
use crate::repo::{Change, Overlay, Snapshot};
use crate::system::{log, progress};
use crate::text::phrase;

/// What is analysed.
pub(crate) enum Revisions {
    Full(Snapshot),
    Diff(Change),
}

impl Revisions {
    pub(crate) fn head(&self) -> &Snapshot {
        match self {
            Self::Full(head) => head,
            Self::Diff(change) => &change.head,
        }
    }

    pub(crate) fn change(&self) -> Option<&Change> {
        match self {
            Self::Full(_) => None,
            Self::Diff(change) => Some(change),
        }
    }

    pub(super) fn overlaid(&self, overlay: Overlay) -> Self {
        match self {
            Self::Full(head) => Self::Full(head.overlaid(overlay)),
            Self::Diff(change) => Self::Diff(change.overlaid(overlay)),
        }
    }

    fn scope(&self) -> Scope {
        let commit = |side: &Snapshot| side.commit().map(str::to_owned);
        let mode = if self.change().is_some() {
            Mode::Diff
        } else {
            Mode::Full
        };
        Scope {
            mode,
            base: self.change().and_then(|change| commit(&change.base)),
            head: commit(self.head()),
        }
    }

    fn intact(&self) -> Result<()> {
        self.change()
            .map_or(Ok(()), |change| change.base.intact())?;
        self.head().intact()
    }
}

/// How it is analysed.
#[derive(Clone, Copy)]
pub(crate) struct Analysis<'a> {
    pub(crate) config: &'a Config,
    /// Paths from the root that narrow the scope.
    pub(crate) paths: &'a [String],
    /// Kinds of unit that narrow the scope. The rules that belong to no unit then do not run.
    pub(crate) kinds: &'a [Kind],
    pub(crate) lookups: &'a lookup::Settings,
    pub(crate) approvals: &'a Approvals,
    pub(crate) fail_on: FailOn,
    /// Whether the report may become SARIF, whose line hashes cost a pass over each file that has a finding.
    pub(crate) for_sarif: bool,
}

pub(crate) fn analyse(revisions: &Revisions, analysis: &Analysis<'_>) -> Result<Report> {
    analyse_with(
        revisions,
        analysis,
        &Lookup::new(
            analysis.lookups,
            analysis.config,
            revisions.head(),
            revisions.change(),
        ),
    )
}

/// For a caller that has more to ask of `lookup` afterwards.
pub(crate) fn analyse_with(
    revisions: &Revisions,
    analysis: &Analysis<'_>,
    lookup: &Lookup<'_>,
) -> Result<Report> {
    let Analysis {
        config,
        paths,
        kinds,
        approvals,
        fail_on,
        for_sarif,
        ..
    } = *analysis;
    let (head, change) = (revisions.head(), revisions.change());
    let filter = Filter {
        exclude: &config.exclude,
        paths,
        kinds,
    };
    let is_home = |named: &_| lookup.is_home(named);
    let scope::InScope { units, gaps, met } = change.map_or_else(
        || scope::everything(head, &filter),
        |change| scope::changed(change, &filter, &is_home),
    );
    log::detail(format!("{} in scope", phrase::count(units.len(), "unit")));

    if change.is_none() && kinds.is_empty() && paths.iter().all(String::is_empty) {
        lookup.know_all_skills(units.iter().filter_map(Selected::skill_path).collect());
    }

    let mut gathered = if kinds.is_empty() {
        lookup.about_the_run()
    } else {
        Default::default()
    };
    if let Some(change) = change.filter(|_| kinds.is_empty()) {
        let survey = Survey {
            change,
            base: &met.base,
            head: &met.head,
            pinned_here: &met.pinned_here,
            filter: &filter,
            config,
        };
        gathered.facts.stale = survey.staleness();
        gathered.gaps.extend(gathered.facts.stale.gap.take());
        let pairs: Vec<_> = units.iter().filter_map(Selected::loaded).collect();
        let survey = release::Survey {
            change,
            pairs: &pairs,
            filter: &filter,
        };
        gathered.facts.publishing = survey.publishing();
    }
    if kinds.is_empty() {
        gathered.facts.strays = Strays::find(head, change.map(|it| it as &dyn Changes), &filter);
    }
    drop(met);
    let run = RunContext {
        head,
        change: change.map(|change| change as &dyn Changes),
        config,
        facts: &gathered.facts,
        approvals,
    };
    let comparison = Comparison::new(&run, lookup, &filter, for_sarif);

    let mut report = Report::new(revisions.scope());
    report.releases = gathered.facts.publishing.releases();
    progress::over(units.len(), |done| {
        comparison.units(&units, &mut report, done)
    });
    if kinds.is_empty() {
        comparison.whole(&mut report);
    }
    revisions.intact()?;

    report
        .gaps
        .extend(gathered.gaps.into_iter().chain(head.gaps()));
    report.gaps.extend(gaps);
    report.sources.extend(gathered.sources);
    let named: BTreeSet<_> = report.findings.iter().map(|finding| finding.rule).collect();
    report.rules = named
        .into_iter()
        .filter_map(checks::find)
        .map(checks::Rule::info)
        .collect();
    report.settle(fail_on);
    Ok(report)
}
