//! The words for commands, hooks, modes, programs and sources. Each completes "it can …".

use super::risk::{AbilityKind, Risk};
use crate::model::grant::{
    Action, Command, Hook, Obstacle, PermissionMode, PluginSource, Program, ProgramRole, Trigger,
};
use crate::text::mask;
use crate::text::phrase::{code, short_list};

/// What is gained.
pub(super) struct Can {
    /// They complete "it can now …".
    pub(super) words: String,
    /// Whether it amounts to any command or every tool.
    pub(super) is_unrestricted: bool,
    pub(super) kind: AbilityKind,
    pub(super) risk: Risk,
    /// The patterns, commands, hosts, variables or paths, the gravest first. `*` is anything.
    pub(super) targets: Vec<String>,
}

impl Can {
    pub(super) fn new(
        words: String,
        kind: AbilityKind,
        risk: Risk,
        targets: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let targets = targets.into_iter();
        Self {
            words,
            is_unrestricted: false,
            kind,
            risk,
            targets: targets
                .map(|target| mask::passwords(target.as_ref()))
                .collect(),
        }
    }

    /// The same with a phrase such as "without asking" after it.
    pub(super) fn and(self, manner: &str) -> Self {
        Self {
            words: format!("{} {manner}", self.words),
            ..self
        }
    }

    pub(super) fn at(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }
}

/// A command in a code span, without its passwords.
pub(super) fn command(command: &Command) -> String {
    code(&mask::passwords(&command.shown))
}

/// `None` if the handler says nothing that is known.
pub(super) fn describe_action(action: &Action) -> Option<String> {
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
pub(super) fn occasions(hooks: &[&Hook]) -> String {
    let occasion = |hook: &&Hook| match &hook.matcher {
        Some(matcher) => format!("{} for {}", code(&hook.event), code(matcher)),
        None => code(&hook.event),
    };
    let mut occasions: Vec<_> = hooks.iter().map(occasion).collect();
    occasions.dedup();
    short_list(occasions, 3)
}

/// What a mode lets an agent do that the modes below it do not.
pub(super) fn mode(mode: PermissionMode) -> Can {
    let words = match mode {
        PermissionMode::Refuse => "use only what is approved in advance",
        PermissionMode::Ask => "ask for and use tools that its mode refused",
        PermissionMode::AcceptEdits => "edit files without asking",
        PermissionMode::Classify => "act without asking, wherever a classifier agrees",
        PermissionMode::TrustSandbox => {
            "run any command without asking, as far as its sandbox lets it"
        }
        PermissionMode::NeverAsk => "use every tool that it has without asking",
    };
    let (risk, target) = match mode {
        PermissionMode::NeverAsk | PermissionMode::TrustSandbox => (Risk::High, "*"),
        PermissionMode::AcceptEdits => (Risk::Medium, "Edit"),
        _ => (Risk::Medium, "*"),
    };
    Can {
        is_unrestricted: mode == PermissionMode::NeverAsk,
        ..Can::new(words.to_owned(), AbilityKind::Mode, risk, [target])
    }
}

/// Why a guard on `event` cannot stop a tool, as a clause.
pub(super) fn obstacle(obstacle: &Obstacle, event: &str) -> String {
    match obstacle {
        Obstacle::Background => "an `async` hook cannot stop a tool".to_owned(),
        Obstacle::NotExecutable(path) => {
            format!("{} is not executable, so the guard cannot run", code(path))
        }
        Obstacle::Missing(path) => format!("the guard runs {}, which is gone", code(path)),
        Obstacle::BrokenShebang(path) => format!(
            "the `#!` line of {} is not plain text that ends in LF, so the guard cannot start",
            code(path)
        ),
        Obstacle::MalformedTime => {
            "its time limit is not a number, so the host skips the guard".to_owned()
        }
        Obstacle::NoTime(seconds) => {
            format!(
                "a time limit of {} seconds stops the guard before it can answer",
                code(seconds)
            )
        }
        Obstacle::QuotedVariable(name) => {
            format!(
                "quotes keep the shell from expanding {}, so the guard is not found",
                code(name)
            )
        }
        Obstacle::DuplicateKey => format!("a second {event} key takes the place of the first"),
    }
}

/// With `{}` for the command. `None` for one that is told with its hook, its server or its source.
pub(super) fn unattended(trigger: &Trigger) -> Option<&'static str> {
    match trigger {
        Trigger::Expansion => Some("run {} whenever it is invoked"),
        Trigger::Setting(_) => Some("run {} by itself"),
        Trigger::Monitor => Some("run {} in the background"),
        _ => None,
    }
}

/// With `{}` for its name.
pub(super) fn program(program: &Program) -> &'static str {
    match program.role {
        ProgramRole::OnPath => "put {} on the shell's `PATH`",
        ProgramRole::Workflow => "run the workflow {}",
        ProgramRole::Extension => "run the code of {} whenever it starts",
    }
}

/// With `{}` for its name.
pub(super) const SERVER_BY_NAME: &str = "use the MCP server {}";

/// `is_floating` says that it matters that no commit is named.
pub(super) fn source(source: &PluginSource, is_floating: bool) -> String {
    let (name, origin) = (code(&source.plugin), code(&mask::passwords(&source.origin)));
    match &source.command {
        Some(command) => format!("run {} to install {name}", code(&mask::passwords(command))),
        None if is_floating => format!("install whatever {origin} holds at the time as {name}"),
        None => format!("install {name} from {origin}"),
    }
}
