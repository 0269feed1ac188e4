use super::{audience, chosen_name};
use crate::checks::frontmatter::{Audience, Effect, Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host::{Copilot, GeminiCli};
use crate::hosts::common::skill::{Skill, normal_name};
use crate::hosts::common::verdict::Flaw;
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

const IN_VS_CODE: Effect = Effect::doubt(
    &[Copilot],
    "may skip the skill in VS Code (untested), and validators of the Agent Skills format reject it",
);
const RENAMED: Effect = Effect::aside(&[GeminiCli], "change[s] the name");

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let audience = audience(skill, context);
    let verdicts = Verdicts::of_skill(skill);
    let mut effects = verdicts.effects_of(&Flaw::InvalidName);
    let read = skill
        .verdicts
        .iter()
        .find_map(|it| it.fields.as_ref()?.field("name"));
    let read = read.filter(|_| !effects.is_empty());
    let Some(field) = skill
        .meant("name")
        .or(read)
        .filter(|field| !field.is_blank())
    else {
        return;
    };
    let is_refused = verdicts
        .harms()
        .any(|(host, harm)| harm.flaw == Flaw::InvalidName && audience.includes(host));
    let what = match flaw(&field.value, audience) {
        _ if skill.placement.is_sub_document && !is_refused => return,
        Some(what) => what,
        None if is_refused => "Not every host reads this `name` as valid text.".to_owned(),
        None => return,
    };
    if verdicts.of(Copilot).first(&Flaw::InvalidName).is_none() {
        effects.push(IN_VS_CODE);
    }
    if field
        .value
        .as_str()
        .is_some_and(|name| name.contains([':', '/']))
    {
        effects.push(RENAMED);
    }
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
        .with(effects)
        .report(report, &skill.entry, audience, Level::Warning);
    chosen_name::excuse(skill, written.unwrap_or_default(), finding);
}

/// What is wrong with a name.
pub(super) fn flaw(value: &Node, audience: Audience) -> Option<String> {
    let Some(name) = value.as_str().map(normal_name) else {
        return Some(format!("`name` is {}, not text.", value.kind()));
    };
    let not_ascii =
        (!name.is_ascii() && audience.includes(Copilot)).then_some("has characters outside ASCII");
    let has = format_flaw(&name).or(not_ascii)?;
    Some(format!("The name {} {has}.", code(&name)))
}

fn format_flaw(name: &str) -> Option<&'static str> {
    Some(if name.chars().count() > MOST_CHARS {
        "is longer than 64 characters"
    } else if name.contains(['/', ':', '.']) {
        "has a slash, a colon or a dot"
    } else if name.chars().any(|c| !c.is_alphanumeric() && c != '-') {
        "has characters other than letters, digits and hyphens"
    } else if name != name.to_lowercase() {
        "has capital letters"
    } else if name.split('-').any(str::is_empty) {
        "has a hyphen at one end, or two in a row"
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
