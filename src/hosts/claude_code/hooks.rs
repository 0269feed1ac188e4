//! Hooks: `{Event: [{matcher, hooks: [handler]}]}`, wherever that map stands.

use std::sync::Arc;

use crate::hosts::common::commands::Commands;
use crate::hosts::common::fields::canonical_without;
use crate::model::files::Files;
use crate::model::grant::{Action, Command, Guard, Hook, Obstacle, Trigger};
use crate::model::unit::Location;
use crate::syntax::shell::FileRole;
use crate::syntax::{Field, Node, ReadError, Source, Span, Value};
use crate::text::address::host_of;
use crate::text::paths;

/// Those of the release that was tested. Later ones add to them.
pub(crate) const EVENTS: &[&str] = &[
    "SessionStart",
    "Setup",
    "InstructionsLoaded",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "MessageDisplay",
    "PreToolUse",
    "PermissionRequest",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "TaskCreated",
    "TaskCompleted",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "ConfigChange",
    "CwdChanged",
    "DirectoryAdded",
    "FileChanged",
    "WorktreeCreate",
    "WorktreeRemove",
    "PreCompact",
    "PostCompact",
    "SessionEnd",
    "Elicitation",
    "ElicitationResult",
    "Interrupt",
    "PreModelSwitch",
    "PostModelSwitch",
    "PreSkillShellCommand",
];

/// The event whose hooks stand before every use of a tool, and its key in a file.
const GUARD_EVENT: &str = "PreToolUse";
pub(super) const GUARDS_KEY: &str = "hooks.PreToolUse";

/// The keys of a handler that leave alone what it does.
const INCIDENTAL: [&str; 9] = [
    "command",
    "args",
    "if",
    "timeout",
    "statusMessage",
    "async",
    "once",
    "rewakeMessage",
    "rewakeSummary",
];

/// The time limits, in seconds, within which a guard can answer. A hook that runs out of time lets the tool go
/// ahead. Below the first an interpreter barely starts, and past the last a JavaScript timer fires at once.
const SANE_TIMEOUT: std::ops::RangeInclusive<f64> = 0.5..=2_147_483.0;

/// The handlers in a map of events.
pub(super) fn read(source: &Arc<Source>, events: &Node, commands: &Commands<'_>) -> Vec<Hook> {
    let effective = events.index();
    let mut hooks = Vec::new();
    for event in events.fields() {
        // The host keeps the last of two equal keys.
        let winner = effective.get(event.key.as_str()).copied();
        let hidden_by = winner.filter(|winner| winner.key_span != event.key_span);
        for group in event.value.items() {
            let matcher = group
                .text("matcher")
                .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"));
            let (targets, matcher) = (targets(matcher).into(), matcher.map(Arc::from));
            for node in group.get("hooks").map_or(&[][..], Node::items) {
                if node.is_map() {
                    hooks.push(
                        Handler {
                            source,
                            event,
                            matcher: matcher.as_ref(),
                            targets: &targets,
                            node,
                            hidden_by,
                        }
                        .read(commands),
                    );
                }
            }
        }
    }
    hooks
}

/// A matcher of plain names is a list, and any other is a regular expression.
fn targets(matcher: Option<&str>) -> Vec<Option<String>> {
    let Some(matcher) = matcher else {
        return vec![None];
    };
    if !matcher
        .chars()
        .all(|c| c.is_alphanumeric() || "_-|, ".contains(c))
    {
        return vec![Some(matcher.to_owned())];
    }
    matcher
        .split(['|', ','])
        .map(|name| Some(name.trim().to_owned()))
        .collect()
}

struct Handler<'a> {
    source: &'a Arc<Source>,
    event: &'a Field,
    matcher: Option<&'a Arc<str>>,
    targets: &'a Arc<[Option<String>]>,
    node: &'a Node,
    /// The later key that takes the place of its event's.
    hidden_by: Option<&'a Field>,
}

impl Handler<'_> {
    fn read(&self, commands: &Commands<'_>) -> Hook {
        let event = self.event.key.to_string();
        let command = commands.of_node(Trigger::Hook(event.clone()), self.source, self.node);
        let mut identity = canonical_without(self.node, &INCIDENTAL);
        identity.extend(command.as_ref().map(|command| command.identity.as_str()));
        let guard = (event == GUARD_EVENT).then(|| self.guard(command.as_ref(), commands));
        let (action, span) = match command {
            Some(command) => {
                let span = command.span;
                (Action::Run(command), span)
            }
            None => self
                .other_action()
                .unwrap_or((Action::Unknown, self.node.span)),
        };
        Hook {
            can_approve: guard.is_some() || event == "PermissionRequest",
            event,
            matcher: self.matcher.cloned(),
            targets: Arc::clone(self.targets),
            condition: self.node.text("if").map(str::to_owned),
            action,
            identity,
            location: self.at(span),
            guard,
            is_hidden: self.hidden_by.is_some(),
        }
    }

    fn at(&self, span: Span) -> Location {
        Location::Text(Arc::clone(self.source), span)
    }

    fn other_action(&self) -> Option<(Action, Span)> {
        let field = ["url", "tool", "prompt"]
            .iter()
            .find_map(|key| self.node.field(key))?;
        let text = field.value.as_text()?;
        let action = match field.key.as_str() {
            "url" => Action::Post(host_of(text).to_owned()),
            "tool" => Action::CallTool(text.to_owned()),
            _ if self.node.text("type") == Some("agent") => Action::StartAgent,
            _ => Action::AskModel,
        };
        Some((action, field.key_span))
    }

    fn guard(&self, command: Option<&Command>, commands: &Commands<'_>) -> Guard {
        if let Some(winner) = self.hidden_by {
            return Guard::Stopped(Obstacle::DuplicateKey, self.at(winner.key_span));
        }
        if let Some(field) = self.node.field("async")
            && field.value.as_text() == Some("true")
        {
            return Guard::Stopped(Obstacle::Background, self.at(field.span()));
        }
        if let Some(field) = self.node.field("timeout") {
            let Value::Number(written) = &field.value.value else {
                return Guard::Stopped(Obstacle::MalformedTime, self.at(field.span()));
            };
            if written
                .parse()
                .is_ok_and(|seconds: f64| !SANE_TIMEOUT.contains(&seconds))
            {
                return Guard::Stopped(
                    Obstacle::NoTime(written.to_string()),
                    self.at(field.span()),
                );
            }
        }
        match command.and_then(|command| Some((self.obstacle(command, commands)?, command))) {
            Some((obstacle, command)) => Guard::Stopped(obstacle, command.location()),
            None => Guard::Working,
        }
    }

    /// Why the shell cannot start a file that the command runs. A missing file is a broken reference.
    fn obstacle(&self, command: &Command, commands: &Commands<'_>) -> Option<Obstacle> {
        // With `args` there is no shell, and the host replaces its variables itself.
        let has_a_shell = self.node.get("args").is_none();
        for file in command
            .files
            .iter()
            .filter(|file| file.role != FileRole::Argument)
        {
            if let Some(variable) = file.quoted_variable.as_ref().filter(|_| has_a_shell) {
                return Some(Obstacle::QuotedVariable(variable.clone()));
            }
            if file.role == FileRole::Program
                && let Some(obstacle) = why_it_cannot_start(commands.files, &file.path)
            {
                return Some(obstacle);
            }
        }
        None
    }
}

/// Why the system does not run the file at `path` as a program.
fn why_it_cannot_start(files: &dyn Files, path: &str) -> Option<Obstacle> {
    // Windows runs these by their extension, and has no executable bit.
    if matches!(paths::extension(path), Some("bat" | "exe" | "ps1")) {
        return None;
    }
    match files.file_at(path) {
        Err(ReadError::NotAFile) => Some(Obstacle::NotExecutable(path.to_owned())),
        Ok(real) if !files.is_executable(&real) => Some(Obstacle::NotExecutable(real)),
        Ok(real)
            if files
                .text(&real)
                .is_ok_and(|script| script.has_a_broken_shebang()) =>
        {
            Some(Obstacle::BrokenShebang(real))
        }
        _ => None,
    }
}
