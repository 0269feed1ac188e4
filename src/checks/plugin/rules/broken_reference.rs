use std::sync::Arc;

use super::own_file;
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::claude_code::json_files::JsonFile;
use crate::hosts::claude_code::plugins;
use crate::hosts::claude_code::unattended::{self, Command, Script, Trigger};
use crate::model::change::Changes;
use crate::model::files::ReadError;
use crate::model::finding::Level;
use crate::model::unit::Unit;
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
    for command in unattended::declared(unit) {
        let outcome = match command.trigger {
            Trigger::Hook(event) => format!("the {} hook fails", code(event)),
            Trigger::McpServer(name) | Trigger::LanguageServer(name) => {
                format!("the server {} cannot start", code(name))
            }
            _ => "the command fails".to_owned(),
        };
        let mut scripts = command.scripts();
        scripts.sort_by(|a, b| a.path.cmp(&b.path));
        scripts.dedup_by(|a, b| a.path == b.path);
        let is_guarded = ["[ -", "test -", "if "]
            .iter()
            .any(|guard| command.line.contains(guard));
        for script in &scripts {
            let level = level_of(&command, script).filter(|_| !is_guarded);
            let (source, span) = (command.source, command.span);
            Reference {
                source,
                span,
                written: &script.written,
                target: &script.path,
                outcome: &outcome,
                level,
            }
            .check(context, report);
        }
    }
}

fn level_of(command: &Command<'_>, script: &Script) -> Option<Level> {
    let is_script = script.is_program
        || paths::extension(&script.path).is_some_and(|found| SCRIPT_EXTENSIONS.contains(&found));
    let is_plugins = command.home.as_ref()?.is_plugin;
    match is_script && !plugins::is_generated(&script.written) {
        true if is_plugins => Some(Level::Error),
        // A project's script may be one that git ignores.
        true if script.is_anchored
            || script
                .written
                .trim_start_matches("./")
                .starts_with(".claude/") =>
        {
            Some(Level::Warning)
        }
        _ => None,
    }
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
        let moved_to = lost.and_then(|change| new_place(change, self.target));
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

/// Where a file went, or a directory whose files all went to one other.
fn new_place(change: &dyn Changes, target: &str) -> Option<String> {
    if let Some(path) = change.renamed_to(target) {
        return Some(path.to_owned());
    }
    let held = change.base().walk(target, &|_| true);
    let mut places = held.iter().filter_map(|(path, _)| {
        change
            .renamed_to(path)?
            .strip_suffix(paths::below(target, path)?)?
            .strip_suffix('/')
    });
    let first = places.next()?;
    places.all(|place| place == first).then(|| first.to_owned())
}
