//! Lists of tools and permission rules, such as `Read, Bash(git add *)`.

use std::sync::Arc;

use super::agent::Agent;
use super::fields::Fields;
use crate::model::grant::{
    Allowed, Decision, ListedPermission, Permission, PermissionList, WhyAll,
};
use crate::model::unit::Location;
use crate::syntax::{Node, Source, Span, one_or_many};

/// One long entry may hold many names, and a message shows only its start.
const SHOWN_BYTES: usize = 512;

/// A host's reading of one entry, which may stand for several permissions or for none.
type Parse = fn(&str) -> Vec<Permission>;

/// The entries of a list, or of a string that commas and spaces split outside parentheses. A tab or a line feed
/// does not split it.
pub(crate) fn entries<'a>(source: &Source, node: &'a Node) -> Vec<(Span, &'a str)> {
    let mut found = Vec::new();
    for item in one_or_many(node) {
        let written = source.slice(item.span);
        let mut passed = 0;
        for entry in split(item.as_text().unwrap_or_default()) {
            // An entry with an escape in it is not found as written, and stands for the whole value.
            let Some(at) = written[passed..].find(entry) else {
                passed = written.len();
                found.push((item.span, entry));
                continue;
            };
            let start = passed + at;
            passed = start + entry.len();
            found.push((Span::new(start, passed).shifted(item.span.start), entry));
        }
    }
    found
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c == ' ')
    };
    text.split(is_separator)
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

fn listed(source: &Arc<Source>, node: &Node, parse: Parse) -> Vec<ListedPermission> {
    let mut found = Vec::new();
    for (span, written) in entries(source, node) {
        for permission in parse(written) {
            found.push(ListedPermission {
                permission,
                written: written[..written.floor_char_boundary(SHOWN_BYTES)].to_owned(),
                location: Location::Text(Arc::clone(source), span),
            });
        }
    }
    found
}

/// The list at `key`, which is empty if the key is not set.
pub(in crate::hosts) fn list(
    fields: &Fields<'_>,
    key: &'static str,
    effect: Decision,
    parse: Parse,
) -> PermissionList {
    let entries = fields
        .get(key)
        .map(|node| listed(fields.source, node, parse));
    PermissionList {
        key,
        effect,
        entries: entries.unwrap_or_default(),
        location: fields.near(key),
    }
}

/// What the list at `key` leaves an agent, in a host that gives it every tool without one.
pub(in crate::hosts) fn allowed(agent: &Agent, key: &str, parse: Parse) -> Allowed {
    let all = |why, span| Allowed::All(why, Location::Text(Arc::clone(&agent.entry), span));
    if agent.loaded().is_none() {
        return all(WhyAll::FrontmatterLost, agent.slip());
    }
    let Some(field) = agent.honoured(key) else {
        if agent.frontmatter.field(key).is_some() {
            return all(WhyAll::BelowTheEnd, agent.slip());
        }
        return match agent.stray_tools_key() {
            Some(stray) => all(WhyAll::StrayKey(stray.key.to_string()), stray.key_span),
            None => all(
                WhyAll::NoList,
                agent.frontmatter.closing.unwrap_or_default(),
            ),
        };
    };
    let entries = listed(&agent.entry, &field.value, parse);
    if entries.iter().any(|entry| entry.permission.tool == "*") {
        return all(WhyAll::Wildcard, field.span());
    }
    Allowed::Only(entries)
}
