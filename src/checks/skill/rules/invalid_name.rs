use super::{audience, chosen_name, missing_name};
use crate::checks::frontmatter::{Audience, Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::{Codex, Copilot, GeminiCli, Opencode, SkillsInstaller};
use crate::hosts::common::skill::{Skill, normal_name};
use crate::model::finding::Level;
use crate::syntax::{Node, yaml};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "skill/invalid-name",
    Level::Warning,
    include_str!("invalid_name.md"),
    Check::Skill(check),
);

const MOST_CHARS: usize = 64;

const NOT_TEXT: &[Effect] = &[Effect::loss(
    Lost::Unit,
    &[Opencode, SkillsInstaller],
    "drop[s] the skill",
)];
const TOO_LONG: &[Effect] = &[Effect::loss(Lost::Unit, &[Codex], "drop[s] the skill")];
const NOT_ASCII: &[Effect] = &[Effect::loss(Lost::Unit, &[Copilot], "reject[s] the skill")];
const SEPARATOR: &[Effect] = &[
    Effect::loss(
        Lost::Part,
        &[Copilot],
        "skip[s] the skill in VS Code, with no message",
    ),
    Effect::doubt(&[GeminiCli], "may change the name"),
];
const OFF_FORMAT: &[Effect] = &[Effect::doubt(
    &[Copilot],
    "may skip the skill in VS Code, and validators of the Agent Skills format reject it",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let audience = audience(skill, context);
    let Some(field) = skill
        .meant("name")
        .filter(|field| !missing_name::is_blank(field))
    else {
        return;
    };
    let Some((what, effects)) =
        flaw(&field.value, audience).filter(|_| !skill.placement.is_sub_document)
    else {
        return;
    };
    let written = field.value.as_text();
    let fix = from_directory(skill)
        .filter(|name| written.is_some() && name != skill.entry.slice(field.value.span))
        .map(|name| {
            // Only a respelling of the directory's name leaves no doubt about which of the two should change.
            let letters = |name: &str| {
                name.chars()
                    .filter(|c| c.is_alphanumeric())
                    .flat_map(char::to_lowercase)
                    .collect::<String>()
            };
            let is_respelling = written.map(letters) == Some(letters(&name));
            Fix::safe("Name the skill after its directory", field.value.span, name)
                .only_if(is_respelling)
        });
    let help = "Use up to 64 lower-case letters, digits and single hyphens, and give the directory the same name.";
    let finding = Violation::new(field.value.span, what, help)
        .fixed_by(fix)
        .report(report, &skill.entry, audience, effects, Level::Warning);
    chosen_name::excuse(skill, written.unwrap_or_default(), finding);
}

/// What is wrong with a name, and what hosts do about it.
pub(super) fn flaw(value: &Node, audience: Audience) -> Option<(String, &'static [Effect])> {
    let Some(name) = value.as_str().map(normal_name) else {
        return Some((format!("`name` is {}, not text.", value.kind()), NOT_TEXT));
    };
    let not_ascii = (!name.is_ascii() && audience.includes(Copilot))
        .then_some(("has characters outside ASCII", NOT_ASCII));
    let (has, effects) = format_flaw(&name).or(not_ascii)?;
    Some((format!("The name {} {has}.", code(&name)), effects))
}

fn format_flaw(name: &str) -> Option<(&'static str, &'static [Effect])> {
    Some(if name.chars().count() > MOST_CHARS {
        ("is longer than 64 characters", TOO_LONG)
    } else if name.contains(['/', ':', '.']) {
        ("has a slash, a colon or a dot", SEPARATOR)
    } else if name.chars().any(|c| !c.is_alphanumeric() && c != '-') {
        (
            "has characters other than letters, digits and hyphens",
            OFF_FORMAT,
        )
    } else if name != name.to_lowercase() {
        ("has capital letters", OFF_FORMAT)
    } else if name.split('-').any(str::is_empty) {
        ("has a hyphen at one end, or two in a row", OFF_FORMAT)
    } else {
        return None;
    })
}

/// The directory's name as a YAML value, if it is a name that every host takes.
pub(super) fn from_directory(skill: &Skill) -> Option<String> {
    let name = skill
        .dir_name()
        .filter(|name| name.is_ascii() && format_flaw(name).is_none())?;
    let is_text = yaml::parse_text(name, 0)
        .is_ok_and(|documents| documents.iter().any(|node| node.as_str().is_some()));
    Some(if is_text {
        name.to_owned()
    } else {
        yaml::quoted(name)
    })
}
