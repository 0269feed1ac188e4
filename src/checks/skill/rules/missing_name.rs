use super::{audience, invalid_name};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::{GeminiCli, Opencode, SkillsInstaller};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::{Field, Span};

pub(super) const RULE: Rule = Rule::new(
    "skill/missing-name",
    Level::Error,
    include_str!("missing_name.md"),
    Check::Skill(check),
);

pub(super) const EFFECTS: &[Effect] = &[Effect::loss(
    Lost::Unit,
    &[GeminiCli, Opencode, SkillsInstaller],
    "drop[s] the skill",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let field = skill.meant("name");
    if skill.frontmatter.fields.is_none() || field.is_some_and(|field| !is_blank(field)) {
        return;
    }
    let top = skill.frontmatter.top(&skill.entry);
    let fix = invalid_name::from_directory(skill).and_then(|name| {
        let title = "Name the skill after its directory";
        match field {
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
    let what = if field.is_some() {
        "`name` is empty."
    } else {
        "The frontmatter has no `name`."
    };
    Violation::new(
        field.map_or(top, |field| field.key_span),
        what,
        "Set `name` to the name of the skill's directory.",
    )
    .fixed_by(fix)
    .report(
        report,
        &skill.entry,
        audience(skill, context),
        EFFECTS,
        Level::Note,
    );
}

pub(super) fn is_blank(field: &Field) -> bool {
    field.value.is_null()
        || field
            .value
            .as_str()
            .is_some_and(|text| text.trim().is_empty())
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
