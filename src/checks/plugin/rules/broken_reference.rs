use std::sync::Arc;

use super::own_file;
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::hosts::claude_code::plugins;
use crate::model::files::ReadError;
use crate::model::finding::Level;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::Unit;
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
struct Reference<'a> {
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
    // The paths in an expansion are mentions in the text, which the skill's and the agent's rules judge.
    for command in unit
        .commands()
        .filter(|command| command.trigger != Trigger::Expansion)
    {
        scripts(command, context, report);
    }
}

fn scripts(command: &Command, context: &Context<'_>, report: &mut Reporter) {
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
        let reference = Reference {
            source: &command.source,
            span: command.span,
            written: &file.written,
            target: &file.path,
            outcome: &outcome,
            level: level_of(command, file),
        };
        reference.check(context, report);
    }
}

fn level_of(command: &Command, file: &NamedFile) -> Option<Level> {
    let has_a_scripts_extension =
        paths::extension(&file.written).is_some_and(|found| SCRIPT_EXTENSIONS.contains(&found));
    let is_script = file.role == FileRole::Program || has_a_scripts_extension;
    if !is_script || file.is_optional || plugins::is_generated(&file.written) {
        return None;
    }
    if command.is_in_plugin() {
        return Some(Level::Error);
    }
    // A project's script may be one that git ignores.
    let is_certain = file.is_anchored
        || file
            .written
            .trim_start_matches("./")
            .starts_with(".claude/");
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
            Reference {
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

impl Reference<'_> {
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
        let Some(level) = lost.map(|_| Level::Error).or(self.level) else {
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
            .loses(ClaudeCode, Lost::Part)
            .help("Correct the path, or add what it names.")
            .data("reference", self.written)
            .data("target", self.target)
            .fix(moved_to.and_then(|path| self.respelt(&path)));
        true
    }

    fn respelt(&self, moved_to: &str) -> Option<Fix> {
        let written = self.written.trim_start_matches("./").trim_end_matches('/');
        let origin = self
            .target
            .strip_suffix(written)
            .filter(|_| !written.is_empty())?;
        let is_plain = |path: &&str| {
            path.chars()
                .all(|c| c.is_alphanumeric() || "./-_".contains(c))
        };
        let right = moved_to.strip_prefix(origin).filter(is_plain)?;
        let text = self.source.slice(self.span);
        let at = text
            .find(written)
            .filter(|_| text.matches(written).count() == 1)?;
        let span = Span::new(at, at + written.len()).shifted(self.span.start);
        Some(Fix::safe(format!("Write {}", code(right)), span, right))
    }
}
