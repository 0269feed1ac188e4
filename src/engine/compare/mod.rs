//! Runs the rules on both sides of each unit, and gives each finding its status.

mod line_hash;
mod locate;
mod migrated;
pub(super) mod namesakes;
mod redact;
mod shared_files;
mod status;
mod suppress;

use rayon::prelude::*;

use self::locate::Locator;
use self::namesakes::{Holder, Namesakes};
use self::suppress::Suppressions;
use super::scope::Selected;
use crate::checks::lookup::Lookup;
use crate::checks::{self, Before, Check, Context, Diagnostic, Reporter, Rule, RunContext};
use crate::hosts::loadout::Filter;
use crate::model::finding::{Finding, Level, Status};
use crate::model::gap::{Gap, Provenance};
use crate::model::pair::Pair;
use crate::model::report::{AddedSuppression, Report, UnitReport};
use crate::model::unit::Unit;

pub(crate) struct Comparison<'a> {
    run: &'a RunContext<'a>,
    lookup: &'a Lookup<'a>,
    filter: &'a Filter<'a>,
    for_sarif: bool,
    /// The rules that are on, each with the level that the configuration sets.
    rules: Vec<(&'static Rule, Option<Level>)>,
}

/// Everything that comes of one unit.
struct UnitResult {
    unit: UnitReport,
    findings: Vec<Finding>,
    gaps: Vec<Gap>,
    sources: Vec<Provenance>,
    added_suppressions: Vec<AddedSuppression>,
    /// Its claims to a name, in the base and in the head.
    holders: [Option<Holder>; 2],
}

/// What some rules reported.
#[derive(Default)]
struct RuleOutput {
    diagnostics: Vec<Diagnostic>,
    gaps: Vec<Gap>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(
        run: &'a RunContext<'a>,
        lookup: &'a Lookup<'a>,
        filter: &'a Filter<'a>,
        for_sarif: bool,
    ) -> Self {
        let setting = |rule: &'static Rule| match run.config.rules.of(rule.id) {
            Some(level) => level.map(|level| (rule, Some(level))),
            None => (!rule.opt_in).then_some((rule, None)),
        };
        Self {
            run,
            lookup,
            filter,
            for_sarif,
            rules: checks::all().filter_map(setting).collect(),
        }
    }

    /// Adds to `report` what the rules say of `units`, and calls `done` as each is finished.
    pub(crate) fn units(&self, units: &[Selected], report: &mut Report, done: &(dyn Fn() + Sync)) {
        let judge = |index: usize, namesakes: &Namesakes| {
            self.judge(&units[index].pair(self.run.head), namesakes)
        };
        let first_pass = (0..units.len())
            .into_par_iter()
            .map(|index| judge(index, &Namesakes::default()));
        let mut outcomes: Vec<_> = first_pass.inspect(|_| done()).collect();
        // Who shares a name is known only once all are read, so those few are judged again.
        let contested = namesakes::find(outcomes.iter().map(|outcome| &outcome.holders));
        let again: Vec<_> = contested
            .par_iter()
            .map(|(&index, namesakes)| (index, judge(index, namesakes)))
            .collect();
        again
            .into_iter()
            .for_each(|(index, outcome)| outcomes[index] = outcome);
        for outcome in outcomes {
            report.units.push(outcome.unit);
            report.findings.extend(outcome.findings);
            report.gaps.extend(outcome.gaps);
            report.sources.extend(outcome.sources);
            report.added_suppressions.extend(outcome.added_suppressions);
        }
        migrated::settle(&mut report.findings);
        shared_files::say_once(&mut report.findings);
    }

    /// Adds to `report` what the rules say that belong to no unit.
    pub(crate) fn whole(&self, report: &mut Report) {
        let mut output = self.ask(|check, reporter| {
            if let Check::Run(check) = check {
                check(self.run, reporter);
            }
        });
        let mut suppressions = Suppressions::new(self.run, None);
        let mut locator = Locator::new(None, self.for_sarif);
        for diagnostic in output.diagnostics {
            let status = if suppressions.silence(&diagnostic) {
                Status::Suppressed
            } else {
                Status::New
            };
            report.findings.push(locator.finding(diagnostic, status));
        }
        let mut added_suppressions = suppressions.added();
        redact::remarks(&locator.mask, &mut output.gaps, &mut added_suppressions);
        report.gaps.extend(output.gaps);
        report.added_suppressions.extend(added_suppressions);
    }

    fn judge(&self, pair: &Pair, namesakes: &Namesakes) -> UnitResult {
        let (base, head) = (pair.base.as_ref(), pair.head.as_ref());
        let gathered = self.lookup.about(pair);
        let context = Context {
            files: self.run.head,
            facts: &gathered.head,
            namesake: namesakes.head.as_deref(),
            before: self.run.change.map(|change| Before {
                change,
                unit: base,
                is_in_new_root: pair.is_in_new_root,
                predecessors: &pair.predecessors,
                facts: &gathered.base,
            }),
            run: self.run,
        };
        let old = self.run.change.zip(base).map(|(change, unit)| {
            let namesake = namesakes.base.as_deref();
            self.about_unit(
                Some(unit),
                &Context {
                    files: change.base(),
                    facts: &gathered.base,
                    namesake,
                    before: None,
                    ..context
                },
            )
        });
        let new = self.about_unit(head, &context);
        let mut unit = describe(pair);
        checks::describe(head, &context, &mut unit);

        let mut suppressions = Suppressions::new(self.run, Some(pair));
        let mut locator = Locator::new(Some(pair), self.for_sarif);
        let judged = status::assign(
            old.unwrap_or_default().diagnostics,
            new.diagnostics,
            &mut suppressions,
        );
        // What cannot be read any more is not mended.
        let is_whole = head.is_none_or(|head| head.problems.is_empty());
        let judged = judged
            .into_iter()
            .filter(|(_, status)| is_whole || *status != Status::Fixed);
        let findings = judged
            .map(|(diagnostic, status)| locator.finding(diagnostic, status))
            .collect();
        let mut gaps: Vec<_> = head
            .into_iter()
            .flat_map(|head| head.gaps.iter().cloned())
            .chain(new.gaps)
            .chain(gathered.gaps)
            .collect();
        let mut added_suppressions = suppressions.added();
        redact::remarks(&locator.mask, &mut gaps, &mut added_suppressions);
        redact::unit(&locator.mask, &mut unit);
        let holders = [base, head].map(|unit| unit.and_then(Holder::of));
        UnitResult {
            unit,
            findings,
            gaps,
            sources: gathered.sources,
            added_suppressions,
            holders,
        }
    }

    fn about_unit(&self, unit: Option<&Unit>, context: &Context<'_>) -> RuleOutput {
        let (skill, project) = (unit.and_then(Unit::skill), unit.and_then(Unit::project));
        let mut output = self.ask(|check, reporter| match check {
            Check::Unit(check) if let Some(unit) = unit => check(unit, context, reporter),
            Check::Skill(check) if let Some(skill) = skill => check(skill, context, reporter),
            Check::Project(check) if let Some(project) = project => {
                check(project, context, reporter)
            }
            Check::Change(check) if context.before.is_some() => check(unit, context, reporter),
            _ => {}
        });
        if let Some(unit) = unit {
            output
                .diagnostics
                .retain(|found| !self.excludes(unit, found.location.path()));
        }
        output
    }

    /// Whether `path` is a file of `unit` that the configuration leaves out.
    fn excludes(&self, unit: &Unit, path: &str) -> bool {
        let is_own = || {
            unit.sources.iter().any(|source| source.path == path)
                || unit
                    .problems
                    .iter()
                    .any(|problem| problem.location.path() == path)
        };
        self.filter.is_excluded_everywhere(path, &unit.places) && is_own()
    }

    fn ask(&self, run: impl Fn(Check, &mut Reporter)) -> RuleOutput {
        let mut output = RuleOutput::default();
        for &(rule, level) in &self.rules {
            let mut reporter = Reporter::new(rule);
            run(rule.check, &mut reporter);
            reporter
                .diagnostics
                .iter_mut()
                .for_each(|diagnostic| diagnostic.level = level.unwrap_or(diagnostic.level));
            output.diagnostics.extend(reporter.diagnostics);
            output.gaps.extend(reporter.gaps);
        }
        output
    }
}

fn describe(pair: &Pair) -> UnitReport {
    let unit = pair.unit();
    UnitReport {
        path: unit.id.path.clone(),
        kind: unit.id.kind.name(),
        name: unit.name.clone(),
        why: pair.why,
        renamed_from: pair
            .base
            .as_ref()
            .map(|base| base.id.path.clone())
            .filter(|path| *path != unit.id.path),
        deleted: pair.head.is_none(),
        brain_first: None,
        drift: None,
        dependency_changes: None,
        inventory: None,
    }
}
