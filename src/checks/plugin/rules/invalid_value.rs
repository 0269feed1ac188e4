use super::toll;
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::schema::{Problem, RuleProblem};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-value",
    Level::Error,
    include_str!("invalid_value.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_configuration(
        unit,
        context,
        report,
        &[Ground::WrongValue, Ground::UnknownKey],
    );
    for (file, defect) in toll::defects(unit) {
        let (key, written) = (
            code(&defect.key),
            file.source.slice(defect.span).trim_matches('"'),
        );
        let value = code(written);
        let (what, help) = match defect.problem {
            Problem::WrongValue { wanted } if defect.is_unknown_choice() => (
                format!(
                    "{} does not know {value} as a value of {key}.",
                    ClaudeCode.with_version()
                ),
                format!("Write {}.", wanted.name()),
            ),
            Problem::WrongValue { wanted } => (
                format!("{key} is not {}.", wanted.name()),
                "Correct the value, or remove the key.".to_owned(),
            ),
            Problem::UnknownKey => (
                format!(
                    "{} does not know the key {key}, and rejects unknown keys there.",
                    ClaudeCode.with_version()
                ),
                "Remove it.".to_owned(),
            ),
            Problem::Rule(problem) => {
                let help = match problem {
                    RuleProblem::NotText => continue,
                    RuleProblem::Brackets => {
                        "Write `Tool` or `Tool(pattern)`, with nothing after the `)`."
                    }
                    RuleProblem::Several => {
                        "Write each rule as a string of its own, with no comma or space around it."
                    }
                    RuleProblem::LowerCase => "Start the tool's name with a capital.",
                    RuleProblem::NoDomain => "Write `WebFetch(domain:HOST)`.",
                };
                (
                    format!("{value} in {key} is not a permission rule."),
                    help.to_owned(),
                )
            }
            _ => continue,
        };
        toll::tell(report, unit, (file, defect), &what)
            .subject(format!(
                "{} {} {written}",
                toll::entry_name(defect),
                defect.key
            ))
            .help(help);
    }
}
