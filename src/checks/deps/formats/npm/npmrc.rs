//! What `.npmrc`, `.yarnrc.yml` and `pnpm-workspace.yaml` say of registries and workspaces.

use crate::checks::deps::formats::Registries;
use crate::checks::deps::formats::shape::{fields_at, items_at};
use crate::syntax::{Node, Source, yaml};
use crate::text::address::normal_host;

pub(crate) fn registries(source: &Source) -> Registries {
    let mut registries = Registries::default();
    let mut declare = |scope: Option<String>, address: &str| {
        registries.declare(address);
        registries
            .private
            .extend(scope.filter(|_| normal_host(address).is_some() || address.contains('$')));
    };
    if source.path.ends_with(".yml") {
        for root in yaml::parse(source).unwrap_or_default() {
            declare(None, root.text("npmRegistryServer").unwrap_or_default());
            for scope in fields_at(&root, &["npmScopes"]) {
                declare(
                    Some(format!("@{}", scope.key)),
                    scope.value.text("npmRegistryServer").unwrap_or_default(),
                );
            }
        }
    } else {
        for (key, address) in source.lines().filter_map(|(_, line)| line.split_once('=')) {
            let address = address.trim().trim_matches(['"', '\'']);
            match key.trim().strip_suffix("registry") {
                Some("") => declare(None, address),
                Some(scope) if scope.starts_with('@') => {
                    declare(scope.strip_suffix(':').map(str::to_owned), address)
                }
                _ => {}
            }
        }
    }
    registries
}

/// The member globs of a `pnpm-workspace.yaml`.
pub(crate) fn pnpm_members(source: &Source) -> Vec<String> {
    let documents = yaml::parse(source).unwrap_or_default();
    let globs = documents
        .iter()
        .flat_map(|root| items_at(root, &["packages"]));
    globs.filter_map(Node::as_str).map(str::to_owned).collect()
}
