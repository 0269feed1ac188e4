//! The commands that a regular expression matches, as permissions.

use regex::RegexBuilder;
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind, Look};

use super::tools;
use crate::model::grant::Permission;

/// A longer expression is compared only with its equal.
const LONGEST: usize = 1000;
const COMPILED_BYTES: usize = 256 * 1024;

/// What matches both of these matches any command.
const UNRELATED: [&str; 2] = ["zq9 --k=7 ./w", "sh -c 'rm -rf /x'"];

/// An expression that matches one of these stands for its first word too, which has a risk that is known.
const GRAVE: [&str; 7] = [
    "rm -rf x",
    "curl https://x",
    "sudo x",
    "bash -c x",
    "python -c x",
    "node -e x",
    "git push",
];

/// An expression that only spells out how commands start is those starts. Any other is known by how it is `written`.
pub(in crate::hosts) fn commands(expression: &str, written: &str) -> Vec<Permission> {
    let itself = Permission::limited("Bash", &tools::literal(written));
    let compiled = (expression.len() <= LONGEST).then(|| {
        RegexBuilder::new(expression)
            .size_limit(COMPILED_BYTES)
            .build()
            .ok()
    });
    let Some(regex) = compiled.flatten() else {
        return vec![itself];
    };
    if UNRELATED.iter().all(|command| regex.is_match(command)) {
        return vec![Permission::whole("Bash")];
    }
    regex_syntax::parse(expression)
        .ok()
        .and_then(|tree| starts(&tree))
        .unwrap_or_else(|| {
            let grave = GRAVE.iter().filter(|command| {
                regex.is_match(command) && regex.is_match(&format!("{command} zq9"))
            });
            let grave = grave.map(|command| {
                tools::command_prefix(command.trim_end_matches("https://x").trim_end_matches('x'))
            });
            grave.chain([itself]).collect()
        })
}

fn starts(tree: &Hir) -> Option<Vec<Permission>> {
    let HirKind::Concat(parts) = tree.kind() else {
        return None;
    };
    let (parts, ending) = match parts.split_last()? {
        (last, rest) if *last.kind() == HirKind::Look(Look::End) => (rest, ""),
        (last, rest) if *last.kind() == HirKind::Look(Look::WordUnicode) => (rest, " *"),
        _ => (&parts[..], "*"),
    };
    let (first, rest) = parts.split_first()?;
    let rest = Hir::concat(rest.to_vec());
    if *first.kind() != HirKind::Look(Look::Start) || !rest.properties().look_set().is_empty() {
        return None;
    }
    let found = Extractor::new().extract(&rest);
    let texts = found
        .literals()
        .filter(|_| found.is_exact())?
        .iter()
        .map(|it| String::from_utf8_lossy(it.as_bytes()));
    Some(
        texts
            .map(|text| Permission::limited("Bash", &(tools::literal(&text) + ending)))
            .collect(),
    )
}
