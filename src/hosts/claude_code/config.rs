//! What Claude Code's JSON files grant.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::json_files::{self, ConfigFiles, JsonFile, PLUGIN_FILES, PROJECT_FILES};
use super::{environment, hooks, permission, plugins, refusals, schema, sections, settings};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::commands::Commands;
use crate::hosts::common::fields::Fields;
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::settings::read as read_settings;
use crate::hosts::common::sources;
use crate::hosts::loadout::{self, LoadoutEntry};
use crate::model::files::Files;
use crate::model::grant::{Decision, Environment, Grants, ListedPermission, Trigger};
use crate::model::loadout::{Holder, Outcome, Place, Root};
use crate::model::unit::{Kind, Location, Problem, Unit};
use crate::syntax::{ReadError, Span};
use crate::text::paths;

const SETTINGS: HostFile = HostFile::new(".claude/settings.json", Kind::Settings, JSON, |_| {});

pub(super) fn load(files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
    let path = &entry.place.real;
    let is_another_hosts = is_in_another_hosts_plugin(files, entry);
    let holder = match entry.kind {
        Kind::Marketplace => Holder::Unit,
        _ if entry.root.is_plugin || is_another_hosts => {
            Holder::Plugin(plugins::name(files, &entry.root.path))
        }
        _ => Holder::Project(ClaudeCode.title()),
    };
    let config = match json_files::read(files, path, entry.kind, &entry.root) {
        Ok(config) => config,
        Err(error) => {
            unit.problems.push(Problem::unread(path, &error));
            // What is too large for skillwire may be fine for the host, so only these two are known losses.
            if matches!(error, ReadError::Missing | ReadError::LinkLoop) {
                let cause = "it is a link that leads nowhere".to_owned();
                let outcome = Outcome::Dropped {
                    cause,
                    location: Location::File(path.clone()),
                };
                unit.readings
                    .push(entry.reading(ClaudeCode, holder, outcome));
            }
            return;
        }
    };

    for file in config.files() {
        unit.sources.push(Arc::clone(&file.source));
        if let Some(error) = file.tree.as_ref().err().filter(|error| error.past_limit) {
            unit.problems.push(Problem::unparsed(&file.source, error));
        }
    }
    for (path, error) in &config.unread_parts {
        unit.problems.push(Problem::unread(path, error));
    }
    unit.named_paths
        .extend(config.part_places.iter().map(|place| place.seen.clone()));
    unit.places.extend(
        config
            .part_places
            .iter()
            .filter(|place| Place::is_linked(place))
            .cloned(),
    );
    let named = config
        .tree_of(Kind::Plugin)
        .or(config.tree_of(Kind::Marketplace));
    unit.name = named.and_then(|tree| tree.text("name")).map(str::to_owned);

    unit.gaps.extend(refusals::unknown_choice(&config.file));
    let outcome = outcome(files, &config);
    if let Some(outcome) = outcome {
        let mut reading = entry.reading(ClaudeCode, holder, outcome);
        // A plugin at the top of a repository shares this file with the project that people work in.
        if entry.kind == Kind::Mcp && entry.root == Root::plugin("") {
            reading.roots.push(Root::project(""));
        }
        unit.readings.push(reading);
    }
    // The format rules judge a file by this host's format, which another host's plugin need not keep to.
    if !is_another_hosts {
        unit.set_document(config);
    }
}

/// Claude Code still starts such a file's servers when it is run in that directory.
fn is_in_another_hosts_plugin(files: &dyn Files, entry: &LoadoutEntry) -> bool {
    let root = &entry.root;
    entry.kind == Kind::Mcp
        && !root.is_plugin
        && !root.path.is_empty()
        && (files.has(&root.path, "plugin.json") || loadout::is_plugin(files, &root.path))
}

/// The agent that the project's settings start every session as.
pub(super) fn session_agent(files: &dyn Files, root: &Root) -> Option<String> {
    setting(files, root, &["agent"])
}

/// The value that the project's settings have below a chain of keys.
pub(super) fn setting(files: &dyn Files, root: &Root, keys: &[&str]) -> Option<String> {
    let mut settings = PROJECT_FILES
        .iter()
        .rev()
        .filter(|(_, kind)| *kind == Kind::Settings);
    settings.find_map(|&(relative, _)| {
        let (_, tree) = SETTINGS.peek(files, &paths::join(&root.path, relative))?;
        Some(tree.at(keys)?.as_text()?.to_owned())
    })
}

/// The grants of each JSON file of `root` that loads.
pub(super) fn of_root(files: &dyn Files, root: &Root) -> Vec<Grants> {
    if root.is_plugin && refusals::refuses_plugin(files, &root.path) {
        return Vec::new();
    }
    let known: &[_] = if root.is_plugin {
        &PLUGIN_FILES
    } else {
        &PROJECT_FILES
    };
    let mut all = Vec::new();
    for &(relative, kind) in known {
        if let Ok(config) = json_files::read(files, &paths::join(&root.path, relative), kind, root)
            && let Some(Outcome::Loaded(grants)) = outcome(files, &config)
        {
            all.push(*grants);
        }
    }
    all
}

/// `None` if the file is past a limit of skillwire's, so that what the host makes of it is not known.
fn outcome(files: &dyn Files, config: &ConfigFiles) -> Option<Outcome> {
    let file = &config.file;
    let refusal = match &file.tree {
        // Like the rest of a refused plugin, a manifest is read as if it were installed.
        Ok(_) if matches!(file.kind, Kind::Plugin | Kind::Marketplace) => None,
        Ok(_) => refusals::of_file(file),
        Err(error) if error.past_limit => return None,
        Err(error) => Some(("it is not valid JSON".to_owned(), error.span)),
    };
    Some(match refusal {
        Some((cause, span)) => Outcome::Dropped {
            cause,
            location: Location::Text(Arc::clone(&file.source), span),
        },
        None => Outcome::Loaded(Box::new(grants(files, config))),
    })
}

fn grants(files: &dyn Files, config: &ConfigFiles) -> Grants {
    let file = &config.file;
    let fields = Fields::of_file(&file.source, file.tree.as_ref().ok());
    let mut grants = Grants::none(fields.top());
    grants.guards_at = Some(match file.kind {
        Kind::Settings => fields.near(hooks::GUARDS_KEY),
        // Stored alerts hash the line of a lost guard, and in a plugin's files it has none.
        _ => Location::File(file.source.path.clone()),
    });
    for section in config.files().flat_map(sections::of_file) {
        section.add_to(
            &mut grants,
            &Commands::new(files, environments(file, section.root.as_ref())),
        );
    }
    match file.kind {
        Kind::Settings => {
            let commands = Commands::new(files, environments(file, Some(&file.root)));
            add_settings(&mut grants, &fields, &commands);
            without_skipped_rules(&mut grants, file);
        }
        Kind::Plugin => grants.settings = read_settings(&fields, settings::PLUGIN),
        Kind::Marketplace => {
            grants.settings = read_settings(&fields, settings::MARKETPLACE);
            sources::add(
                &mut grants,
                &file.source,
                file.plugins().iter().map(|plugin| plugin.node),
                &Commands::new(files, environments(file, None)),
            );
        }
        _ => {}
    }
    grants
}

/// `root` is `None` for a plugin that lies outside the repository.
fn environments(file: &JsonFile, root: Option<&Root>) -> Arc<[Environment]> {
    match root {
        None => Arc::new([Environment::default()]),
        // The same file is a project's to whoever starts the host in the plugin's directory.
        Some(root) if root.is_plugin && file.kind == Kind::Mcp => Arc::new([
            environment::of(root),
            environment::of(&Root::project(&root.path)),
        ]),
        Some(root) => Arc::new([environment::of(root)]),
    }
}

pub(super) fn add_settings(grants: &mut Grants, fields: &Fields<'_>, commands: &Commands<'_>) {
    grants.permissions = vec![
        permission::list(fields, "permissions.allow", Decision::Approve),
        permission::list(fields, "permissions.deny", Decision::Deny),
        permission::list(fields, "permissions.ask", Decision::Ask),
    ];
    grants.mode = Some(permission::mode(fields, "permissions.defaultMode", false));
    grants.settings = read_settings(fields, settings::SETTINGS);
    for key in settings::COMMANDS {
        if let Some(node) = fields.get(key) {
            grants
                .commands
                .extend(commands.of_node(Trigger::Setting(key), fields.source, node));
        }
    }
}

/// Takes away the rules that the host cannot read.
fn without_skipped_rules(grants: &mut Grants, file: &JsonFile) {
    let rules = file
        .defects
        .iter()
        .filter(|defect| matches!(defect.problem, schema::Problem::Rule(_)));
    let skipped: BTreeSet<Span> = rules.map(|defect| defect.span).collect();
    let is_skipped = |entry: &ListedPermission| {
        let Location::Text(_, span) = &entry.location else {
            return false;
        };
        let before = skipped
            .range(..Span::new(span.start, usize::MAX))
            .next_back();
        before.is_some_and(|rule| rule.contains(span.start))
    };
    for list in &mut grants.permissions {
        list.entries.retain(|entry| !is_skipped(entry));
    }
}
