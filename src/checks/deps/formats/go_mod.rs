//! `go.mod`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dialect, Format, Manifest, Origin, Requirement, Role, shape, version};
use crate::syntax::{Source, Span};

struct Directive<'a> {
    verb: &'a str,
    words: Vec<&'a str>,
    indirect: bool,
    span: Span,
}

pub(crate) fn parse(source: &Arc<Source>) -> Manifest {
    let mut manifest = Manifest::new(source, Format::GoMod);
    let directives = directives(source);
    let mut replacements = FxHashMap::default();
    for Directive { words, span, .. } in directives
        .iter()
        .filter(|directive| directive.verb == "replace")
    {
        let (old, version, new) = match words[..] {
            [old, "=>", ref new @ ..] => (old, None, new),
            [old, version, "=>", ref new @ ..] => (old, Some(version), new),
            _ => {
                manifest.skip(*span, "a `replace` has no `=>`");
                continue;
            }
        };
        replacements.insert((old, version), (new, *span));
    }
    for Directive {
        verb,
        words,
        indirect,
        span,
    } in &directives
    {
        match (*verb, &words[..]) {
            ("module", [name]) => manifest.name = Some((*name).to_owned()),
            ("require", &[module, version]) if version.starts_with('v') => {
                let required = |name, version: &str, span| {
                    Requirement::new(name, version.trim_start_matches('v'), Dialect::Go, span)
                };
                let replacement = replacements
                    .get(&(module, Some(version)))
                    .or(replacements.get(&(module, None)));
                let found = match replacement {
                    Some(&(&[name, version], span)) => required(name, version, span),
                    Some(_) => required(module, version, *span).with_origin(Origin::Local),
                    None => required(module, version, *span),
                };
                let role = if *indirect {
                    Role::Indirect
                } else {
                    Role::Needed
                };
                manifest.requirements.push(Requirement {
                    alias: module.to_owned(),
                    role,
                    ..found
                });
            }
            ("require", _) => manifest.skip(*span, "a `require` is not a module and a version"),
            (
                "module" | "go" | "toolchain" | "replace" | "exclude" | "retract" | "tool"
                | "godebug" | "ignore",
                _,
            ) => {}
            _ => manifest.skip(*span, "a line is no directive of go.mod"),
        }
    }
    manifest
}

/// Whether the file is from before Go 1.17, which left most indirect modules out.
pub(crate) fn omits_indirect(source: &Source) -> bool {
    let go = directives(source)
        .into_iter()
        .find(|directive| directive.verb == "go");
    go.and_then(|go| go.words.first().copied())
        .is_none_or(|go| version::compare_semver(go, "1.17-0").is_lt())
}

/// Every directive, with those of a block each under the block's verb.
fn directives(source: &Source) -> Vec<Directive<'_>> {
    let mut directives = Vec::new();
    let mut block = None;
    for (_, line) in shape::lines(source) {
        let (text, comment) = line.split_once("//").unwrap_or((line, ""));
        let text = text.trim();
        let mut words = text
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '`']));
        if let Some(verb) = text.strip_suffix('(') {
            block = Some(verb.trim());
        } else if text == ")" {
            block = None;
        } else if let Some(verb) = block
            .or_else(|| words.next())
            .filter(|_| !text.is_empty() && !text.ends_with("()"))
        {
            let indirect = comment.trim().split(';').next() == Some("indirect");
            directives.push(Directive {
                verb,
                words: words.collect(),
                indirect,
                span: Span::of(text, &source.text),
            });
        }
    }
    directives
}
