//! Why a call to GitHub failed, and what may be done next.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use crate::system::net::{self, ErrorKind, Reply};
use crate::text::{mask, phrase};

/// What GitHub asks for when it limits a client and names no time.
const UNSTATED_PAUSE: Duration = Duration::from_secs(60);
const MESSAGE_CHARS: usize = 300;

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum ApiError {
    #[error("GitHub answered {status}{message}")]
    Status { status: u16, message: ServerMessage },
    #[error("GitHub's rate limit is reached, and lifts in {}", phrase::count(.0.as_secs() as usize, "second"))]
    RateLimit(Duration),
    #[error(transparent)]
    Network(#[from] net::Error),
    #[error("GitHub's answer cannot be read: {0}")]
    Unreadable(String),
}

/// The server's own words, which may be none.
#[derive(Debug, Clone)]
pub(crate) struct ServerMessage(String);

impl std::fmt::Display for ServerMessage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.0.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", self.0)
        }
    }
}

impl ApiError {
    /// The error in a reply that is not a success. A proxy may echo the request, so `token` is struck out.
    pub(super) fn of_reply(reply: &Reply, token: Option<&str>) -> Self {
        let mut message = message(&reply.body);
        if let Some(token) = token {
            message = mask::token(&message, token);
        }
        match rate_limit(reply, &message) {
            Some(pause) => Self::RateLimit(pause),
            None => Self::Status {
                status: reply.status,
                message: ServerMessage(message.chars().take(MESSAGE_CHARS).collect()),
            },
        }
    }

    pub(crate) fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    /// Whether the token may not do this. GitHub answers 404 for what a token may not even see.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self.status(), Some(401 | 403 | 404))
    }

    /// Whether the same call may succeed later.
    pub(crate) fn is_transient(&self) -> bool {
        match self {
            Self::Status { status, .. } => *status >= 500,
            Self::RateLimit(_) | Self::Unreadable(_) => true,
            Self::Network(error) => error.is_transient(),
        }
    }

    /// Whether GitHub may have carried out the call all the same.
    pub(super) fn may_have_landed(&self) -> bool {
        match self {
            Self::RateLimit(_) => false,
            Self::Network(error) => matches!(error.kind, ErrorKind::TimedOut | ErrorKind::Broken),
            Self::Status { .. } | Self::Unreadable(_) => self.is_transient(),
        }
    }

    /// Whether GitHub may still be working on the call.
    pub(super) fn is_stall(&self) -> bool {
        matches!(self, Self::Network(error) if error.kind == ErrorKind::TimedOut)
    }

    pub(super) fn says(&self, words: &str) -> bool {
        matches!(self, Self::Status { message, .. } if message.0.to_lowercase().contains(words))
    }
}

/// `message` and the `errors`, which are strings or objects.
fn message(body: &[u8]) -> String {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let errors = json["errors"].as_array().into_iter().flatten();
    let parts = std::iter::once(&json)
        .chain(errors)
        .filter_map(|part| part.as_str().or(part["message"].as_str()));
    parts
        .collect::<Vec<_>>()
        .join(": ")
        .trim_end_matches('.')
        .to_owned()
}

fn rate_limit(reply: &Reply, message: &str) -> Option<Duration> {
    if !matches!(reply.status, 403 | 429) {
        return None;
    }
    let until_reset = || {
        reply
            .header("x-ratelimit-remaining")
            .filter(|&left| left == "0")?;
        let reset = Duration::from_secs(reply.header("x-ratelimit-reset")?.parse().ok()?);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        Some(reset.saturating_sub(now).max(Duration::from_secs(1)))
    };
    let limited = reply.status == 429 || message.to_lowercase().contains("rate limit");
    reply
        .retry_after()
        .or_else(until_reset)
        .or(limited.then_some(UNSTATED_PAUSE))
}
