use std::collections::BTreeSet;

use crate::checks::install::strays::PARTS;
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::hosts::Host;
use crate::hosts::claude_code::json_files::{HOOKS_FILE, MARKETPLACE_FILE, PLUGIN_FILE};
use crate::hosts::claude_code::plugins;
use crate::hosts::common::published::Marketplace;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::loadout;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, json};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/misplaced-file",
    Level::Warning,
    include_str!("misplaced_file.md"),
    Check::Run(check),
);

struct Misplaced {
    /// The file, or the folder that is out of place whole.
    path: String,
    /// What the host then does without.
    outcome: &'static str,
    home: String,
}

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    if !run.config.is_for(Host::ClaudeCode) {
        return;
    }
    let mut told = BTreeSet::new();
    for path in &run.facts.strays.suspects {
        let Ok(source) = run.head.text(path) else {
            continue;
        };
        let found = beside_the_manifest(run.head, path)
            .or_else(|| flat_skill(run.head, path, &source))
            .or_else(|| marketplace(run.head, path, &source));
        let Some(Misplaced {
            path,
            outcome,
            home,
        }) = found.filter(|it| told.insert(it.path.clone()))
        else {
            continue;
        };
        report
            .at(
                &source,
                source.line(1),
                format!(
                    "`claude-code` does not look at {}, so {outcome}.",
                    code(&path)
                ),
            )
            .subject(path)
            .help(format!("Move it to {}.", code(&home)))
            .data("belongs_at", home)
            .data("hosts", [Host::ClaudeCode.name()]);
    }
}

fn beside_the_manifest(files: &dyn Files, path: &str) -> Option<Misplaced> {
    let part =
        paths::upwards(path).find(|it| paths::name(paths::parent(it)) == ".claude-plugin")?;
    let (root, name) = (paths::parent(paths::parent(part)), paths::name(part));
    let inside = paths::below(root, part)?;
    // Scripts may lie anywhere, and a manifest may name any file of hooks or servers.
    let is_loadable =
        PARTS.contains(&name) && matches!(paths::extension(path), Some("md" | "json"));
    let is_named = || {
        [paths::join(root, PLUGIN_FILE)]
            .into_iter()
            .chain(paths::upwards(root).map(|dir| paths::join(dir, MARKETPLACE_FILE)))
            .any(|it| files.text(&it).is_ok_and(|it| it.text.contains(inside)))
    };
    let home = paths::join(
        root,
        if name == "hooks.json" {
            HOOKS_FILE
        } else {
            name
        },
    );
    let is_a_link_away = || files.resolve(&home).is_ok_and(|it| it.path == part);
    (is_loadable && plugins::is_at(files, root) && !is_named() && !is_a_link_away()).then(|| {
        Misplaced {
            path: part.to_owned(),
            outcome: "the plugin loads without it",
            home,
        }
    })
}

fn flat_skill(files: &dyn Files, path: &str, source: &Source) -> Option<Misplaced> {
    let (folder, stem) = (paths::parent(path), paths::stem_and_extension(path).0);
    let root = paths::parent(folder);
    if paths::name(folder) != "skills"
        || files.has(folder, ENTRY_FILE)
        || stem.eq_ignore_ascii_case("readme")
    {
        return None;
    }
    let is_searched = paths::name(root) == ".claude"
        || plugins::is_at(files, root) && !plugins::lists(files, root, paths::below(root, path)?);
    let home = paths::join(folder, &format!("{stem}/{ENTRY_FILE}"));
    let is_a_skill = Frontmatter::parse(source).get("description").is_some();
    (is_searched && is_a_skill && !files.exists(&home)).then(|| Misplaced {
        path: path.to_owned(),
        outcome: "this skill never loads",
        home,
    })
}

fn marketplace(files: &dyn Files, path: &str, source: &Source) -> Option<Misplaced> {
    let dir = paths::parent(path);
    if paths::name(path) != paths::name(MARKETPLACE_FILE) {
        return None;
    }
    let root = if matches!(
        paths::name(dir),
        ".claude" | "claude-plugin" | ".claude-plugins"
    ) {
        paths::parent(dir)
    } else {
        dir
    };
    let tree = json::parse(source).ok()?;
    // One that lists only remote plugins may be added by its address.
    let mut sources = tree
        .get("plugins")?
        .items()
        .iter()
        .filter_map(|it| it.get("source")?.as_str());
    let is_claudes = |source: &str| {
        let hosts = paths::normalise(root, source)
            .filter(|it| files.exists(it))
            .map(|it| loadout::plugin_hosts(files, &it));
        hosts.is_some_and(|hosts| hosts.is_empty() || hosts.contains(Host::ClaudeCode))
    };
    let is_stray = tree.get("owner").is_some()
        && !paths::name(root).starts_with('.')
        && !paths::upwards(root).any(|it| Marketplace::of(files, Host::ClaudeCode, it).is_some())
        && !paths::upwards(root)
            .flat_map(|it| Marketplace::all_in(files, it))
            .any(|it| it.file.source.path == path)
        && sources.any(is_claudes);
    is_stray.then(|| Misplaced {
        path: path.to_owned(),
        outcome: "nobody can add this repository as a marketplace",
        home: paths::join(root, MARKETPLACE_FILE),
    })
}
