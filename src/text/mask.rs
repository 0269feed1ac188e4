//! Keeps credentials out of messages, which are mailed and outlive the commit.
//!
//! A credential is known by its place ([`passwords`], [`without_credentials`], [`origin_and_path`]), or by its value
//! ([`token`], [`KnownSecrets`]). The formats of providers' secrets belong to the `content/` family, which finds
//! them and hands their places to [`starred`].

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;
use url::Url;

use super::address;

const HIDDEN: &str = "***";

/// The pattern is compiled only for a text that holds one of these.
const SIGNS: [&str; 7] = [
    "://", "passw", "token", "secret", "key", "bearer ", "basic ",
];

/// What introduces a password, the password, and what ends it. A value has nothing that a shell acts on, and
/// does not start like a path or an option, so that masking hides no command.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?:password|passwd|token|secret|api[-_]?key|access[-_]?key)";
    let lead = format!(r#"{name}=["']?|-{name}: ?|--[a-z-]*{name} ["']?|: ?(?:bearer|basic) "#);
    let value = r"[a-z0-9][a-z0-9_+=.%~-]{3,}";
    Regex::new(&format!(
        r#"(?i-u)(://[a-z0-9_.%-]*:){value}(@)|({lead}){value}([ "'`&)]|$)"#
    ))
    .expect("the pattern is a constant")
});

/// `text` with `***` for each password that a URL, an option, a variable or a header gives.
pub(crate) fn passwords(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if !SIGNS.iter().any(|sign| lower.contains(sign)) {
        return text.to_owned();
    }
    let around = |found: &Captures<'_>| {
        let kept: Vec<_> = found
            .iter()
            .skip(1)
            .flatten()
            .map(|part| part.as_str())
            .collect();
        kept.join(HIDDEN)
    };
    PASSWORD.replace_all(text, around).into_owned()
}

/// `address` as it is written, less its user and password. The user `git` is no secret, and stays.
pub(crate) fn without_credentials(address: &str) -> String {
    match address::credentials_of(address) {
        Some(user) if user != "git" => address.replacen(&format!("://{user}@"), "://", 1),
        _ => address.to_owned(),
    }
}

/// A URL without any part that can hold a credential, the query included. `None` if it names no server.
pub(crate) fn origin_and_path(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let origin = url.origin();
    let path = url.path().trim_end_matches('/');
    origin
        .is_tuple()
        .then(|| origin.ascii_serialization() + path)
}

/// A server's reply with `***` for the `token` that was sent, since a server or a proxy may echo it.
pub(crate) fn token(reply: &str, token: &str) -> String {
    reply.replace(token, HIDDEN)
}

/// `text` with `*` for each visible ASCII byte in `ranges`, so that offsets into it hold.
pub(crate) fn starred(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        for byte in bytes.get_mut(range).unwrap_or_default() {
            if byte.is_ascii_graphic() {
                *byte = b'*';
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The shortest piece of a known secret that is recognised with nothing around it.
const PIECE: usize = 8;

/// Secrets that are recognised by any piece and in any case, since a message may cut or fold what it quotes.
#[derive(Debug, Default)]
pub(crate) struct KnownSecrets {
    pieces: FxHashSet<[u8; PIECE]>,
}

impl KnownSecrets {
    pub(crate) fn add(&mut self, secret: &str) {
        self.pieces.extend(pieces(secret));
    }

    /// Where `text` holds a piece of one. The ranges may overlap.
    pub(crate) fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.pieces.is_empty() {
            return Vec::new();
        }
        pieces(text)
            .enumerate()
            .filter(|(_, piece)| self.pieces.contains(piece))
            .map(|(at, _)| at..at + PIECE)
            .collect()
    }
}

fn pieces(text: &str) -> impl Iterator<Item = [u8; PIECE]> {
    text.as_bytes()
        .array_windows()
        .map(|piece: &[u8; PIECE]| piece.map(|byte| byte.to_ascii_lowercase()))
}
