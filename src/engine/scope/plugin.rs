//! Finding and reading Claude Code's JSON files, and the programs that a plugin ships.

use std::collections::BTreeSet;

use super::skill;
use crate::checks::finder::{Affected, Finder, Touched, Untouched};
use crate::hosts::agent::Home;
use crate::hosts::claude_code::json_files::{MARKETPLACE_FILE, PLUGIN_FILE, PLUGIN_FILES};
use crate::hosts::claude_code::plugins;
use crate::hosts::claude_code::unattended::{self, Trigger};
use crate::hosts::host::PLUGIN_MARKERS;
use crate::hosts::skill::is_markdown;
use crate::model::files::{EntryKind, Files, ReadError};
use crate::model::gap::Gap;
use crate::model::unit::{Kind, Problem, Unit, UnitId};
use crate::text::paths;
use crate::text::phrase::code;

const PROJECT_FILES: [(&str, Kind); 4] = [
    (MARKETPLACE_FILE, Kind::Marketplace),
    (".claude/settings.json", Kind::Settings),
    (".claude/settings.local.json", Kind::Settings),
    (".mcp.json", Kind::Mcp),
];

/// Where a skill that fills a whole repository keeps what it copies or shows.
const SAMPLES: [&str; 4] = ["assets", "examples", "references", "templates"];

pub(super) struct Plugins;

impl Finder for Plugins {
    fn kinds(&self) -> &'static [Kind] {
        use Kind::{Hooks, Lsp, Marketplace, Mcp, Monitors, Plugin, Program, Settings};
        &[
            Plugin,
            Marketplace,
            Hooks,
            Mcp,
            Lsp,
            Monitors,
            Settings,
            Program,
        ]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        let is_file = matches!(kind, EntryKind::File | EntryKind::Link);
        role(files, path)
            .filter(|_| is_file)
            .map(|(kind, _)| UnitId {
                path: path.to_owned(),
                kind,
            })
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        if id.kind == Kind::Program {
            let mut unit = Unit::unread(id);
            unit.name = Some(paths::name(&id.path).to_owned());
            unit.set_document(plugins::Program);
            keep_text(files, &id.path, &mut unit);
            return unit;
        }
        let mut unit = without_scripts(files, id);
        keep_scripts(files, &mut unit);
        unit
    }

    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>> {
        if touched.gone.is_empty() && touched.beyond_skill_text.is_empty() {
            return None;
        }
        let changes_plugins = touched.changes_plugins();
        Some(Box::new(move |&Untouched { id, .. }| {
            touched.reaches(&id.path)
                || (changes_plugins && role(touched.change.base(), &id.path).is_none())
                || (id.kind != Kind::Program
                    && names_a_change(touched, &without_scripts(touched.change.head(), id)))
        }))
    }

    fn is_hidden_in_tests(&self, _: Kind) -> bool {
        true
    }
}

/// What Claude Code takes the file at `path` for.
fn role(files: &dyn Files, path: &str) -> Option<(Kind, Home)> {
    let found = if path.ends_with(".json") {
        json_role(files, path)
    } else {
        program_role(files, path)
    };
    found.filter(|(_, home)| !is_bundled(files, home))
}

fn json_role(files: &dyn Files, path: &str) -> Option<(Kind, Home)> {
    let rooted = |(name, kind): &(&str, Kind)| {
        let root = path.strip_suffix(name)?;
        Some((
            *kind,
            root.strip_suffix('/').or(root.is_empty().then_some(root))?,
        ))
    };
    let in_plugin = PLUGIN_FILES
        .iter()
        .filter_map(rooted)
        .find(|(_, root)| plugins::is_plugin(files, root));
    if let Some((kind, root)) = in_plugin {
        return Some((kind, Home::plugin(root)));
    }
    let is_linked = |(name, _): &(&str, Kind)| {
        paths::name(name) == paths::name(path)
            && files.kind(paths::parent(name)) == Some(EntryKind::Link)
            && files
                .resolve(paths::parent(name))
                .is_ok_and(|real| real.path == paths::parent(path))
    };
    let through_a_link = || {
        PROJECT_FILES
            .into_iter()
            .find(is_linked)
            .map(|(_, kind)| (kind, ""))
    };
    let (kind, root) = PROJECT_FILES
        .iter()
        .find_map(rooted)
        .or_else(through_a_link)?;
    let mut markers = PLUGIN_MARKERS[1..]
        .iter()
        .map(|(marker, _)| *marker)
        .chain(["plugin.json"]);
    let is_another_hosts = kind == Kind::Mcp
        && !root.is_empty()
        && markers.any(|marker| files.kind(&paths::join(root, marker)).is_some());
    (!is_another_hosts).then(|| (kind, Home::project(root)))
}

fn program_role(files: &dyn Files, path: &str) -> Option<(Kind, Home)> {
    let dir = paths::parent(path);
    let is_run = match paths::name(dir) {
        "bin" => !is_markdown(path) && !paths::name(path).starts_with('.'),
        "workflows" => matches!(paths::extension(path), Some("js" | "mjs" | "ts")),
        _ => false,
    };
    let root = paths::parent(dir);
    (is_run && plugins::is_plugin(files, root)).then(|| (Kind::Program, Home::plugin(root)))
}

/// Whether `home` is a template or an example inside a skill, which no host loads from there.
pub(super) fn is_bundled(files: &dyn Files, home: &Home) -> bool {
    // A plugin may be one skill, with `SKILL.md` at its root.
    let probe = if home.is_plugin {
        home.root.clone()
    } else {
        paths::join(&home.root, "-")
    };
    let is_inside = |package: UnitId| {
        package.path.contains('/')
            || home
                .root
                .split('/')
                .any(|segment| SAMPLES.contains(&segment))
    };
    skill::package_of(files, &probe).is_some_and(is_inside)
        && !plugins::is_in_marketplace(files, &home.root)
}

fn without_scripts(files: &dyn Files, id: &UnitId) -> Unit {
    let mut unit = Unit::unread(id);
    let Some((kind, home)) = role(files, &id.path) else {
        return unit;
    };
    let mut unread =
        |path: &str, error: &ReadError| unit.problems.push(Problem::unread(path, error));
    match plugins::read(files, &id.path, kind, home, &mut unread) {
        Ok(manifest) => {
            for file in manifest.files() {
                unit.sources.push(file.source.clone());
                let past_limit = file.tree.as_ref().err().filter(|error| error.past_limit);
                unit.problems
                    .extend(past_limit.map(|error| Problem::unparsed(&file.source, error)));
            }
            let named = manifest
                .tree_of(Kind::Plugin)
                .or(manifest.tree_of(Kind::Marketplace));
            unit.name = named.and_then(|tree| tree.text("name")).map(str::to_owned);
            unit.set_document(manifest);
        }
        Err(error) => unread(&id.path, &error),
    }
    unit
}

/// Adds the scripts of a unit's hooks to its sources. A server is a whole program, and is left out.
pub(super) fn keep_scripts(files: &dyn Files, unit: &mut Unit) {
    let commands = unattended::declared(unit);
    let own = commands.iter().filter(|command| {
        !matches!(
            command.trigger,
            Trigger::McpServer(_) | Trigger::LanguageServer(_)
        )
    });
    let scripts: BTreeSet<_> = own
        .flat_map(|command| command.scripts())
        .map(|script| script.path)
        .collect();
    for path in scripts {
        let is_another_units = is_markdown(&path)
            || role(files, &path).is_some()
            || skill::package_of(files, &path).is_some_and(|id| id.path.contains('/'));
        if !is_another_units {
            keep_text(files, &path, unit);
        }
    }
}

fn keep_text(files: &dyn Files, path: &str, unit: &mut Unit) {
    match files.text(path) {
        Ok(source)
            if source.text.starts_with("#!")
                || !source.text.bytes().take(512).any(|byte| byte == 0) =>
        {
            unit.sources.push(source);
        }
        Err(error @ (ReadError::TooLarge { .. } | ReadError::Io(_))) => {
            unit.gaps.push(
                Gap::lasting(
                    "unread-file",
                    format!("{} was not read: {error}", code(path)),
                )
                .at(path),
            );
        }
        _ => {}
    }
}

/// Whether the change edits or removes something that a manifest names.
fn names_a_change(touched: &Touched<'_>, unit: &Unit) -> bool {
    let Some(manifest) = unit.config() else {
        return false;
    };
    let (base, head) = (touched.change.base(), touched.change.head());
    let comes_or_goes =
        |path: &str| touched.reaches(path) && base.exists(path) != head.exists(path);
    let in_plugin = manifest.file.plugins().iter().any(|plugin| {
        let own =
            |root: &str| comes_or_goes(root) || touched.reaches(&paths::join(root, PLUGIN_FILE));
        let mut named = plugin
            .paths()
            .into_iter()
            .filter_map(|(_, path)| plugin.locate(path));
        plugin.root.as_deref().is_some_and(own) || named.any(|path| comes_or_goes(&path))
    });
    in_plugin
        || manifest
            .parts
            .iter()
            .any(|part| touched.reaches(&part.source.path))
        || runs_a_change(touched, unit)
}

/// Whether the change edits or removes a script that the unit's hooks or servers run.
pub(super) fn runs_a_change(touched: &Touched<'_>, unit: &Unit) -> bool {
    let commands = unattended::declared(unit);
    commands
        .iter()
        .flat_map(|command| command.scripts())
        .any(|script| touched.reaches(&script.path))
}
