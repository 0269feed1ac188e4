//! `pyproject.toml`: the standard tables, and those of Poetry and uv.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{indexes, normalise, origin_of, pep508};
use crate::checks::deps::formats::shape::{fields_at, items_at, list};
use crate::checks::deps::formats::{
    Dialect, Format, Manifest, Origin, Override, Requirement, Role, Scope,
};
use crate::syntax::{Field, Node, Source, SyntaxError, toml};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Manifest, SyntaxError> {
    let root = toml::parse(source)?;
    let mut manifest = Manifest::new(source, Format::Pyproject);
    let name = root
        .at(&["project", "name"])
        .or_else(|| root.at(&["tool", "poetry", "name"]));
    manifest.name = name.and_then(Node::as_str).map(normalise);
    manifest.library = root.get("build-system").is_some();
    if let Some(project) = root.get("project") {
        let items = list(project, "dependencies", &mut manifest.unread);
        add_all(&mut manifest, items, Scope::Production, None);
    }
    for extra in fields_at(&root, &["project", "optional-dependencies"]) {
        add_all(
            &mut manifest,
            extra.value.items(),
            Scope::of_group(&extra.key),
            None,
        );
    }
    for group in fields_at(&root, &["dependency-groups"]) {
        add_all(&mut manifest, group.value.items(), Scope::Development, None);
    }
    add_all(
        &mut manifest,
        items_at(&root, &["tool", "uv", "dev-dependencies"]),
        Scope::Development,
        None,
    );
    add_all(
        &mut manifest,
        items_at(&root, &["build-system", "requires"]),
        Scope::Development,
        Some(Role::Build),
    );
    poetry(&root, &mut manifest);
    uv(&root, &mut manifest);
    let from_poetry = root.at(&["tool", "poetry", "dependencies"]).is_some();
    for dynamic in items_at(&root, &["project", "dynamic"])
        .iter()
        .filter(|_| !from_poetry)
    {
        if let Some(key @ ("dependencies" | "optional-dependencies")) = dynamic.as_str() {
            manifest.skip(
                dynamic.span,
                format!("`{key}` is dynamic, so only a build knows them"),
            );
        }
    }
    // An extra may name the project itself, to gather other extras.
    let own = manifest.name.clone();
    manifest
        .requirements
        .retain(|requirement| Some(&requirement.name) != own.as_ref());
    Ok(manifest)
}

pub(super) fn add_all(manifest: &mut Manifest, items: &[Node], scope: Scope, role: Option<Role>) {
    // The group that `include-group` names is read in its own right.
    for item in items
        .iter()
        .filter(|item| item.get("include-group").is_none())
    {
        match item
            .as_str()
            .and_then(|text| pep508::parse(text, item.span))
        {
            Some(found) => manifest.requirements.push(Requirement {
                scope,
                role: role.unwrap_or(found.role),
                ..found
            }),
            None => manifest.skip(item.span, "an item is not a requirement"),
        }
    }
}

/// `[tool.uv]`, which a script's block may also have.
pub(super) fn uv(root: &Node, manifest: &mut Manifest) {
    let Some(uv) = root.at(&["tool", "uv"]) else {
        return;
    };
    let sources = fields_at(uv, &["sources"]).iter();
    let sources = sources.map(|field| {
        (
            normalise(&field.key),
            origin_of(field.value.items().first().unwrap_or(&field.value)),
        )
    });
    let sources: FxHashMap<_, _> = sources.collect();
    redirect(manifest, &sources);
    indexes::uv(uv, &manifest.source, &mut manifest.registries);
    for key in ["override-dependencies", "constraint-dependencies"] {
        let items = items_at(uv, &[key]).iter();
        for mut replacement in items.filter_map(|item| pep508::parse(item.as_str()?, item.span)) {
            if let Some(origin) = sources.get(&replacement.name) {
                replacement = replacement.with_origin(origin.clone());
            }
            if key == "override-dependencies" {
                manifest.overridden.insert(replacement.name.clone());
            }
            manifest.overrides.push(Override {
                source: Arc::clone(&manifest.source),
                replacement,
            });
        }
    }
    for (key, sign) in [("members", ""), ("exclude", "!")] {
        let globs = items_at(uv, &["workspace", key])
            .iter()
            .filter_map(Node::as_str);
        manifest
            .members
            .extend(globs.map(|glob| format!("{sign}{glob}")));
    }
}

fn redirect(manifest: &mut Manifest, origins: &FxHashMap<String, Origin>) {
    for requirement in &mut manifest.requirements {
        if let Some(origin) = origins.get(&requirement.name) {
            *requirement = requirement.clone().with_origin(origin.clone());
        }
    }
}

fn poetry(root: &Node, manifest: &mut Manifest) {
    let Some(poetry) = root.at(&["tool", "poetry"]) else {
        return;
    };
    let main = fields_at(poetry, &["dependencies"]);
    if root.at(&["project", "dependencies"]).is_some() {
        // Beside the standard table, Poetry's only says where packages come from.
        let origins = main
            .iter()
            .map(|field| (normalise(&field.key), origin_of(&field.value)));
        redirect(
            manifest,
            &origins
                .filter(|(_, origin)| *origin != Origin::REGISTRY)
                .collect(),
        );
    } else {
        add_table(manifest, main, Dialect::Poetry, Scope::Production);
    }
    add_table(
        manifest,
        fields_at(poetry, &["dev-dependencies"]),
        Dialect::Poetry,
        Scope::Development,
    );
    for group in fields_at(poetry, &["group"]) {
        let scope = Scope::development_if(&*group.key != "main");
        add_table(
            manifest,
            fields_at(&group.value, &["dependencies"]),
            Dialect::Poetry,
            scope,
        );
    }
    indexes::poetry(poetry, &manifest.source, &mut manifest.registries);
}

/// A table of names, each with a range, a table, or a list of tables for different markers.
pub(super) fn add_table(manifest: &mut Manifest, fields: &[Field], dialect: Dialect, scope: Scope) {
    for field in fields.iter().filter(|field| &*field.key != "python") {
        let branches = if field.value.items().is_empty() {
            std::slice::from_ref(&field.value)
        } else {
            field.value.items()
        };
        for branch in branches {
            let Some(range) = branch
                .as_str()
                .or(branch.text("version"))
                .or(branch.is_map().then_some(""))
            else {
                manifest.skip(field.key_span, "a dependency has no range");
                continue;
            };
            let conditional = ["markers", "python", "platform", "sys_platform"]
                .iter()
                .any(|key| branch.get(key).is_some());
            let role = if conditional {
                Role::Conditional
            } else {
                Role::Needed
            };
            let found = Requirement::new(&normalise(&field.key), range, dialect, field.span());
            manifest.requirements.push(Requirement {
                scope,
                role,
                ..found.with_origin(origin_of(branch))
            });
        }
    }
}
