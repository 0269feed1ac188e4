use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::comparison::{self, GrantComparison, InForce};
use super::gain::Gain;
use crate::checks::power::reach::{self, AccessKind, Code, Earlier, Gained, Gains, Start};
use crate::checks::power::wording::Can;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::loadout::Filter;
use crate::hosts::{Host, Hosts};
use crate::model::finding::Level;
use crate::model::grant::Trigger;
use crate::model::inventory::FileLine;
use crate::model::unit::{Location, Unit};
use crate::syntax::Span;
use crate::text::phrase::{code, short_list};
use crate::text::{mask, paths};

pub(in crate::checks::power) const RULE: Rule = Rule::new(
    "power/new-reach",
    Level::Warning,
    include_str!("new_reach.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let comparisons = comparison::of(unit, context);
    let Some(teller) = teller(&comparisons) else {
        return;
    };
    let gains = gains(&comparisons, teller);
    gains.gaps.iter().for_each(|gap| report.gap(gap.clone()));
    let Some(first) = gains.all.first() else {
        return;
    };
    let accesses = || gains.all.iter().map(|gained| &gained.access);
    let mut names: Vec<_> = accesses()
        .map(|it| format!("{} {}", it.kind.name(), it.target))
        .collect();
    names.sort();
    let gain = Gain {
        location: location(teller, first),
        can: Can::new(
            reach::sentence(accesses()),
            first.access.kind.ability(),
            first.risk,
            accesses().map(|access| &access.target),
        ),
        because: cause(&gains.all),
        subject: names.join("\n"),
    };
    let told = teller.tell(report, gain);
    told.data("reach", gains.all.iter().map(as_data).collect::<Vec<_>>());
    if teller.unit.skill().is_none() {
        told.data("hosts", hosts(&comparisons).names());
    }
    if gains.can_send_credentials {
        told.help("This code has access to both credentials and the network. Check that it sends the credentials only where they belong.");
    } else if accesses().all(|it| it.kind == AccessKind::Host && it.target != "*") {
        told.help("To stop findings about a network host that you trust, list it in `known-hosts` under `[power]`.");
    }
}

/// The comparison that speaks for the unit. Its code is the same in every host.
pub(super) fn teller<'c, 'a>(
    comparisons: &'c [GrantComparison<'a>],
) -> Option<&'c GrantComparison<'a>> {
    let mut loading = comparisons.iter().filter(|it| it.new.is_some());
    loading.clone().find(|it| runs_code(it)).or(loading.next())
}

fn runs_code(comparison: &GrantComparison<'_>) -> bool {
    comparison
        .new
        .is_some_and(|new| new.program.is_some() || new.all_commands().next().is_some())
}

pub(super) fn gains(comparisons: &[GrantComparison<'_>], teller: &GrantComparison<'_>) -> Gains {
    let (unit, before, run) = (teller.unit, teller.before, teller.run);
    let is_exhibit = |unit: &Unit| unit.skill().is_some_and(Skill::is_exhibit);
    // A skill is the same wherever it goes. Any other file's code runs anew when a host comes to load it.
    let was_in_force = unit.skill().is_some()
        || comparisons
            .iter()
            .any(|it| it.old.is_some() && it.new.is_some());
    let own = before
        .unit
        .filter(|_| was_in_force)
        .into_iter()
        .chain(before.predecessors);
    let mut units: Vec<_> = own
        .filter(|old| is_exhibit(unit) || !is_exhibit(old))
        .collect();
    let is_new = units.is_empty();
    units.extend(before.originals);
    let nearby = match runs_code(teller) && teller.reading.whole_root().is_some() {
        true => handed_over(teller),
        false => Code::default(),
    };
    let filter = Filter {
        exclude: &run.config.exclude,
        paths: &[],
        kinds: &[],
    };
    Gains::of(
        before.change,
        unit,
        &Earlier {
            units,
            nearby,
            is_new,
        },
        &run.standing_config().power.known_hosts,
        &|path| filter.is_excluded_everywhere(path, &unit.places),
    )
}

/// What the other files of the unit's root cease to run. A hook may move between them.
fn handed_over(teller: &GrantComparison<'_>) -> Code {
    let of_others = |files, in_force: InForce<'_>| {
        let own = teller.new.map(|new| new.top.path());
        Code::of_grants(
            files,
            in_force.iter().filter(|it| Some(it.top.path()) != own),
        )
    };
    let ran = of_others(teller.before.change.base(), teller.in_force_before());
    ran.without(&of_others(teller.head, teller.in_force_now()))
}

fn hosts(comparisons: &[GrantComparison<'_>]) -> Hosts {
    let running = comparisons
        .iter()
        .filter(|it| runs_code(it) || it.unit.agent().is_some());
    let names = running.flat_map(|it| {
        let echoes = it.echoes.iter().filter(|echo| echo.runs_code());
        echoes.map(|echo| echo.host).chain([it.reading.host])
    });
    names.filter_map(Host::named).collect()
}

/// The call that has the access. If the change leaves that alone, a changed line that names the target.
fn location(teller: &GrantComparison<'_>, gained: &Gained) -> Location {
    let change = teller.before.change;
    let Location::Text(source, span) = &gained.location else {
        return gained.location.clone();
    };
    let first_line = Span::new(span.start, span.end.min(source.line_at(span.start).end));
    let call = Location::Text(Arc::clone(source), first_line);
    let Ok(old) = change.base().text(&source.path) else {
        return call;
    };
    let hunks = change.lines(&old.text, &source.text).hunks;
    let changed = || hunks.iter().flat_map(|hunk| hunk.new.clone());
    if changed().any(|line| line == source.line_of(span.start)) {
        return call;
    }
    let name = paths::name(&gained.access.target).trim_matches('*');
    let naming =
        changed().find(|&line| !name.is_empty() && source.slice(source.line(line)).contains(name));
    naming.map_or(call, |line| {
        Location::Text(Arc::clone(source), source.line(line))
    })
}

fn cause(gains: &[Gained]) -> String {
    let mut seen = FxHashSet::default();
    let files = gains.iter().map(|gained| gained.location.path());
    let files: Vec<_> = files.filter(|path| seen.insert(*path)).collect();
    let names = short_list(files.iter().map(|path| code(paths::name(path))), 3);
    let origin = if gains.iter().all(|it| it.is_in_fence) {
        format!("this comes from a shell block in {names}")
    } else if gains.iter().all(|it| it.access.kind == AccessKind::Binary) {
        format!(
            "no diff shows what is in {}",
            if files.len() == 1 {
                "that file"
            } else {
                "those files"
            }
        )
    } else {
        format!("this comes from {names}")
    };
    let which = if files.len() == 1 {
        "which"
    } else {
        "the first of which"
    };
    match &gains[0].start {
        Start::Unattended(Trigger::Extension) => {
            format!("{origin}, {which} the host runs whenever it starts")
        }
        Start::Unattended(trigger) => {
            format!("{origin}, {which} {} runs without asking", trigger.runner())
        }
        Start::Approved(entry) => format!(
            "{origin}, {which} {} lets run without asking",
            code(&mask::passwords(entry))
        ),
        Start::Asked => origin,
    }
}

fn as_data(gained: &Gained) -> Value {
    json!({
        "kind": gained.access.kind.name(),
        "target": mask::passwords(&gained.access.target),
        "risk": gained.risk.name(),
        "path": gained.location.path(),
        "line": FileLine::from(&gained.location).line,
    })
}
