//! The commands of Claude Code's plugins, and edits to their words.

use rustc_hash::FxHashSet;

use crate::checks::{Context, Fix};
use crate::hosts::Host;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::lists;

pub(super) const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// A longer command gets no fix, since each of its words costs a look at all before it.
const LONGEST_MENDED: usize = 4096;

/// Each command that Claude Code runs for `unit` as part of a plugin, with the plugin's directory.
pub(super) fn of_plugin<'a>(unit: &'a Unit, context: &Context<'_>) -> Vec<(&'a Command, &'a str)> {
    let readings = unit
        .readings
        .iter()
        .filter(|it| it.host == Host::ClaudeCode.name());
    let commands = readings
        .filter_map(|it| it.grants())
        .flat_map(|it| it.all_commands());
    let mut seen = FxHashSet::default();
    commands
        .filter(|it| it.is_in_plugin() && context.run.config.is_for(Host::ClaudeCode))
        .filter(|it| seen.insert((&it.source.path, it.span)))
        .filter_map(|it| Some((it, it.variable(PLUGIN_ROOT)?)))
        .collect()
}

/// Whether a shell reads the command, and expands the host's variables.
pub(super) fn has_a_shell(command: &Command) -> bool {
    matches!(command.trigger, Trigger::Hook(_)) && !command.has_arguments
}

/// Whether a shell makes nothing special of `path`, and no file format has to escape it.
pub(super) fn is_plain(path: &str) -> bool {
    path.chars().all(is_plain_character)
}

pub(super) fn is_plain_character(c: char) -> bool {
    c.is_alphanumeric() || "._-/@+".contains(c)
}

/// Puts `path`, which may start with a variable, in the place of the word `old`. `None` if that takes a guess.
pub(super) fn with_word(mut fix: Fix, command: &Command, old: &str, path: &str) -> Option<Fix> {
    let source = &command.source;
    if !has_a_shell(command) && command.trigger != Trigger::Expansion {
        // The arguments lie outside the command's span.
        let (whole, text) = (format!("\"{old}\""), &source.text);
        let start = text.floor_char_boundary(command.span.start.saturating_sub(LONGEST_MENDED));
        let near = &text[start..text.floor_char_boundary(command.span.end + LONGEST_MENDED)];
        let mut places = near.match_indices(&whole).map(|(at, _)| start + at);
        let at = places.next().filter(|_| places.next().is_none())?;
        return Some(fix.and(Span::new(at + 1, at + 1 + old.len()), path));
    }
    let text = source.slice(command.span);
    let (quote, start) = match text.chars().next()? {
        _ if command.trigger == Trigger::Expansion => ("\"", 0),
        '"' => ("\\\"", 1),
        '\'' => ("\"", 1),
        _ => ("\"", 0),
    };
    let inner = text
        .get(start..text.len() - start)
        .filter(|it| it.len() <= LONGEST_MENDED)?;
    let ends_a_word = |c: char| c.is_whitespace() || ";&|()".contains(c);
    let edits = fix.edits.len();
    for (at, _) in inner.match_indices(old) {
        let (lead, rest) = (&inner[..at], &inner[at + old.len()..]);
        let span = Span::new(at, at + old.len()).shifted(command.span.start + start);
        let quotes = lead.matches('"').count();
        if lead.ends_with(quote) && rest.starts_with(quote) && quotes % 2 == 1 {
            fix = fix.and(span, path);
        } else if lead.chars().next_back().is_none_or(ends_a_word)
            && rest.chars().next().is_none_or(ends_a_word)
        {
            let starts_a_value = at == 0 && start == 0 && command.trigger != Trigger::Expansion;
            let is_quoted = quotes % 2 == 1 || lead.matches('\'').count() % 2 == 1;
            if is_quoted || starts_a_value && inner.contains('\'') {
                return None;
            }
            // A plain value of YAML cannot start with a quotation mark, so all of it goes in single ones.
            fix = match (starts_a_value, rest.is_empty()) {
                (false, _) => fix.and(span, format!("{quote}{path}{quote}")),
                (true, true) => fix.and(span, format!("'\"{path}\"'")),
                (true, false) => fix
                    .and(span, format!("'\"{path}\""))
                    .and(Span::point(command.span.end), "'"),
            };
        }
    }
    (fix.edits.len() > edits).then_some(fix)
}

/// Whether a command's paths may be those of another machine.
pub(super) fn is_remote(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "`'\"".contains(c));
    words.any(|word| {
        lists(
            "adb docker docker-compose kubectl podman scp ssh wsl",
            paths::name(word),
        )
    })
}
