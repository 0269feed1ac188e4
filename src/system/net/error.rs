//! Why a request got no usable reply.

use url::Url;

use crate::text::address;

/// A failed request. It names the server by host and port alone, since the rest of a URL can hold a secret.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    pub(crate) kind: ErrorKind,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The request cannot be made, or the reply cannot be used, as it stands.
    Invalid,
    /// No connection was made, so the server saw nothing.
    Unreachable,
    /// The server may have acted on the request.
    TimedOut,
    /// The connection ended early. The server may have acted on the request.
    Broken,
    TooLarge,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub(super) fn of_transport(error: reqwest::Error, url: &Url) -> Self {
        let server = server(url);
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
            error.source()
        });
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        if error.is_connect() && cause.contains("certificate") {
            let remedy =
                "to trust a private CA, name its PEM file in SSL_CERT_FILE or NODE_EXTRA_CA_CERTS";
            Self::new(
                ErrorKind::Unreachable,
                format!("cannot trust {server} ({cause}); {remedy}"),
            )
        } else if error.is_connect() {
            Self::new(
                ErrorKind::Unreachable,
                format!("cannot connect to {server}: {cause}"),
            )
        } else if error.is_timeout() {
            Self::timed_out(url)
        } else if error.is_builder() {
            Self::new(
                ErrorKind::Invalid,
                format!("cannot make a request to {server}: {cause}"),
            )
        } else {
            Self::new(
                ErrorKind::Broken,
                format!("the connection to {server} broke: {cause}"),
            )
        }
    }

    pub(super) fn timed_out(url: &Url) -> Self {
        Self::new(
            ErrorKind::TimedOut,
            format!("{} did not answer in time", server(url)),
        )
    }

    /// Whether another try may get through.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::Unreachable | ErrorKind::TimedOut | ErrorKind::Broken
        )
    }
}

pub(super) fn server(url: &Url) -> String {
    address::host_and_port(url).unwrap_or_else(|| "the server".to_owned())
}
