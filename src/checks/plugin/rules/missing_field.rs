use super::toll;
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::claude_code::schema::Problem;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::{Kind, Unit};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/missing-field",
    Level::Error,
    include_str!("missing_field.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_configuration(unit, context, report, &[Ground::MissingField]);
    for (file, defect) in toll::defects(unit) {
        if !matches!(defect.problem, Problem::Missing) {
            continue;
        }
        let (outer, key) = defect.key.rsplit_once('.').unwrap_or(("", &defect.key));
        let entry = defect
            .entry
            .as_ref()
            .map(|entry| entry.name.as_deref().map(code));
        let holder = match (outer, entry) {
            ("", Some(name)) => name.unwrap_or_else(|| "This entry".to_owned()),
            ("source", Some(name)) => {
                format!("The source of {}", name.as_deref().unwrap_or("an entry"))
            }
            (_, Some(Some(name))) => format!("The {} of {name}", code(outer)),
            ("", None) if file.kind == Kind::Marketplace => "The marketplace".to_owned(),
            ("", None) => "The manifest".to_owned(),
            _ => code(outer),
        };
        toll::tell(
            report,
            unit,
            (file, defect),
            &format!("{holder} has no {}.", code(key)),
        )
        .subject(format!("{holder} {key}"))
        .help(format!("Set {}.", code(key)));
    }
}
