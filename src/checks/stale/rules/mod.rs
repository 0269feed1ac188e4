//! The rules of `stale/`. Seven report what the searches found, and three judge a unit as it stands.

mod unknown_flag;
mod unknown_name;
mod unprefixed_agent;

use super::loss::Kind;
use super::wording;
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::finding::Level;

pub(crate) const RULES: &[&Rule] = &[
    &PATH,
    &NAME,
    &SYMBOL,
    &IMPORT,
    &TASK,
    &FLAG,
    &ANCHOR,
    &unknown_name::RULE,
    &unprefixed_agent::RULE,
    &unknown_flag::RULE,
];

const PATH: Rule = Rule::new(
    "stale/path",
    Level::Warning,
    include_str!("path.md"),
    Check::Run(|run, report| tell(Kind::Path, run, report)),
);

const NAME: Rule = Rule::new(
    "stale/name",
    Level::Warning,
    include_str!("name.md"),
    Check::Run(|run, report| tell(Kind::Name, run, report)),
);

const SYMBOL: Rule = Rule::new(
    "stale/symbol",
    Level::Warning,
    include_str!("symbol.md"),
    Check::Run(|run, report| tell(Kind::Symbol, run, report)),
);

const IMPORT: Rule = Rule::new(
    "stale/import",
    Level::Warning,
    include_str!("import.md"),
    Check::Run(|run, report| tell(Kind::Import, run, report)),
);

const TASK: Rule = Rule::new(
    "stale/task",
    Level::Warning,
    include_str!("task.md"),
    Check::Run(|run, report| tell(Kind::Task, run, report)),
);

const FLAG: Rule = Rule::new(
    "stale/flag",
    Level::Warning,
    include_str!("flag.md"),
    Check::Run(|run, report| tell(Kind::Flag, run, report)),
);

const ANCHOR: Rule = Rule::new(
    "stale/anchor",
    Level::Note,
    include_str!("anchor.md"),
    Check::Run(|run, report| tell(Kind::Anchor, run, report)),
);

pub(super) fn of(kind: Kind) -> &'static Rule {
    match kind {
        Kind::Name => &NAME,
        Kind::Path => &PATH,
        Kind::Import => &IMPORT,
        Kind::Symbol => &SYMBOL,
        Kind::Task => &TASK,
        Kind::Flag => &FLAG,
        Kind::Anchor => &ANCHOR,
    }
}

fn tell(kind: Kind, run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    for group in run
        .facts
        .stale
        .groups
        .iter()
        .filter(|group| group.kind == kind)
    {
        wording::report(group, change, report);
    }
}
