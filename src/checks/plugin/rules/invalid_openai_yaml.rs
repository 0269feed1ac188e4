use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::Codex;
use crate::hosts::codex::openai_yaml;
use crate::hosts::common::skill::Skill;
use crate::model::files::ReadError;
use crate::model::finding::Level;
use crate::syntax::{Field, Node};
use crate::text::digest::is_hex_of;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-openai-yaml",
    Level::Warning,
    include_str!("invalid_openai_yaml.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(file) = openai_yaml::of(skill) else {
        return;
    };
    let tree = match &file.tree {
        Ok(tree) => tree.as_ref(),
        Err(error) => {
            let message = format!(
                "This file cannot be read as YAML: {}. `codex` loses all of it, `policy` included.",
                error.message
            );
            report
                .at(file.source, error.span, message)
                .level(Level::Error)
                .loses(Codex, Lost::Part)
                .help("Check the indentation and quotes here.");
            return;
        }
    };
    for field in tree
        .and_then(|tree| tree.get("interface"))
        .map_or(&[][..], Node::fields)
    {
        if let Some(what) = fault(skill, field, context) {
            report
                .at(
                    file.source,
                    field.span(),
                    format!("{} {what}, so `codex` ignores it.", code(&field.key)),
                )
                .subject(&*field.key)
                .loses(Codex, Lost::Part)
                .help("Correct the value, or remove the field.");
        }
    }
}

fn fault(skill: &Skill, field: &Field, context: &Context<'_>) -> Option<String> {
    let text = field.value.as_text().unwrap_or_default().trim();
    let too_long = |most| {
        let length = text.chars().count();
        (length > most).then(|| format!("has {length} characters, where the limit is {most}"))
    };
    match &*field.key {
        "display_name" => too_long(64),
        "short_description" | "default_prompt" => too_long(1024),
        "brand_color" => {
            let is_color = text.strip_prefix('#').is_some_and(|hex| is_hex_of(hex, 6));
            (!is_color).then(|| "is not a quoted `#RRGGBB`".to_owned())
        }
        "icon_small" | "icon_large" if !text.is_empty() => {
            // A plugin's skills may share the assets of the plugin.
            let owners = [Some(skill.dir()), skill.placement.plugin_root.as_deref()];
            let is_asset = |path: &String| {
                owners
                    .iter()
                    .flatten()
                    .any(|owner| paths::within(&paths::join(owner, "assets"), path))
            };
            match paths::normalise(skill.dir(), text)
                .filter(|path| !text.starts_with('/') && is_asset(path))
            {
                Some(path) => (context.files.resolve(&path) == Err(ReadError::Missing))
                    .then(|| "names a file that does not exist".to_owned()),
                None => Some("is not below `assets/`".to_owned()),
            }
        }
        _ => None,
    }
}
