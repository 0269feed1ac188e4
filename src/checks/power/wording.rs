//! The words for commands, hooks, servers and modes. Each completes "it can …".

use super::gain::Can;
use crate::model::grant::{Action, Command, Hook, Mode, Server, ServerKind};
use crate::text::mask;
use crate::text::phrase::{code, short_list};

/// A command in a code span, without its passwords.
pub(in crate::checks::power) fn command(command: &Command) -> String {
    code(&mask::passwords(&command.shown))
}

/// `None` if the handler says nothing that is known.
pub(in crate::checks::power) fn describe_action(action: &Action) -> Option<String> {
    Some(match action {
        Action::Run(run) => format!("run {}", command(run)),
        Action::Post(host) => format!("send the session's data to {}", code(host)),
        Action::CallTool(tool) => format!("call the MCP tool {}", code(tool)),
        Action::StartAgent => "start an agent".to_owned(),
        Action::AskModel => "have a model decide".to_owned(),
        Action::Unknown => return None,
    })
}

/// When `hooks` fire, to follow "on".
pub(in crate::checks::power) fn occasions(hooks: &[&Hook]) -> String {
    let occasion = |hook: &&Hook| match &hook.matcher {
        Some(matcher) => format!("{} for {}", code(&hook.event), code(matcher)),
        None => code(&hook.event),
    };
    let mut occasions: Vec<_> = hooks.iter().map(occasion).collect();
    occasions.dedup();
    short_list(occasions, 3)
}

pub(in crate::checks::power) fn launch(server: &Server, launch: &Command) -> String {
    let noun = if server.kind == ServerKind::Language {
        "language server"
    } else {
        "MCP server"
    };
    format!("run {} as its {noun}", command(launch))
}

/// What a mode lets an agent do that the modes below it do not.
pub(in crate::checks::power) fn mode(mode: Mode) -> Can {
    let words = match mode {
        Mode::Refuse => "use only what is approved in advance",
        Mode::Ask => "ask for and use tools that its mode refused",
        Mode::AcceptEdits => "edit files without asking",
        Mode::Classify => "act without asking, wherever a classifier agrees",
        Mode::NeverAsk => "use every tool that it has without asking",
    };
    Can {
        words: words.to_owned(),
        is_unrestricted: mode == Mode::NeverAsk,
    }
}
