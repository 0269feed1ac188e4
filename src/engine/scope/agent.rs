//! Finding and reading subagents and commands. The path decides the dialect.

use super::plugin::{is_bundled, keep_scripts};
use super::skill;
use crate::checks::finder::{Affected, Finder, Touched, Untouched};
use crate::hosts::agent::{Agent, Dialect, Home, Seat};
use crate::hosts::claude_code::json_files::{MARKETPLACE_FILE, PLUGIN_FILE};
use crate::hosts::claude_code::plugins::{self, Listed};
use crate::model::files::{EntryKind, Files};
use crate::model::unit::{Kind, Problem, Unit, UnitId};
use crate::text::paths;

pub(super) struct Agents;

impl Finder for Agents {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::Agent, Kind::Command]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        let seat = usual_seat(files, path).filter(|_| kind != EntryKind::Submodule)?;
        let is_alias = kind == EntryKind::Link
            && files
                .resolve(path)
                .ok()
                .and_then(|real| usual_seat(files, &real.path))
                .is_some_and(|real| {
                    real.dialect == seat.dialect && real.home.is_plugin == seat.home.is_plugin
                });
        (!is_alias).then(|| id(path, &seat))
    }

    fn named_by(&self, files: &dyn Files, unit: &UnitId) -> Vec<UnitId> {
        let dir = [PLUGIN_FILE, MARKETPLACE_FILE]
            .iter()
            .find_map(|name| unit.path.strip_suffix(name));
        let Some(listed) = dir.and_then(|dir| Listed::by(files, dir.trim_end_matches('/'))) else {
            return Vec::new();
        };
        let listings = listed
            .all
            .iter()
            .filter(|listing| dialect_of(listing.key).is_some());
        let named = listings.flat_map(|listing| plugins::markdown_below(files, &listing.path));
        named.flat_map(|path| self.owners(files, &path)).collect()
    }

    fn owners(&self, files: &dyn Files, path: &str) -> Vec<UnitId> {
        let Some(kind) = path.ends_with(".md").then(|| files.kind(path)).flatten() else {
            return Vec::new();
        };
        let listed = || listed_seat(files, path).map(|seat| id(path, &seat));
        let own = if usual_seat(files, path).is_some() {
            self.entry(files, path, kind)
        } else {
            listed()
        };
        own.into_iter().collect()
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        let mut unit = Unit::unread(id);
        let Some(seat) = usual_seat(files, &id.path).or_else(|| listed_seat(files, &id.path))
        else {
            return unit;
        };
        let Some(entry) = unit.keep(&id.path, files.text(&id.path)) else {
            return unit;
        };
        let agent = Agent::parse(&id.path, entry, seat);
        let past_limit = agent
            .frontmatter
            .error
            .iter()
            .filter(|error| error.past_limit);
        unit.problems
            .extend(past_limit.map(|error| Problem::unparsed(&agent.entry, error)));
        unit.name = Some(agent.name());
        let has_a_claim = agent.own_name().is_some() || agent.seat.dialect != Dialect::ClaudeAgent;
        unit.scope = (has_a_claim || agent.seat.home.is_plugin).then(|| agent.seat.scope.clone());
        unit.set_document(agent);
        keep_scripts(files, &mut unit);
        unit
    }

    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>> {
        if touched.gone.is_empty() && touched.beyond_skill_text.is_empty() {
            return None;
        }
        let (base, head) = (touched.change.base(), touched.change.head());
        let may_come_alive = touched.changes_plugins();
        Some(Box::new(move |&Untouched { id, .. }| {
            (head.kind(&id.path) == Some(EntryKind::Link) && touched.reaches(&id.path))
                || (may_come_alive && !Self.owners(base, &id.path).contains(id))
        }))
    }

    fn is_hidden_in_tests(&self, _: Kind) -> bool {
        true
    }
}

/// Of the files in one of Claude Code's directories, or under the manifest's key of that name.
fn dialect_of(name: &str) -> Option<Dialect> {
    match name {
        "agents" => Some(Dialect::ClaudeAgent),
        "commands" => Some(Dialect::Command),
        _ => None,
    }
}

fn id(path: &str, seat: &Seat) -> UnitId {
    let kind = if seat.dialect == Dialect::Command {
        Kind::Command
    } else {
        Kind::Agent
    };
    UnitId {
        path: path.to_owned(),
        kind,
    }
}

/// The seat of a file in a directory that hosts read unasked.
pub(super) fn usual_seat(files: &dyn Files, path: &str) -> Option<Seat> {
    if !path.ends_with(".md") {
        return None;
    }
    // The outermost directory decides: `commands/agents/list.md` is a command.
    let in_directory = paths::ancestors(path)
        .filter_map(|dir| seat_in(files, dir, path))
        .last();
    let dir = paths::parent(path);
    let is_copilots = path.ends_with(".agent.md");
    let seat = match in_directory {
        Some(seat) if !(is_copilots && seat.home.is_plugin) => seat,
        _ if is_copilots => Seat {
            dialect: Dialect::CopilotAgent,
            scope: dir.to_owned(),
            home: Home::project(dir),
        },
        _ => return None,
    };
    // A plugin may keep a skill among its commands.
    let is_in_skill =
        || skill::package_of(files, path).is_some_and(|id| paths::within(&seat.scope, &id.path));
    let is_a_skills = is_bundled(files, &seat.home) || (seat.home.is_plugin && is_in_skill());
    (!is_a_skills).then_some(seat)
}

/// The seat that `dir` gives to `path`, which lies below it.
fn seat_in(files: &dyn Files, dir: &str, path: &str) -> Option<Seat> {
    let (holder, name) = (paths::parent(dir), paths::name(dir));
    let dialect = dialect_of(name)?;
    let is_linked = || {
        files.kind(".claude").is_some()
            && files
                .resolve(&format!(".claude/{name}"))
                .is_ok_and(|real| real.path == dir)
    };
    let is_loaded =
        || !Listed::by(files, holder).is_some_and(|listed| listed.leaves_out(name, path));
    let (dialect, home) = match paths::name(holder) {
        ".claude" => (dialect, Home::project(paths::parent(holder))),
        ".github" if name == "agents" => {
            (Dialect::CopilotAgent, Home::project(paths::parent(holder)))
        }
        _ if plugins::is_plugin(files, holder) && is_loaded() => (dialect, Home::plugin(holder)),
        _ if is_linked() => (dialect, Home::project("")),
        _ => return None,
    };
    Some(Seat {
        dialect,
        scope: dir.to_owned(),
        home,
    })
}

/// The seat of a file that only a `plugin.json` or a marketplace makes an agent or a command.
fn listed_seat(files: &dyn Files, path: &str) -> Option<Seat> {
    if skill::package_of(files, path).is_some_and(|id| id.path.contains('/')) {
        return None;
    }
    let manifests: Vec<_> = paths::ancestors(path)
        .filter_map(|dir| Listed::by(files, dir))
        .collect();
    manifests
        .iter()
        .flat_map(|listed| listed.holding(path))
        .find_map(|listing| {
            let dialect = dialect_of(listing.key)?;
            // A marketplace's plugins may share one root, and their agents may then share a name.
            let scope = match (listing.is_in_marketplace, listing.path == path) {
                (true, true) => paths::parent(path).to_owned(),
                (true, false) => listing.path.clone(),
                (false, _) => paths::join(&listing.root, listing.key),
            };
            Some(Seat {
                dialect,
                scope,
                home: Home::plugin(&listing.root),
            })
            .filter(|seat| !is_bundled(files, &seat.home))
        })
}
