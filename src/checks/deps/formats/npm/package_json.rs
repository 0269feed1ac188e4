//! `package.json`.

use std::sync::Arc;

use super::{SECTIONS, specifier};
use crate::checks::deps::formats::shape::{document, fields_at, section};
use crate::checks::deps::formats::{Dialect, Format, Manifest, Override, Pin, Requirement, Role};
use crate::syntax::{Field, Node, Source, Span, SyntaxError, json};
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
                    ..requirement(&field.key, written, role, field.span())
                }),
                None => manifest.skip(
                    field.key_span,
                    format!("{} has no range", phrase::code(&field.key)),
                ),
            }
        }
    }
    for keys in [&["overrides"][..], &["resolutions"], &["pnpm", "overrides"]] {
        add_overrides(&mut manifest, source, fields_at(&root, keys));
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

/// Takes in a map of overrides, which stands in `source`.
pub(super) fn add_overrides(manifest: &mut Manifest, source: &Arc<Source>, fields: &[Field]) {
    for field in fields.iter().filter(|field| !field.key.starts_with("//")) {
        let name = overridden_name(&field.key);
        add_override(manifest, source, &name, field);
        manifest.overridden.insert(name);
    }
}

/// In npm's nested form, `.` stands for the package itself and any other key for one below it.
fn add_override(manifest: &mut Manifest, source: &Arc<Source>, name: &str, field: &Field) {
    // `$name` repeats what the manifest declares.
    if let Some(written) = field
        .value
        .as_str()
        .filter(|written| !written.starts_with('$'))
    {
        manifest.overrides.push(Override {
            source: Arc::clone(source),
            replacement: requirement(name, written, Role::Indirect, field.span()),
        });
    }
    for inner in field.value.fields() {
        match &*inner.key {
            "." => add_override(manifest, source, name, inner),
            comment if comment.starts_with("//") => {}
            key => add_override(manifest, source, &overridden_name(key), inner),
        }
    }
}

fn requirement(alias: &str, written: &str, role: Role, span: Span) -> Requirement {
    let (name, range) = specifier::alias(written)
        .unwrap_or_else(|| (alias, written.strip_prefix("npm:").unwrap_or(written)));
    let mut requirement = Requirement::new(name, &without_credentials(range), Dialect::Npm, span)
        .with_origin(specifier::origin(written));
    if range.contains(':') {
        requirement.pin = Pin::Unknown;
    }
    Requirement {
        alias: alias.to_owned(),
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
