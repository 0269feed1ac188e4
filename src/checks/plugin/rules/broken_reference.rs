use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::own_file;
use crate::checks::{Check, Context, Lost, Reporter, Rule, references};
use crate::hosts::Host::{self, ClaudeCode};
use crate::hosts::claude_code::json_files::JsonFile;
use crate::hosts::claude_code::plugins;
use crate::model::files::ReadError;
use crate::model::finding::Level;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::{Kind, Unit};
use crate::syntax::shell::{FileRole, NamedFile};
use crate::syntax::{Node, Source, Span};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/broken-reference",
    Level::Error,
    include_str!("broken_reference.md"),
    Check::Unit(check),
);

const SCRIPT_EXTENSIONS: [&str; 14] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "ps1", "cmd", "bat",
];

/// A path that a unit writes.
struct WrittenPath<'a> {
    host: Host,
    source: &'a Arc<Source>,
    span: Span,
    written: &'a str,
    target: &'a str,
    /// What follows if it leads nowhere.
    outcome: &'a str,
    /// The level if the base lacks it too; `None` if it may then be no file of the repository.
    level: Option<Level>,
}

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    if let Some(file) = own_file(unit) {
        components(file, context, report);
    }
    if unit.id.kind != Kind::Instructions {
        references::report(unit, context, report);
    }
    let mut seen = FxHashSet::default();
    for reading in &unit.readings {
        let Some((host, grants)) = Host::named(reading.host).zip(reading.grants()) else {
            continue;
        };
        // The paths in an expansion are mentions in the text, which the skill's and the agent's rules judge.
        for command in grants
            .all_commands()
            .filter(|it| it.trigger != Trigger::Expansion)
        {
            if seen.insert((&command.source.path, command.span, &command.line)) {
                scripts(command, host, context, report);
            }
        }
    }
}

fn scripts(command: &Command, host: Host, context: &Context<'_>, report: &mut Reporter) {
    let outcome = match &command.trigger {
        Trigger::Hook(event) => format!("the {} hook fails", code(event)),
        Trigger::McpServer(name) | Trigger::LanguageServer(name) => {
            format!("the server {} cannot start", code(name))
        }
        _ => "the command fails".to_owned(),
    };
    let mut files: Vec<_> = command.files.iter().collect();
    files.sort_by_key(|file| (&file.path, file.role));
    files.dedup_by_key(|file| &file.path);
    for file in files {
        let reference = WrittenPath {
            host,
            source: &command.source,
            span: command.span,
            written: &file.written,
            target: &file.path,
            outcome: &outcome,
            level: level_of(command, host, file),
        };
        reference.check(context, report);
    }
}

fn level_of(command: &Command, host: Host, file: &NamedFile) -> Option<Level> {
    let has_a_scripts_extension =
        paths::extension(&file.written).is_some_and(|found| SCRIPT_EXTENSIONS.contains(&found));
    let is_script = file.role == FileRole::Program || has_a_scripts_extension;
    if !is_script || file.is_optional || plugins::is_generated(&file.written) {
        return None;
    }
    // Only Claude Code is known to install a plugin as the repository holds it, with no build between.
    if command.is_in_plugin() {
        return Some(if host == ClaudeCode {
            Level::Error
        } else {
            Level::Warning
        });
    }
    // A project's script may be one that git ignores.
    let is_certain = file.is_anchored || host.keeps(file.written.trim_start_matches("./"));
    is_certain.then_some(Level::Warning)
}

fn components(file: &JsonFile, context: &Context<'_>, report: &mut Reporter) {
    for plugin in file.plugins() {
        let Some(root) = &plugin.root else { continue };
        let mut check = |node: &Node, target: &str, outcome: &str| {
            let written = node.as_str().unwrap_or_default();
            // `plugin/invalid-path` has a path that starts with a variable or at the root of the disk.
            if written.starts_with(['$', '/']) {
                return false;
            }
            let level = Some(if plugins::is_generated(written) {
                Level::Warning
            } else {
                Level::Error
            });
            WrittenPath {
                host: ClaudeCode,
                source: &file.source,
                span: node.span,
                written,
                target,
                outcome,
                level,
            }
            .check(context, report)
        };
        let outcome = format!(
            "nobody can install {}",
            plugin.name().map_or_else(|| "the plugin".to_owned(), code)
        );
        if plugin
            .node
            .get("source")
            .is_some_and(|source| check(source, root, &outcome))
        {
            continue;
        }
        for (key, node) in plugin.paths() {
            if let Some(target) = plugin.locate(node) {
                check(
                    node,
                    &target,
                    &format!("`claude-code` cannot load these {}", code(key)),
                );
            }
        }
    }
}

impl WrittenPath<'_> {
    /// Reports it if it leads nowhere, and says whether it does.
    fn check(&self, context: &Context<'_>, report: &mut Reporter) -> bool {
        if !matches!(
            context.files.resolve(self.target),
            Err(ReadError::Missing | ReadError::LinkLoop)
        ) {
            return false;
        }
        let lost = context
            .before
            .map(|before| before.change)
            .filter(|change| change.base().exists(self.target));
        let if_lost = if self.host.is_tested() {
            Level::Error
        } else {
            Level::Warning
        };
        let Some(level) = lost.map(|_| if_lost).or(self.level) else {
            return true;
        };
        let (named, outcome) = (code(self.written), self.outcome);
        let moved_to = lost.and_then(|change| change.moved_to(self.target));
        let message = match (&moved_to, lost) {
            (Some(path), _) => {
                format!("This change moves {named} to {}, so {outcome}.", code(path))
            }
            (_, Some(_)) => format!("This change deletes {named}, so {outcome}."),
            _ => format!("{named} does not exist, so {outcome}."),
        };
        report
            .at(self.source, self.span, message)
            .level(level)
            .subject(self.written)
            .loses(self.host, Lost::Part)
            .help("Correct the path, or add what it names.")
            .data("reference", self.written)
            .data("target", self.target)
            .fix(moved_to.and_then(|path| {
                references::respelt(self.source, self.span, self.written, self.target, &path)
            }));
        true
    }
}
