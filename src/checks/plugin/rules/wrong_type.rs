use super::toll;
use crate::checks::{Check, Context, Fix, Reporter, Rule, objections};
use crate::hosts::claude_code::schema::{Defect, Problem, RuleProblem, Shape};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/wrong-type",
    Level::Error,
    include_str!("wrong_type.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_configuration(unit, context, report, &[Ground::WrongType]);
    for (file, defect) in toll::defects(unit) {
        let (key, span) = (defect.key.as_str(), defect.span);
        let subject = format!("{} {key}", toll::entry_name(defect));
        match defect.problem {
            Problem::WrongType { found, .. } if key.is_empty() => {
                let what = format!("The file holds {found}, not an object.");
                let start = Defect {
                    span: Span::point(span.start),
                    ..defect.clone()
                };
                toll::tell(report, unit, (file, &start), &what)
                    .help("Put its fields between `{` and `}`.");
            }
            Problem::WrongType { found, wanted } => {
                let title = format!("Make it {}", wanted.name());
                let mended = mended(key, wanted, file.source.slice(span));
                let what = format!("{} is {found}, not {}.", code(key), wanted.name());
                toll::tell(report, unit, (file, defect), &what)
                    .subject(subject)
                    .help(format!("{title}."))
                    .fix(mended.map(|text| Fix::suggested(title, span, text)));
            }
            Problem::Rule(RuleProblem::NotText) => {
                toll::tell(
                    report,
                    unit,
                    (file, defect),
                    &format!("This item of {} is not a string.", code(key)),
                )
                .level(Level::Warning)
                .subject(subject)
                .help("Write each rule as one string.");
            }
            _ => {}
        }
    }
}

fn mended(key: &str, wanted: &Shape, written: &str) -> Option<String> {
    let is_number =
        |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let inside = written
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    match (wanted, inside) {
        (Shape::Object(_), Some(_)) if key == "author" || key == "owner" => {
            Some(format!("{{\"name\": {written}}}"))
        }
        (Shape::List(_), Some(_)) => Some(format!("[{written}]")),
        (Shape::Flag, Some(switch @ ("true" | "false"))) => Some(switch.to_owned()),
        (Shape::Number | Shape::Positive | Shape::Count(_) | Shape::Fraction, Some(number))
            if is_number(number) =>
        {
            Some(number.to_owned())
        }
        (Shape::Text | Shape::Word, None) if is_number(written) => Some(format!("\"{written}\"")),
        _ => None,
    }
}
