//! Hooks: `{Event: [{matcher, hooks: [handler]}]}`, wherever that map stands.

use std::sync::Arc;

use crate::hosts::common::commands::Commands;
use crate::hosts::common::fields::canonical_without;
use crate::hosts::common::guards;
use crate::hosts::common::hooks::other_action;
use crate::model::grant::{Action, Command, Guard, Hook, Obstacle, Trigger};
use crate::model::unit::Location;
use crate::syntax::{Field, Node, Source, Span};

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

/// The handlers in a map of events.
pub(super) fn read(source: &Arc<Source>, events: &Node, commands: &Commands<'_>) -> Vec<Hook> {
    let effective = events.index();
    let mut hooks = Vec::new();
    for event in events.fields() {
        // The host keeps the last of two equal keys.
        let winner = effective.get(event.key.as_str()).copied();
        let hidden_by = winner.filter(|winner| winner.key_span != event.key_span);
        for group in event.value.items() {
            let guards::Matcher {
                targets,
                written: matcher,
            } = guards::Matcher::of(group);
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
            None => other_action(self.node).unwrap_or((Action::Unknown, self.node.span)),
        };
        Hook {
            can_approve: guard.is_some() || event == "PermissionRequest",
            event,
            twin: None,
            matcher: self.matcher.cloned(),
            targets: Arc::clone(self.targets),
            condition: self.node.text("if").map(str::to_owned),
            action,
            identity,
            location: self.at(span),
            guard,
            fails_closed: false,
            is_hidden: self.hidden_by.is_some(),
        }
    }

    fn at(&self, span: Span) -> Location {
        Location::Text(Arc::clone(self.source), span)
    }

    fn guard(&self, command: Option<&Command>, commands: &Commands<'_>) -> Guard {
        if let Some(winner) = self.hidden_by {
            return Guard::Stopped(Obstacle::DuplicateKey, self.at(winner.key_span));
        }
        guards::assess(
            commands.files,
            self.source,
            self.node,
            ("timeout", 1.0),
            command,
        )
    }
}
