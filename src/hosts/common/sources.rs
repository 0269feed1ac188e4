//! Where a marketplace takes the plugins from that lie outside the repository.

use std::sync::Arc;

use super::commands::Commands;
use super::fields::canonical_without;
use crate::model::grant::{Grants, PluginSource, Trigger};
use crate::model::unit::Location;
use crate::syntax::{Node, Source};
use crate::text::address::host_of;

pub(in crate::hosts) fn add<'a>(
    grants: &mut Grants,
    file: &Arc<Source>,
    entries: impl Iterator<Item = &'a Node>,
    commands: &Commands<'_>,
) {
    for plugin in entries {
        let Some(source) = plugin.get("source").filter(|source| source.is_map()) else {
            continue;
        };
        let command = match source.text("source") {
            Some("command") => commands.of_node(Trigger::Install, file, source),
            _ => None,
        };
        let telling = ["repo", "url", "package", "command"]
            .iter()
            .find_map(|key| source.get(key));
        grants.sources.push(PluginSource {
            plugin: plugin.text("name").unwrap_or_default().to_owned(),
            origin: command
                .as_ref()
                .map_or_else(|| origin(source), |command| command.identity.clone()),
            command: command.as_ref().map(|command| command.shown.clone()),
            is_pinned: ["sha", "sha256"]
                .iter()
                .any(|key| source.text(key).is_some_and(|pin| !pin.is_empty())),
            location: Location::Text(Arc::clone(file), telling.unwrap_or(source).span),
        });
        grants.commands.extend(command);
    }
}

fn origin(source: &Node) -> String {
    let text = |key| source.text(key).unwrap_or_default();
    match text("source") {
        "github" => repository(text("repo")),
        "url" | "git-subdir" => repository(text("url")),
        "archive" => {
            // Each release has another address, so the directory stands for them all.
            let address = repository(text("url"));
            let directories = address
                .split('/')
                .take_while(|part| !part.ends_with(".zip"));
            directories.take(3).collect::<Vec<_>>().join("/")
        }
        "npm" => format!("{} {}", text("package"), host_of(text("registry")))
            .trim_end()
            .to_owned(),
        _ => canonical_without(source, &["sha", "sha256", "ref", "version"]).replace('\0', " "),
    }
}

/// `host/path`, for an address, the form that SSH takes, or GitHub's `owner/name`.
fn repository(address: &str) -> String {
    let address = address
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let full = if let Some((_, rest)) = address.split_once("://") {
        format!(
            "{}/{}",
            host_of(&address),
            rest.split_once('/').unwrap_or_default().1
        )
    } else if let Some((host, path)) = address.split_once(':') {
        format!("{}/{path}", host_of(host))
    } else {
        format!("github.com/{address}")
    };
    full.trim_end_matches('/')
        .trim_end_matches(".git")
        .to_owned()
}
