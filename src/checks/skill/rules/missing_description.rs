use super::tell;
use crate::checks::frontmatter::{Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::syntax::{Field, Span, Value, yaml};

pub(super) const RULE: Rule = Rule::new(
    "skill/missing-description",
    Level::Error,
    include_str!("missing_description.md"),
    Check::Skill(check),
);

const HELP: &str = "Say in a sentence or two what the skill does and when to use it.";

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    let Some(first) = verdicts.first(&Flaw::MissingDescription) else {
        return;
    };
    let violation = match skill.meant("description") {
        // `skill/misspelled-key` has it.
        Some(field) if field.key != "description" => return,
        Some(field) if field.is_blank() => blank(skill, field),
        Some(field) => not_text(skill, field),
        None => Violation::new(first.span, "The frontmatter has no `description`.", HELP),
    };
    let fault = violation.with(verdicts.effects_of(&Flaw::MissingDescription));
    tell(report, skill, context, fault, Level::Note);
}

fn blank(skill: &Skill, field: &Field) -> Violation {
    let line = skill.entry.line_at(field.key_span.end);
    let rest = skill
        .entry
        .slice(Span::new(field.key_span.end, line.end))
        .trim_start_matches(':')
        .trim();
    if !rest.starts_with('#') {
        return Violation::new(field.key_span, "`description` is empty.", HELP);
    }
    let span = Span::of(rest, &skill.entry.text);
    let fix = Fix::safe("Quote the description", span, yaml::quoted(rest))
        .only_if(!rest.starts_with("# "));
    Violation::new(
        span,
        "`description` is empty, because YAML reads `#` as the start of a comment.",
        "Quote the value.",
    )
    .fixed_by(fix)
}

fn not_text(skill: &Skill, field: &Field) -> Violation {
    let written = skill.entry.slice(field.value.span);
    let fix = (!written.contains('\n')).then(|| {
        Fix::suggested(
            "Quote the description",
            field.value.span,
            yaml::quoted(written),
        )
    });
    let what = match field.value.value {
        Value::String(_) => "Not every host reads this `description` as text.".to_owned(),
        _ => format!(
            "YAML reads `description` as {}, not as text.",
            field.value.kind()
        ),
    };
    Violation::new(field.key_span, what, "Quote the value.").fixed_by(fix)
}
