//! Reporting what hosts object to in a file. Each format rule asks for the grounds that are its own.
//!
//! An objection is an error if a host that was run loses something by it, or if no program could parse the file.

use rustc_hash::FxHashMap;

use super::{Context, Diagnostic, Loss, Lost, Reporter};
use crate::hosts::{Host, Hosts};
use crate::model::finding::Level;
use crate::model::objection::{Footing, Ground, Objection, Response, Stake};
use crate::model::unit::{Kind, Location, Unit};
use crate::text::phrase::{self, code, conjugated};

/// Reports the objections on `grounds`. Hosts that mind the same thing share one finding.
pub(super) fn report(
    unit: &Unit,
    context: &Context<'_>,
    report: &mut Reporter,
    grounds: &[Ground],
) {
    let mut groups: Vec<Vec<&Objection>> = Vec::new();
    let mut places = FxHashMap::default();
    for objection in unit
        .objections
        .iter()
        .filter(|it| grounds.contains(&it.ground))
    {
        let start = match &objection.location {
            Location::Text(_, span) => span.start,
            Location::File(_) => 0,
        };
        let key = (objection.location.path(), start, &objection.what);
        let place = *places.entry(key).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(objection),
            None => groups.push(vec![objection]),
        }
    }
    if groups.is_empty() {
        return;
    }
    let claims = Claims::on(unit);
    for group in groups {
        tell(&group, claims, context, report);
    }
}

/// The same for the rules of `agent/`, which have the agents and commands.
pub(super) fn of_prompt(
    unit: &Unit,
    context: &Context<'_>,
    reporter: &mut Reporter,
    grounds: &[Ground],
) {
    if is_a_prompt(unit) {
        report(unit, context, reporter, grounds);
    }
}

/// The same for the rules of `plugin/`, which have all else.
pub(super) fn of_configuration(
    unit: &Unit,
    context: &Context<'_>,
    reporter: &mut Reporter,
    grounds: &[Ground],
) {
    if !is_a_prompt(unit) {
        report(unit, context, reporter, grounds);
    }
}

fn is_a_prompt(unit: &Unit) -> bool {
    matches!(unit.id.kind, Kind::Agent | Kind::Command)
}

/// Whose file it is.
#[derive(Clone, Copy)]
struct Claims {
    is_shared: bool,
    /// Whether a host with a claim to it takes it as it is. It is then written for that one.
    suits_a_host: bool,
}

impl Claims {
    fn on(unit: &Unit) -> Self {
        let objecting: Hosts = unit
            .objections
            .iter()
            .filter_map(|it| Host::named(it.host))
            .collect();
        let owners = unit
            .readings
            .iter()
            .filter(|it| !it.is_visit && it.grants().is_some());
        Self {
            is_shared: unit.is_shared(),
            suits_a_host: owners
                .filter_map(|it| Host::named(it.host))
                .any(|host| !objecting.contains(host)),
        }
    }
}

fn tell(group: &[&Objection], claims: Claims, context: &Context<'_>, report: &mut Reporter) {
    let first = group[0];
    let levels = group.iter().map(|it| level(it, claims, context));
    let told = report.location(
        first.location.clone(),
        format!("{} {}.", first.what, responses(group)),
    );
    let level = levels.max().unwrap_or(Level::Note).min(told.level);
    told.level(level).subject(&first.subject).harms_no_host();
    if !first.help.is_empty() {
        told.help(&first.help);
    }
    for objection in group {
        state_loss(objection, told);
    }
    // No other rule can see what an edit to a file grants that does not parse.
    if is_unparsed(first.ground) && told.rule.is_protected() {
        told.always_new(
            context
                .before
                .is_some_and(|before| before.change.file(first.location.path()).is_some()),
        );
    }
}

fn is_unparsed(ground: Ground) -> bool {
    matches!(ground, Ground::Json | Ground::Toml | Ground::Rules)
}

fn level(objection: &Objection, claims: Claims, context: &Context<'_>) -> Level {
    let Some(host) = Host::named(objection.host) else {
        return Level::Note;
    };
    let was_run = host.is_tested();
    let is_of_instructions = matches!(
        objection.ground,
        Ground::Cut | Ground::OutsideImport | Ground::DeepImport | Ground::IgnoredFile
    );
    match (objection.footing, objection.response.stake) {
        _ if claims.is_shared
            && !context.run.config.is_for(host)
            && objection.ground != Ground::OutsideImport =>
        {
            Level::Note
        }
        _ if is_of_instructions => Level::Warning,
        (_, Stake::Nothing) => Level::Note,
        _ if claims.suits_a_host && !was_run => Level::Note,
        (Footing::Unconfirmed, _) | (Footing::Release, Stake::Part) => Level::Warning,
        _ if claims.suits_a_host => Level::Warning,
        _ if was_run || is_unparsed(objection.ground) => Level::Error,
        _ => Level::Warning,
    }
}

/// What the hosts do, as clauses.
fn responses(group: &[&Objection]) -> String {
    let mut alike: Vec<(Response, Vec<String>)> = Vec::new();
    for objection in group {
        match alike
            .iter_mut()
            .find(|(response, _)| *response == objection.response)
        {
            Some((_, names)) => names.push(name(objection)),
            None => alike.push((objection.response, vec![name(objection)])),
        }
    }
    let clause = |(response, mut names): (Response, Vec<String>)| {
        names.dedup();
        format!(
            "{} {}",
            phrase::list(&names),
            conjugated(response.does, names.len())
        )
    };
    alike.into_iter().map(clause).collect::<Vec<_>>().join("; ")
}

fn name(objection: &Objection) -> String {
    match Host::named(objection.host) {
        Some(host) if !host.is_tested() => host.with_standing(),
        Some(host) if objection.footing == Footing::Release => host.with_version(),
        _ => code(objection.host),
    }
}

fn state_loss(objection: &Objection, told: &mut Diagnostic) {
    let lost = match objection.response.stake {
        Stake::Start | Stake::File => Lost::Unit,
        Stake::Part => Lost::Part,
        Stake::Nothing => return,
    };
    if let Some(host) = Host::named(objection.host) {
        let cause = format!("{} {}.", objection.what, responses(&[objection]));
        told.harms(Loss {
            skipped: objection.skipped,
            ..Loss::new(host, lost, cause)
        });
    }
}
