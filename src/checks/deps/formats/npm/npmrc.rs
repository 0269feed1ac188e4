//! What `.npmrc`, `.yarnrc.yml` and `pnpm-workspace.yaml` say of registries, overrides and workspaces.

use std::sync::Arc;

use super::package_json;
use crate::checks::deps::formats::shape::{fields_at, items_at};
use crate::checks::deps::formats::{Manifest, Registries, Serves};
use crate::syntax::{Field, Node, Source, Span, yaml};
use crate::text::address::normal_host;

pub(crate) fn registries(source: &Arc<Source>) -> Registries {
    let mut registries = Registries::default();
    let mut declare = |scope: Option<String>, address: &str, span: Span| {
        let serves = match &scope {
            Some(scope) => Serves::Assigned(scope.clone()),
            None if is_bare(address) => Serves::AllAsDefault,
            None => Serves::All,
        };
        registries.add_index(address, serves, source, span);
        registries
            .private
            .extend(scope.filter(|_| normal_host(address).is_some() || address.contains('$')));
    };
    if source.path.ends_with(".yml") {
        for root in yaml::parse(source).unwrap_or_default() {
            let scoped = |scope: &'_ Field| Some(format!("@{}", scope.key));
            let scopes = fields_at(&root, &["npmScopes"]).iter();
            let tables = scopes.map(|scope| (scoped(scope), &scope.value));
            for (scope, table) in std::iter::once((None, &root)).chain(tables) {
                if let Some(server) = table.get("npmRegistryServer") {
                    declare(scope, server.as_str().unwrap_or_default(), server.span);
                }
            }
        }
    } else {
        for (key, address) in source.lines().filter_map(|(_, line)| line.split_once('=')) {
            let address = address.split_whitespace().next().unwrap_or(address);
            let address = address.trim_matches(['"', '\'']);
            let span = Span::of(address, &source.text);
            match key
                .trim()
                .trim_matches(['"', '\''])
                .strip_suffix("registry")
            {
                Some("") => declare(None, address, span),
                Some(scope) if scope.starts_with('@') => {
                    declare(scope.strip_suffix(':').map(str::to_owned), address, span)
                }
                _ => {}
            }
        }
    }
    registries
}

/// Whether it is `https://` and a host alone, as the default registry's address is.
fn is_bare(address: &str) -> bool {
    let host = address.strip_prefix("https://");
    host.is_some_and(|host| !host.trim_end_matches('/').contains(['/', ':', '@']))
}

/// Gives the root `manifest` the overrides of the `pnpm-workspace.yaml` beside it.
pub(crate) fn add_pnpm_overrides(manifest: &mut Manifest, source: &Arc<Source>) {
    for root in yaml::parse(source).unwrap_or_default() {
        package_json::add_overrides(manifest, source, fields_at(&root, &["overrides"]));
    }
}

/// The member globs of a `pnpm-workspace.yaml`.
pub(crate) fn pnpm_members(source: &Source) -> Vec<String> {
    let documents = yaml::parse(source).unwrap_or_default();
    let globs = documents
        .iter()
        .flat_map(|root| items_at(root, &["packages"]));
    globs.filter_map(Node::as_str).map(str::to_owned).collect()
}
