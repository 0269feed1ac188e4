use super::fields::Holder::{Agent, Settings, Skill};
use super::gain::Sides;
use super::watch::When::Grows;
use super::watch::{self, Watch};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "power/new-access",
    Level::Warning,
    include_str!("new_access.md"),
    Check::Change(check),
);

const WATCHES: &[Watch] = &[
    Watch::new(
        Skill,
        "metadata.openclaw.requires.env",
        Grows,
        "be given {} from the environment",
    ),
    Watch::new(
        Skill,
        "metadata.openclaw.primaryEnv",
        Grows,
        "be given the user's key as {}",
    ),
    Watch::new(
        Agent,
        "memory",
        Grows,
        "read and edit files, and keep what it learns in {} memory",
    ),
    Watch::new(Agent, "skills", Grows, "start with {} loaded"),
    Watch::new(
        Agent,
        "initialPrompt",
        Grows,
        "start on {} before the user says anything",
    ),
    Watch::new(
        Settings,
        "permissions.additionalDirectories",
        Grows,
        "work in {}",
    ),
    Watch::new(
        Settings,
        "env",
        Grows,
        "set {} for itself and for every command that it runs",
    ),
    Watch::new(Settings, "agent", Grows, "run each session as the agent {}"),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    watch::check(WATCHES, &sides, report);
}
