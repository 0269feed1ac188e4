//! The commands that a host runs for a unit without asking anyone, and the scripts that they name.

use std::sync::Arc;

use super::expansion;
use super::sections::{self, Section};
use crate::hosts::agent::{Dialect, Home};
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Node, Source, Span};
use crate::text::paths;
use crate::text::phrase::shell_word;

/// The settings whose value is a command, or a map with one.
pub(crate) const SETTING_KEYS: [&str; 8] = [
    "statusLine",
    "subagentStatusLine",
    "fileSuggestion",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
];

/// What makes a host run a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger<'a> {
    /// With its event.
    Hook(&'a str),
    /// With the server's name.
    McpServer(&'a str),
    HeadersHelper(&'a str),
    LanguageServer(&'a str),
    Monitor,
    /// `` !`command` `` in the body.
    Expansion,
    /// With its key.
    Setting(&'a str),
    /// A marketplace entry whose source is a command.
    Install,
}

#[derive(Debug, Clone)]
pub(crate) struct Command<'a> {
    pub(crate) trigger: Trigger<'a>,
    pub(crate) source: &'a Arc<Source>,
    /// The command as the file writes it, without `args`.
    pub(crate) span: Span,
    /// The decoded command with its `args`, as one line of shell.
    pub(crate) line: String,
    pub(crate) home: Option<Home>,
}

/// Every command that `unit` runs unattended.
pub(crate) fn commands(unit: &Unit) -> Vec<Command<'_>> {
    let mut found = declared(unit);
    found.extend(expansions(unit));
    found
}

/// Those in the body of a skill or a command.
pub(crate) fn expansions(unit: &Unit) -> Vec<Command<'_>> {
    let (source, body) = match (unit.skill(), unit.agent()) {
        (Some(skill), _) if !skill.placement.is_sub_document => {
            (&skill.entry, skill.frontmatter.body)
        }
        (_, Some(agent)) if agent.seat.dialect == Dialect::Command => {
            (&agent.entry, agent.frontmatter.body)
        }
        _ => return Vec::new(),
    };
    let command = |span| {
        let line = source.slice(span).replace("\r\n", "\n");
        Command {
            trigger: Trigger::Expansion,
            source,
            span,
            line,
            home: None,
        }
    };
    expansion::find(source, body)
        .into_iter()
        .map(command)
        .collect()
}

/// Those in its JSON or its frontmatter.
pub(crate) fn declared(unit: &Unit) -> Vec<Command<'_>> {
    let mut found: Vec<_> = sections::of(unit).iter().flat_map(in_section).collect();
    let Some(manifest) = unit.config() else {
        return found;
    };
    let file = &manifest.file;
    if let Some(settings) = manifest.tree_of(Kind::Settings) {
        let set = SETTING_KEYS
            .into_iter()
            .filter_map(|key| Some((Trigger::Setting(key), settings.get(key)?)));
        found.extend(
            set.filter_map(|(trigger, node)| read(trigger, &file.source, node, Some(&file.home))),
        );
    }
    let origins = file
        .plugins()
        .into_iter()
        .filter_map(|plugin| plugin.node.get("source"));
    let built = origins.filter(|origin| origin.text("source") == Some("command"));
    found.extend(built.filter_map(|origin| read(Trigger::Install, &file.source, origin, None)));
    found
}

pub(crate) fn in_section<'a>(section: &Section<'a>) -> Vec<Command<'a>> {
    let mut holders: Vec<_> = section
        .hooks()
        .iter()
        .map(|hook| (Trigger::Hook(hook.event), hook.handler))
        .collect();
    for server in section.servers() {
        let trigger = if section.kind == Kind::Mcp {
            Trigger::McpServer
        } else {
            Trigger::LanguageServer
        };
        holders.push((trigger(&server.key), &server.value));
        holders.extend(
            server
                .value
                .get("headersHelper")
                .map(|node| (Trigger::HeadersHelper(&server.key), node)),
        );
    }
    holders.extend((section.kind == Kind::Monitors).then_some((Trigger::Monitor, section.node)));
    let home = section.home.as_ref();
    holders
        .into_iter()
        .filter_map(|(trigger, holder)| read(trigger, section.source, holder, home))
        .collect()
}

fn read<'a>(
    trigger: Trigger<'a>,
    source: &'a Arc<Source>,
    holder: &Node,
    home: Option<&Home>,
) -> Option<Command<'a>> {
    let (span, line) = command_line(holder)?;
    Some(Command {
        trigger,
        source,
        span,
        line,
        home: home.cloned(),
    })
}

/// The `command` and `args` of a map, or the text of a string.
pub(crate) fn command_line(holder: &Node) -> Option<(Span, String)> {
    let command = holder.get("command").unwrap_or(holder);
    let mut line = command.as_str()?.trim().to_owned();
    for argument in holder
        .get("args")
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(Node::as_text)
    {
        line.push(' ');
        line.push_str(&shell_word(argument));
    }
    Some((command.span, line))
}

/// A word of a command that may be a file of the repository.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Script {
    /// From the plugin's or the project's root, as it is written.
    pub(crate) written: String,
    /// From the repository's root.
    pub(crate) path: String,
    /// Whether a variable ties it to that root. A bare path depends on the working directory.
    pub(crate) is_anchored: bool,
    /// Whether it is the command's first word.
    pub(crate) is_program: bool,
}

impl Command<'_> {
    pub(crate) fn scripts(&self) -> Vec<Script> {
        let Some(home) = &self.home else {
            return Vec::new();
        };
        let variable = if home.is_plugin {
            "CLAUDE_PLUGIN_ROOT"
        } else {
            "CLAUDE_PROJECT_DIR"
        };
        let anchors = [format!("${{{variable}}}/"), format!("${variable}/")];
        let script = |(index, word): (usize, String)| {
            let anchored = anchors.iter().find_map(|anchor| word.strip_prefix(anchor));
            let written = anchored.or((!home.is_plugin && word.contains('/')).then_some(&*word))?;
            if written.starts_with(['/', '~', '-'])
                || written.contains(['$', '*', '?', '{', '`', '\\', ':'])
            {
                return None;
            }
            let path = paths::normalise(&home.root, written)?;
            Some(Script {
                written: written.to_owned(),
                path,
                is_anchored: anchored.is_some(),
                is_program: index == 0,
            })
        };
        words(&self.line)
            .into_iter()
            .enumerate()
            .filter_map(script)
            .collect()
    }
}

/// The words of a line of shell without their quotes, but for the files that it writes to.
pub(crate) fn words(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quote, mut is_output) = (None, false);
    let mut rest = line.chars().chain(['\n']).peekable();
    while let Some(c) = rest.next() {
        match quote {
            // Any other backslash may be a separator of Windows.
            None if c == '\\' && rest.peek() == Some(&' ') => word.extend(rest.next()),
            Some(open) if c == open => quote = None,
            Some(_) => word.push(c),
            None if c == '"' || c == '\'' => quote = Some(c),
            None if c.is_whitespace() || ";|&()<>".contains(c) => {
                if !word.is_empty() {
                    let done = std::mem::take(&mut word);
                    words.extend((!std::mem::take(&mut is_output)).then_some(done));
                }
                is_output |= c == '>';
            }
            None => word.push(c),
        }
    }
    // `sh -c "…"` holds a command of its own.
    if let Some(at) = words
        .windows(2)
        .position(|pair| pair[0] == "-c" && pair[1].contains(' '))
    {
        let inner = words.remove(at + 1);
        words.extend(
            inner
                .split([' ', ';'])
                .map(|word| word.replace(['"', '\''], "")),
        );
    }
    words
}
