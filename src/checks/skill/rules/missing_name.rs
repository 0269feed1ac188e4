use super::{invalid_name, tell};
use crate::checks::frontmatter::{Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::syntax::{Field, Span};

pub(super) const RULE: Rule = Rule::new(
    "skill/missing-name",
    Level::Error,
    include_str!("missing_name.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let field = skill.meant("name");
    let effects = Verdicts::of_skill(skill).effects_of(&Flaw::MissingName);
    // `skill/misspelled-key` has a name under another key.
    if effects.is_empty() || field.is_some_and(|field| field.key != "name") {
        return;
    }
    let top = skill.frontmatter.top(&skill.entry);
    let fix = invalid_name::from_directory(skill).and_then(|name| {
        let title = "Name the skill after its directory";
        match field {
            Some(field) if !field.is_blank() => None,
            Some(field) => Some(Fix::safe(
                title,
                blank_value(skill, field),
                format!(": {name}"),
            )),
            None => {
                let indent = indent_of_keys(skill)?;
                Some(Fix::safe(
                    title,
                    Span::point(top.end),
                    format!("{}{indent}name: {name}", skill.entry.newline()),
                ))
            }
        }
    });
    let what = match field {
        Some(field) if field.is_blank() => "`name` is empty.",
        Some(_) => "`name` is not on a line of its own.",
        None => "The frontmatter has no `name`.",
    };
    let fault = Violation::new(
        field.map_or(top, |field| field.key_span),
        what,
        "Set `name` to the name of the skill's directory.",
    )
    .fixed_by(fix)
    .with(effects);
    tell(report, skill, context, fault, Level::Note);
}

/// From the colon to the end of whatever stands for the empty value.
fn blank_value(skill: &Skill, field: &Field) -> Span {
    let after_key = field.key_span.end;
    let colon = skill.entry.text[after_key..]
        .find(':')
        .map_or(after_key, |at| after_key + at + 1);
    let is_written = field.value.span.start < field.value.span.end;
    Span::new(
        after_key,
        if is_written {
            field.value.span.end.max(colon)
        } else {
            colon
        },
    )
}

/// What stands before each key, unless the map is in braces, where a new line is no new field.
fn indent_of_keys(skill: &Skill) -> Option<&str> {
    let fields = skill.frontmatter.fields.as_ref()?;
    if skill.entry.slice(fields.span).starts_with('{') {
        return None;
    }
    let first = fields.fields().first().map(|field| field.key_span.start);
    Some(first.map_or("", |key| {
        skill
            .entry
            .slice(Span::new(skill.entry.line_at(key).start, key))
    }))
}
