use super::fields::Holder::{Agent, OpenAi, Skill};
use super::gain::Sides;
use super::watch::When::{Opens, Restored, Unset};
use super::watch::{self, Watch};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "power/wider-trigger",
    Level::Warning,
    include_str!("wider_trigger.md"),
    Check::Change(check),
);

const UNASKED: &str = "be invoked by the model, unasked";

const WATCHES: &[Watch] = &[
    Watch::new(Skill, "disable-model-invocation", Unset, UNASKED),
    Watch::new(Skill, "paths", Opens, "be invoked during work on {}")
        .only(|_, new| new.flag("disable-model-invocation") != Some(true)),
    Watch::new(Agent, "disable-model-invocation", Unset, UNASKED),
    Watch::new(
        OpenAi,
        "policy.allow_implicit_invocation",
        Restored,
        UNASKED,
    ),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    watch::check(WATCHES, &sides, report);
}
