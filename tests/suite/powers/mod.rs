//! Agents, plugins, the references between units, and what a change lets an agent do.

mod agents;
mod corpus;
mod edits;
mod manifests;
mod references;
mod risk;
mod summary;
mod widening;

use crate::support::{Repo, Run, text};

const AGENT: &str = ".claude/agents/reviewer.md";
const SKILL: &str = ".claude/skills/deploy/SKILL.md";
const SETTINGS: &str = ".claude/settings.json";
const PLUGIN: &str = "plugins/review/.claude-plugin/plugin.json";
const HOOKS: &str = "plugins/review/hooks/hooks.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

/// A sound agent with `fields` from line 4.
fn agent(fields: &str) -> String {
    format!("---\nname: reviewer\ndescription: Reviews a diff.\n{fields}\n---\nRead the diff.\n")
}

fn skill(fields: &str) -> String {
    format!("---\nname: deploy\ndescription: Deploys the site.\n{fields}\n---\nDeploy.\n")
}

fn marketplace(entries: &str) -> String {
    format!(r#"{{"name": "acme", "owner": {{"name": "Acme"}}, "plugins": [{entries}]}}"#)
}

/// The `hooks` field of one command.
fn hooks(event: &str, matcher: &str, command: &str) -> String {
    let handler = serde_json::json!({"type": "command", "command": command});
    format!(r#""hooks": {{"{event}": [{{"matcher": "{matcher}", "hooks": [{handler}]}}]}}"#)
}

fn with_plugin() -> Repo {
    let repo = Repo::new();
    repo.write(PLUGIN, r#"{"name": "review"}"#);
    repo
}

/// The messages of the new `power/` findings.
fn powers(run: &Run) -> Vec<String> {
    let found = run
        .findings("new")
        .into_iter()
        .filter(|finding| text(&finding["rule"]).starts_with("power/"));
    found
        .map(|finding| text(&finding["message"]).to_owned())
        .collect()
}
