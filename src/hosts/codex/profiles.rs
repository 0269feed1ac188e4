//! The profile of permissions that `default_permissions` selects, with those that it extends.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::shape::Shape::{Any, Either, Flag, Map, Object, OneOf, Text};
use crate::hosts::common::shape::{Shape, optional};
use crate::model::grant::{Matching, SettingItem};
use crate::model::objection::{Footing, Ground, Response};
use crate::syntax::{Field, Node};
use crate::text::phrase::{code, lists};

const BUILT_IN: &str = ":read-only :workspace :danger-full-access";

/// How many profiles may extend one another here, which also ends a cycle.
const LONGEST_CHAIN: usize = 16;

const ACCESS: Shape = OneOf("read write deny none");

pub(super) const SHAPE: Shape = Object(&[
    optional("extends", Text),
    optional(
        "filesystem",
        Map(&Either(&[ACCESS, Map(&ACCESS), Any], "a kind of access")),
    ),
    optional(
        "network",
        Object(&[
            optional("enabled", Flag),
            optional("mode", OneOf("limited full")),
            optional("domains", Map(&OneOf("allow deny"))),
        ]),
    ),
]);

pub(super) struct Profile<'a> {
    /// The selected one first.
    tables: Vec<&'a Node>,
    /// The built-in profile at the end of the chain, or a name that nothing defines. Empty if there is neither.
    pub(super) base: &'a str,
}

impl<'a> Profile<'a> {
    pub(super) fn of(fields: &Fields<'a>) -> Self {
        let mut profile = Self {
            tables: Vec::new(),
            base: fields.text("default_permissions").unwrap_or_default(),
        };
        while let Some(table) = fields
            .get("permissions")
            .and_then(|all| all.get(profile.base))
            && profile.tables.len() < LONGEST_CHAIN
        {
            profile.tables.push(table);
            profile.base = table.text("extends").unwrap_or_default();
        }
        profile
    }

    pub(super) fn has_network(&self) -> bool {
        let enabled = self
            .tables
            .iter()
            .find_map(|table| table.at(&["network", "enabled"]));
        enabled.and_then(Node::as_bool) == Some(true)
    }
}

/// Objects to a profile that is not there, or that cannot be extended.
pub(super) fn check(file: &mut FileReader<'_>) {
    let fields = file.fields();
    let (profile, Some(key)) = (Profile::of(&fields), fields.get("default_permissions")) else {
        return;
    };
    let (what, footing) = match profile.base {
        ":danger-full-access" if !profile.tables.is_empty() => (
            "No profile can extend `:danger-full-access`.".to_owned(),
            Footing::Release,
        ),
        base if base.is_empty() || lists(BUILT_IN, base) => return,
        base if base.starts_with(':') => (
            format!("{} is no built-in profile.", code(base)),
            Footing::Release,
        ),
        base => (
            format!(
                "No profile {} is defined here, and a user may have none either.",
                code(base)
            ),
            Footing::Unconfirmed,
        ),
    };
    file.object(Ground::WrongValue, key.span, what, Response::STOPS)
        .about("default_permissions")
        .help("Name a table of `[permissions]`, `:read-only` or `:workspace`.")
        .footing(footing);
}

fn is_set_to(field: &Field, values: &str) -> bool {
    field
        .value
        .as_str()
        .is_some_and(|value| lists(values, value))
}

/// The paths that have one of the kinds of `access`.
pub(super) fn paths(fields: &Fields<'_>, access: &str) -> Vec<SettingItem> {
    let tables = Profile::of(fields)
        .tables
        .into_iter()
        .filter_map(|table| table.get("filesystem"));
    let mut items = Vec::new();
    for outer in tables.flat_map(Node::fields) {
        items.extend(is_set_to(outer, access).then(|| fields.item(outer.key_span, &*outer.key)));
        for inner in outer
            .value
            .fields()
            .iter()
            .filter(|inner| is_set_to(inner, access))
        {
            items.push(fields.item(inner.key_span, format!("{}/{}", outer.key, inner.key)));
        }
    }
    items
}

/// To make a path of the workspace readable only takes writing away.
pub(super) fn readable_outside(fields: &Fields<'_>) -> Vec<SettingItem> {
    let mut items = paths(fields, "read");
    items.retain(|item| item.label.starts_with(['/', '~']) || item.label.starts_with(":root"));
    items
}

/// The proxy's own table, and the profile's.
fn networks<'a>(fields: &Fields<'a>) -> impl Iterator<Item = &'a Node> + use<'a> {
    let of_profile = Profile::of(fields)
        .tables
        .into_iter()
        .filter_map(|table| table.get("network"));
    fields
        .get("features.network_proxy")
        .into_iter()
        .chain(of_profile)
}

/// The names in the map `key` that have `decision`.
pub(super) fn network_rules(fields: &Fields<'_>, key: &str, decision: &str) -> Vec<SettingItem> {
    let rules = networks(fields)
        .filter_map(|network| network.get(key))
        .flat_map(Node::fields);
    let rules = rules.filter(|rule| is_set_to(rule, decision));
    rules
        .map(|rule| fields.item(rule.key_span, rule.key.to_lowercase()))
        .collect()
}

pub(super) fn allowed_domains(fields: &Fields<'_>) -> Vec<SettingItem> {
    let (allowed, denied) = (
        network_rules(fields, "domains", "allow"),
        network_rules(fields, "domains", "deny"),
    );
    Matching::Hosts
        .uncovered(&allowed, &denied)
        .into_iter()
        .cloned()
        .collect()
}

pub(super) fn proxy_openings(fields: &Fields<'_>) -> Vec<SettingItem> {
    let opens = |field: &&Field| {
        (field.key == "allow_local_binding" || field.key.starts_with("dangerously_"))
            && field.value.as_bool() == Some(true)
    };
    let switches = networks(fields).flat_map(Node::fields).filter(opens);
    switches
        .map(|field| fields.item(field.key_span, &*field.key))
        .collect()
}
