//! `import`, `export … from` and `require` in JavaScript and TypeScript.

use super::Import;
use crate::syntax::Source;
use crate::syntax::script::lexer::{self, Role};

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
    let specifiers = lexer::javascript(source)
        .into_iter()
        .filter(|it| it.role != Role::Other);
    let packages = specifiers.filter_map(|specifier| {
        Some(Import {
            name: package(specifier.text)?.to_owned(),
            optional: specifier.role == Role::LateImport,
            span: specifier.span,
        })
    });
    packages.collect()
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
