//! Claude Code plugins on one side of a change: which directories are one, and what their files hold.

mod listed;

use rustc_hash::FxHashSet;

pub(crate) use self::listed::{Listed, is_in_marketplace};
use super::json_files::{ConfigFiles, JsonFile, PLUGIN_FILE, PLUGIN_FILES};
use crate::hosts::agent::{Agent, Dialect, Home, Seat};
use crate::hosts::skill::{ENTRY_FILE, effective_name};
use crate::model::files::{EntryKind, Files, ReadError};
use crate::model::unit::Kind;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::json;
use crate::text::paths;

/// Whether `dir` has a manifest, or is in a marketplace, which makes the manifest optional.
pub(crate) fn is_plugin(files: &dyn Files, dir: &str) -> bool {
    has(files, dir, PLUGIN_FILE) || is_in_marketplace(files, dir)
}

fn has(files: &dyn Files, dir: &str, manifest: &str) -> bool {
    files
        .kind(&paths::join(dir, paths::parent(manifest)))
        .is_some()
        && files.kind(&paths::join(dir, manifest)).is_some()
}

/// Reads the manifest at `path` and the files of hooks and servers that it names. Those that exist and cannot
/// be read go to `unread`.
pub(crate) fn read(
    files: &dyn Files,
    path: &str,
    kind: Kind,
    home: Home,
    unread: &mut dyn FnMut(&str, &ReadError),
) -> Result<ConfigFiles, ReadError> {
    let file = JsonFile::parse(kind, home, files.text(path)?);
    let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
    for plugin in file.plugins() {
        let Some(root) = &plugin.root else { continue };
        let named = plugin
            .configuration()
            .filter_map(|(kind, node)| Some((kind, plugin.locate(node)?)));
        for (kind, path) in named {
            let is_unit = PLUGIN_FILES
                .iter()
                .any(|(own, _)| paths::below(root, &path) == Some(own));
            let is_bundle = matches!(paths::extension(&path), Some("mcpb" | "dxt"));
            if is_unit || is_bundle || !seen.insert(path.clone()) {
                continue;
            }
            match files.text(&path) {
                Ok(source) => parts.push(JsonFile::parse(kind, Home::plugin(root), source)),
                Err(ReadError::Missing | ReadError::NotAFile | ReadError::InSubmodule) => {}
                Err(error) => unread(&path, &error),
            }
        }
    }
    Ok(ConfigFiles { file, parts })
}

/// The JSON files of the plugin at `root` that can be read.
pub(crate) fn manifests(files: &dyn Files, root: &str) -> Vec<ConfigFiles> {
    let own = PLUGIN_FILES.iter().filter_map(|(path, kind)| {
        read(
            files,
            &paths::join(root, path),
            *kind,
            Home::plugin(root),
            &mut |_, _| {},
        )
        .ok()
    });
    if is_plugin(files, root) {
        own.collect()
    } else {
        Vec::new()
    }
}

/// The Markdown files at or below `path`.
pub(crate) fn markdown_below(files: &dyn Files, path: &str) -> Vec<String> {
    let found = match files.resolve(path) {
        Ok(found) if found.kind == EntryKind::Directory => files.walk(&found.path, &|_| true),
        Ok(_) => vec![(path.to_owned(), EntryKind::File)],
        Err(_) => Vec::new(),
    };
    found
        .into_iter()
        .map(|(path, _)| path)
        .filter(|path| path.ends_with(".md"))
        .collect()
}

/// The directories or files in which `home` keeps its `agents` or its `skills`.
fn places(files: &dyn Files, home: &Home, key: &str) -> Vec<String> {
    if !home.is_plugin {
        return vec![paths::join(&home.root, &format!(".claude/{key}"))];
    }
    let dirs = std::iter::once(&*home.root).chain(paths::ancestors(&home.root));
    let mut places = Vec::new();
    for listed in dirs.filter_map(|dir| Listed::by(files, dir)) {
        let named = listed
            .of_plugin(&home.root)
            .filter(|listing| listing.key == key);
        places.extend(named.map(|listing| listing.path.clone()));
    }
    // Listed skills add to the directory, and listed agents replace it.
    if key == "skills" || !Listed::by(files, &home.root).is_some_and(|listed| listed.replaces(key))
    {
        places.push(paths::join(&home.root, key));
    }
    places
}

/// `name` without the `plugin:` before it, unless that is another plugin's.
fn local_name<'a>(files: &dyn Files, home: &Home, name: &'a str) -> Option<&'a str> {
    let Some((plugin, rest)) = name.split_once(':') else {
        return Some(name);
    };
    (home.is_plugin && self::name(files, &home.root)? == plugin).then_some(rest)
}

/// The name in the manifest of the plugin at `root`, or else its directory's.
pub(crate) fn name(files: &dyn Files, root: &str) -> Option<String> {
    let tree = files
        .text(&paths::join(root, PLUGIN_FILE))
        .ok()
        .and_then(|source| json::parse(&source).ok());
    let name = tree
        .as_ref()
        .and_then(|tree| tree.text("name"))
        .unwrap_or(paths::name(root));
    (!name.is_empty()).then(|| name.to_owned())
}

/// Whether a build or an installer would make `path`, so that a repository need not hold it.
pub(crate) fn is_generated(path: &str) -> bool {
    let made = [
        "dist",
        "build",
        "out",
        "target",
        "node_modules",
        ".venv",
        "venv",
    ];
    paths::parent(path)
        .split('/')
        .any(|segment| made.contains(&segment))
}

/// The agent that a skill of `home` means by `name`.
pub(crate) fn agent_named(files: &dyn Files, home: &Home, name: &str) -> Option<Agent> {
    let name = local_name(files, home, name)?;
    places(files, home, "agents").into_iter().find_map(|scope| {
        let seat = Seat {
            dialect: Dialect::ClaudeAgent,
            scope,
            home: home.clone(),
        };
        let mut found = markdown_below(files, &seat.scope);
        found.sort_by_key(|path| paths::stem_and_extension(path).0 != name);
        let read = |path: &String| Some(Agent::parse(path, files.text(path).ok()?, seat.clone()));
        found
            .iter()
            .filter_map(read)
            .find(|agent| agent.name() == name)
    })
}

/// The directory of the skill that an agent of `home` means by `name`.
pub(crate) fn skill_named(files: &dyn Files, home: &Home, name: &str) -> Option<String> {
    let name = local_name(files, home, name)?;
    let mut dirs = Vec::new();
    for place in places(files, home, "skills")
        .iter()
        .filter_map(|place| files.resolve(place).ok())
    {
        dirs.extend(
            files
                .list(&place.path)
                .iter()
                .map(|entry| paths::join(&place.path, &entry.name)),
        );
        dirs.push(place.path);
    }
    dirs.sort_by_key(|dir| paths::name(dir) != name);
    dirs.into_iter().find(|dir| {
        files
            .text(&paths::join(dir, ENTRY_FILE))
            .is_ok_and(|entry| {
                paths::name(dir) == name
                    || effective_name(&Frontmatter::parse(&entry), dir).as_deref() == Some(name)
            })
    })
}

/// The document of a file in a plugin's `bin` or `workflows`, which is run and not parsed.
pub(crate) struct Program;
