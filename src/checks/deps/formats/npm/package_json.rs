//! `package.json`.

use std::sync::Arc;

use super::{SECTIONS, specifier};
use crate::checks::deps::formats::shape::{document, fields_at, section};
use crate::checks::deps::formats::{Dialect, Format, Manifest, Pin, Requirement, Role};
use crate::syntax::{Field, Node, Source, SyntaxError, json};
use crate::text::mask::without_credentials;
use crate::text::phrase;

pub(crate) fn parse(source: &Arc<Source>) -> Result<Manifest, SyntaxError> {
    let root = document(json::parse(source)?)?;
    let mut manifest = Manifest::new(source, Format::PackageJson);
    manifest.name = root.text("name").map(str::to_owned);
    for (key, scope, role) in SECTIONS {
        for field in section(&root, key, &mut manifest.unread) {
            match field.value.as_str() {
                // A key such as `//` is a comment by convention.
                _ if field.key.starts_with("//") => {}
                Some(written) => manifest.requirements.push(Requirement {
                    scope,
                    ..requirement(field, written, role)
                }),
                None => manifest.skip(
                    field.key_span,
                    format!("{} has no range", phrase::code(&field.key)),
                ),
            }
        }
    }
    for keys in [&["overrides"][..], &["resolutions"], &["pnpm", "overrides"]] {
        manifest.overridden.extend(
            fields_at(&root, keys)
                .iter()
                .map(|field| overridden_name(&field.key)),
        );
    }
    let workspaces = root
        .get("workspaces")
        .map(|node| node.get("packages").unwrap_or(node));
    manifest.members = workspaces
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(Node::as_str)
        .map(str::to_owned)
        .collect();
    Ok(manifest)
}

fn requirement(field: &Field, written: &str, role: Role) -> Requirement {
    let (name, range) = specifier::alias(written)
        .unwrap_or_else(|| (&field.key, written.strip_prefix("npm:").unwrap_or(written)));
    let mut requirement = Requirement::new(
        name,
        &without_credentials(range),
        Dialect::Npm,
        field.span(),
    )
    .with_origin(specifier::origin(written));
    if range.contains(':') {
        requirement.pin = Pin::Unknown;
    }
    Requirement {
        alias: field.key.to_string(),
        role,
        ..requirement
    }
}

/// The package that a key such as `**/a`, `parent>@scope/a@1` or `parent/a` overrides.
pub(super) fn overridden_name(key: &str) -> String {
    let is_child = |child: &&str| child.starts_with(|c: char| c == '@' || c.is_ascii_alphabetic());
    let last = key.rsplit('>').find(is_child).unwrap_or(key);
    let mut segments = last.rsplit('/');
    let base = specifier::split(segments.next().unwrap_or(last)).0;
    match segments.next().filter(|scope| scope.starts_with('@')) {
        Some(scope) => format!("{scope}/{base}"),
        None => base.to_owned(),
    }
}

/// The licence of a `package.json`, or of a lock's copy of one. Several are a choice, as npm's old arrays were.
pub(crate) fn licence(package: &Node) -> Option<String> {
    let node = package.get("license").or_else(|| package.get("licenses"))?;
    let names = std::iter::once(node)
        .chain(node.items())
        .filter_map(|one| one.as_str().or_else(|| one.text("type")));
    let text = names.collect::<Vec<_>>().join(" OR ");
    (!text.trim().is_empty()).then_some(text)
}
