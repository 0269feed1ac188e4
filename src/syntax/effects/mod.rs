//! What one file of code does outside itself, so far as its syntax shows: the hosts that it contacts, the variables
//! and files that it reads, the files that it writes and what it installs.
//!
//! A call counts when a table of its language lists it, and its arguments are then worked out from the constants of
//! the same file. What cannot be worked out is a [`HOLE`] in the text. The languages call on each other, since Python
//! starts shells and a shell starts Python. Whether an effect matters is for the rules to say.

mod code;
mod hosts;
mod log;
mod shell;
#[cfg(test)]
mod tests;
mod texts;

use std::sync::Arc;

use self::log::Log;
pub(crate) use self::texts::HOLE;
use super::script::{Language, Script};
use super::{Source, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// A host, in lower case and without its port.
    Contact,
    /// A variable of the environment that the file has not set itself.
    ReadVariable,
    /// All of the environment is turned into text, or sent. This has no object.
    ReadEnvironment,
    /// A path, with `~` for the home directory.
    Read,
    Write,
    /// The command or the library that hands out a stored credential.
    AskForCredential,
    /// A package, or the command if it names none.
    Install,
    /// The program that runs a command as another user.
    Elevate,
}

#[derive(Debug, Clone)]
pub(crate) struct Effect {
    pub(crate) action: Action,
    pub(crate) object: String,
    /// The first call that has it.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Effects {
    /// Each action with each of its objects comes once.
    pub(crate) found: Vec<Effect>,
    /// False if some of the text could not be parsed, or its values were too many to follow.
    pub(crate) is_complete: bool,
}

pub(crate) fn of_script(source: &Arc<Source>, language: Language) -> Effects {
    let log = Log::for_text(&source.text);
    match language {
        Language::Bash => shell::read(&log, &source.text, &[source.content()]),
        Language::Rust => log.miss(),
        _ => code::read(&log, &Script::in_language(Arc::clone(source), language)),
    }
    log.finish()
}

/// The `parts` of `text` are shell, and run one after another.
pub(crate) fn of_shell(text: &str, parts: &[Span]) -> Effects {
    let log = Log::for_text(text);
    shell::read(&log, text, parts);
    log.finish()
}

/// Reads code that another file holds in a string, as `python -c` is given it.
fn read_embedded(log: &Log, code: &str, language: Language, span: Span) {
    log.embedded(code, span, || match language {
        Language::Bash => shell::read(log, code, &[Span::new(0, code.len())]),
        _ => {
            let source = Arc::new(Source::new("", code));
            code::read(log, &Script::in_language(source, language));
        }
    });
}
