//! `import`, `export … from` and `require` in JavaScript and TypeScript.

use super::{Import, line_end, string_end};
use crate::syntax::{Source, Span};

pub(crate) const EXTENSIONS: &[&str] = &[
    "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "astro",
];

/// What Node.js, Bun or an editor supplies.
const BUILT_IN: &str = "assert async_hooks buffer bun child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm vscode wasi \
    worker_threads zlib";

pub(crate) fn is_built_in(package: &str) -> bool {
    BUILT_IN.split(' ').any(|known| known == package)
}

pub(crate) fn imports(source: &Source) -> Vec<Import> {
    let bytes = source.text.as_bytes();
    let is_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | 0x80..);
    let mut found = Vec::new();
    // The last two tokens, which tell a specifier from any other string.
    let mut before: [&[u8]; 2] = [b"", b""];
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        at = match bytes[at..] {
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'/', b'*', ..] => memchr::memmem::find(&bytes[at + 2..], b"*/")
                .map_or(bytes.len(), |end| at + end + 4),
            [quote @ (b'"' | b'\'' | b'`'), ..] => {
                let end = string_end(bytes, at + 1, &[quote], quote == b'`');
                let is_call = matches!(before, [b"require" | b"require.resolve" | b"import", b"("]);
                let is_import = is_call || matches!(before, [_, b"from" | b"import"]);
                if let Some(name) = source
                    .text
                    .get(at + 1..end)
                    .filter(|_| is_import && bytes.get(end) == Some(&quote))
                    .and_then(package)
                {
                    let optional = before[0] != b"require" && is_call;
                    found.push(Import {
                        name: name.to_owned(),
                        optional,
                        span: Span::new(at, end + 1),
                    });
                }
                (end + 1).min(bytes.len())
            }
            _ => {
                at + bytes[at..]
                    .iter()
                    .take_while(|byte| is_word(byte))
                    .count()
                    .max(1)
            }
        };
        if !matches!(
            bytes[start..at],
            [b' ' | b'\t' | b'\r' | b'\n'] | [b'/', b'/' | b'*', ..]
        ) {
            before = [before[1], &bytes[start..at]];
        }
    }
    found
}

/// `@scope/name` or `name` of a specifier. Paths, `node:` modules, `#imports` and `@/` aliases have none.
pub(crate) fn package(specifier: &str) -> Option<&str> {
    let segments = if specifier.starts_with('@') { 2 } else { 1 };
    let name = specifier
        .match_indices('/')
        .nth(segments - 1)
        .map_or(specifier, |(end, _)| &specifier[..end]);
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let parts = name.strip_prefix('@').unwrap_or(name).split('/');
    (parts.clone().count() == segments && parts.into_iter().all(is_name)).then_some(name)
}
