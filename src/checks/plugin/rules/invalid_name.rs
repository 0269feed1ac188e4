use super::toll;
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::claude_code::schema::{NameProblem, Problem};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-name",
    Level::Error,
    include_str!("invalid_name.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_configuration(unit, context, report, &[Ground::Name]);
    for (file, defect) in toll::defects(unit) {
        let Problem::Name(problem) = defect.problem else {
            continue;
        };
        let name = file.source.slice(defect.span).trim_matches('"');
        let (has, help) = match problem {
            NameProblem::Reserved => (
                "is reserved".to_owned(),
                "Choose a name that says what it holds, and does not pass as Anthropic's.",
            ),
            NameProblem::Character(refused) => {
                let character = if refused == ' ' {
                    "a space".to_owned()
                } else {
                    code(&refused.to_string())
                };
                let help = if defect.key == "name" {
                    "Use lower-case letters, digits and inner hyphens."
                } else {
                    "Use letters, digits and `_`."
                };
                (format!("has {character} where that is not allowed"), help)
            }
        };
        toll::tell(
            report,
            unit,
            (file, defect),
            &format!("The name {} {has}.", code(name)),
        )
        .subject(format!("{} {name}", defect.key))
        .help(help);
    }
}
