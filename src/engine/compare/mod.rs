//! Runs the rules on both sides of each unit, and gives each finding its status.

mod acceptance;
mod cap;
mod line_hash;
mod locate;
mod migrated;
pub(super) mod namesakes;
mod redact;
mod shared_files;
mod status;
mod suppress;
mod updates;

use rayon::prelude::*;

use self::cap::{Judged, Selection};
use self::locate::Locator;
use self::namesakes::{Holder, Namesakes};
use self::status::Side;
use self::suppress::Suppressions;
use super::scope::Selected;
use crate::checks::lookup::Lookup;
use crate::checks::{self, Before, Check, Context, Hold, Reported, Reporter, Rule, RunContext};
use crate::hosts::loadout::Filter;
use crate::model::finding::{Finding, Level, Status};
use crate::model::gap::{Gap, Provenance};
use crate::model::pair::Pair;
use crate::model::report::{AddedSuppression, Omitted, Report, UnitReport};
use crate::model::unit::Unit;

/// How many of its diagnostics for one side of a unit a rule holds whole. With more, it may have to run twice.
const HELD: usize = 5_000;

pub(crate) struct Comparison<'a> {
    run: &'a RunContext<'a>,
    lookup: &'a Lookup<'a>,
    filter: &'a Filter<'a>,
    for_sarif: bool,
    /// The rules that are on, each with the level that the configuration sets.
    unit_rules: Vec<(&'static Rule, Option<Level>)>,
    run_rules: Vec<(&'static Rule, Option<Level>)>,
}

/// Everything that comes of one unit.
struct UnitResult {
    unit: UnitReport,
    findings: Vec<Finding>,
    omitted: Vec<Omitted>,
    gaps: Vec<Gap>,
    sources: Vec<Provenance>,
    added_suppressions: Vec<AddedSuppression>,
    /// Its claims to a name, in the base and in the head.
    holders: [Option<Holder>; 2],
}

/// What some rules reported.
#[derive(Default)]
struct RuleOutput {
    selection: Selection,
    /// The head's.
    gaps: Vec<Gap>,
}

/// One side that the rules are asked about.
struct Asked<'a> {
    unit: Option<&'a Unit>,
    run: &'a dyn Fn(Check, &mut Reporter),
}

impl Asked<'_> {
    const NOTHING: Self = Self {
        unit: None,
        run: &|_, _| {},
    };
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(
        run: &'a RunContext<'a>,
        lookup: &'a Lookup<'a>,
        filter: &'a Filter<'a>,
        for_sarif: bool,
    ) -> Self {
        let setting = |rule: &'static Rule| match run.config_for(rule).rules.of(rule.id) {
            Some(level) => level.map(|level| (rule, Some(level))),
            None => (!rule.opt_in).then_some((rule, None)),
        };
        let can_run =
            |rule: &&Rule| run.change.is_some() || !matches!(rule.check, Check::Change(_));
        let (run_rules, unit_rules) = checks::all()
            .filter(can_run)
            .filter_map(setting)
            .partition(|(rule, _)| matches!(rule.check, Check::Run(_)));
        Self {
            run,
            lookup,
            filter,
            for_sarif,
            unit_rules,
            run_rules,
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
            report.omitted_findings.extend(outcome.omitted);
            report.gaps.extend(outcome.gaps);
            report.sources.extend(outcome.sources);
            report.added_suppressions.extend(outcome.added_suppressions);
        }
        migrated::settle(&mut report.findings);
        shared_files::keep_old(&mut report.findings, &report.units);
        shared_files::say_once(&mut report.findings);
        updates::lead_with_gains(&mut report.findings);
        checks::power::merge(&mut report.findings);
    }

    /// Adds to `report` what the rules say that belong to no unit.
    pub(crate) fn whole(&self, report: &mut Report) {
        let run = |check, reporter: &mut Reporter| {
            if let Check::Run(check) = check {
                check(self.run, reporter);
            }
        };
        let mut suppressions = Suppressions::new(self.run, None);
        let mut locator = Locator::new(None, self.for_sarif);
        let head = Asked {
            unit: None,
            run: &run,
        };
        let mut output = self.compare(&self.run_rules, [&Asked::NOTHING, &head], &mut suppressions);
        let listed = output.selection.listed.into_iter();
        report
            .findings
            .extend(listed.map(|listed| locator.finding(listed)));
        report.omitted_findings.extend(output.selection.omitted);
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
                originals: &pair.originals,
                facts: &gathered.base,
            }),
            run: self.run,
        };
        let in_base = self.run.change.zip(base).map(|(change, _)| Context {
            files: change.base(),
            facts: &gathered.base,
            namesake: namesakes.base.as_deref(),
            before: None,
            ..context
        });
        let old = Asked {
            unit: base,
            run: &|check, reporter| {
                if let Some(context) = &in_base {
                    about_unit(check, base, context, reporter);
                }
            },
        };
        let new = Asked {
            unit: head,
            run: &|check, reporter| about_unit(check, head, &context, reporter),
        };
        let mut unit = describe(pair);
        checks::describe(head, &context, &mut unit);

        let mut suppressions = Suppressions::new(self.run, Some(pair));
        let mut locator = Locator::new(Some(pair), self.for_sarif);
        let new = self.compare(&self.unit_rules, [&old, &new], &mut suppressions);
        let Selection {
            mut listed,
            mut omitted,
        } = new.selection;
        // What cannot be read any more is not mended.
        if head.is_some_and(|head| !head.problems.is_empty()) {
            listed.retain(|listed| listed.status != Status::Fixed);
            omitted.retain(|omitted| omitted.status != Status::Fixed);
        }
        let findings = listed
            .into_iter()
            .map(|listed| locator.finding(listed))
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
            omitted,
            gaps,
            sources: gathered.sources,
            added_suppressions,
            holders,
        }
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

    /// Runs each rule on both sides, and gives its findings their status.
    fn compare(
        &self,
        rules: &[(&'static Rule, Option<Level>)],
        [old, new]: [&Asked<'_>; 2],
        suppressions: &mut Suppressions<'_>,
    ) -> RuleOutput {
        let mut output = RuleOutput::default();
        for &(rule, level) in rules {
            let ask = |asked| self.ask(asked, rule, level, Hold::First(HELD));
            let (in_base, mut in_head) = (old.unit.map(|_| ask(old)), ask(new));
            output.gaps.append(&mut in_head.gaps);
            // Nearly every rule has nothing to say of nearly every unit.
            if in_head.marks.is_empty() && in_base.as_ref().is_none_or(|it| it.marks.is_empty()) {
                continue;
            }
            let side = |reported, asked: &Asked<'_>| {
                Side::new(reported, |path| {
                    asked.unit.is_some_and(|unit| self.excludes(unit, path))
                })
            };
            let (in_base, mut in_head) =
                (side(in_base.unwrap_or_default(), old), side(in_head, new));
            if in_base.order.is_empty() && in_head.order.is_empty() {
                continue;
            }
            in_head.sort_by_position();
            let statuses = status::assign(rule, &in_base, &in_head, suppressions);
            let head = Judged {
                side: in_head,
                statuses: statuses.new,
                ask: &|hold| self.ask(new, rule, level, hold),
            };
            let base = Judged {
                side: in_base,
                statuses: statuses.old,
                ask: &|hold| self.ask(old, rule, level, hold),
            };
            output.selection.add(rule, [head, base]);
        }
        output
    }

    /// What `rule` says of one side, at the `level` that the configuration sets.
    fn ask(
        &self,
        asked: &Asked<'_>,
        rule: &'static Rule,
        level: Option<Level>,
        hold: Hold,
    ) -> Reported {
        let mut reporter = Reporter::new(rule, hold);
        (asked.run)(rule.check, &mut reporter);
        let mut reported = reporter.finish();
        for mark in &mut reported.marks {
            mark.level = level.unwrap_or(mark.level);
        }
        for (&place, diagnostic) in &mut reported.held {
            diagnostic.level = level.unwrap_or(diagnostic.level);
            acceptance::settle(diagnostic, self.run);
            if let Some(mark) = reported.marks.get_mut(place) {
                mark.level = diagnostic.level;
            }
        }
        reported
    }
}

fn about_unit(check: Check, unit: Option<&Unit>, context: &Context<'_>, reporter: &mut Reporter) {
    match check {
        Check::Unit(check) if let Some(unit) = unit => check(unit, context, reporter),
        Check::Skill(check) if let Some(skill) = unit.and_then(Unit::skill) => {
            check(skill, context, reporter)
        }
        Check::Project(check) if let Some(project) = unit.and_then(Unit::project) => {
            check(project, context, reporter)
        }
        Check::Change(check) if context.before.is_some() => check(unit, context, reporter),
        _ => {}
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
