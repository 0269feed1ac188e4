//! What a fault costs a host, as a value. A format rule states it beside its message, and `inventory` reads it.

use crate::hosts::Host;
use crate::syntax::Span;

/// How much of a unit a host does without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lost {
    /// All of it, so that it grants nothing. With a plugin's manifest, the whole plugin goes.
    Unit,
    /// Some of it. A unit that may or may not load counts here too, so that its grants stay in sight.
    Part,
}

/// What one host does without.
#[derive(Debug, Clone)]
pub(crate) struct Loss {
    pub(crate) host: Host,
    pub(crate) lost: Lost,
    /// Whole sentences that name no other host.
    pub(crate) cause: String,
    /// The text, in the diagnostic's file, whose hooks and servers the host skips.
    pub(crate) skipped: Option<Span>,
    /// The directory of a plugin that a marketplace lists, and that is lost whole.
    pub(crate) plugin: Option<String>,
}

impl Loss {
    pub(crate) fn new(host: Host, lost: Lost, cause: String) -> Self {
        Self {
            host,
            lost,
            cause,
            skipped: None,
            plugin: None,
        }
    }
}
