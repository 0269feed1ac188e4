//! Lists of tools and permission rules, such as `Read, Bash(git add *)`.

use std::sync::Arc;

use super::agent::Agent;
use super::fields::Fields;
use crate::model::grant::{
    Allowed, Decision, ListedPermission, Permission, PermissionList, Spelling, Toolset, WhyAll,
};
use crate::model::unit::Location;
use crate::syntax::{Node, Source, Span, one_or_many};
use crate::text::phrase::one_line;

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

pub(in crate::hosts) fn entry(
    permission: Permission,
    written: &str,
    location: Location,
) -> ListedPermission {
    ListedPermission {
        permission,
        written: written[..written.floor_char_boundary(SHOWN_BYTES)].to_owned(),
        location,
    }
}

/// Every command that starts with the words of `prefix`.
pub(in crate::hosts) fn command_prefix(prefix: &str) -> Permission {
    Permission::limited("Bash", &format!("{} *", one_line(prefix)))
}

/// `text` with a look-alike for each `*`, for a host in whose rules that is no wildcard.
pub(in crate::hosts) fn literal(text: &str) -> String {
    text.replace('*', "\u{2217}")
}

/// The list at `key`, in a host that takes each item whole as one rule.
pub(in crate::hosts) fn items(
    fields: &Fields<'_>,
    key: &'static str,
    effect: Decision,
    spelling: &'static Spelling,
    parse: Parse,
) -> PermissionList {
    let mut entries = Vec::new();
    for item in fields.get(key).map_or(&[][..], one_or_many) {
        let written = item.as_str().unwrap_or_default().trim();
        let permissions = parse(written).into_iter().filter(|_| !written.is_empty());
        entries
            .extend(permissions.map(|permission| entry(permission, written, fields.at(item.span))));
    }
    PermissionList {
        key,
        effect,
        spelling,
        entries,
        location: fields.near(key),
    }
}

/// The tools of a holder that has those of `list`, or every tool if it has no such list.
pub(in crate::hosts) fn toolset(fields: &Fields<'_>, list: PermissionList) -> Toolset {
    let allowed = match fields.has(list.key) {
        false => Allowed::All(WhyAll::NoList, list.location),
        true if list
            .entries
            .iter()
            .any(|entry| entry.permission.tool == "*") =>
        {
            Allowed::All(WhyAll::Wildcard, list.location)
        }
        true => Allowed::Only(list.entries),
    };
    Toolset {
        key: list.key,
        allowed,
        denied: None,
    }
}

/// `Tool(limit)` as its two parts. The limit is empty if there is none.
pub(in crate::hosts) fn tool_and_limit(entry: &str) -> (&str, &str) {
    let split = entry
        .strip_suffix(')')
        .and_then(|rest| rest.split_once('('));
    split.map_or((entry, ""), |(tool, limit)| (tool.trim(), limit.trim()))
}

fn listed(source: &Arc<Source>, node: &Node, parse: Parse) -> Vec<ListedPermission> {
    let mut found = Vec::new();
    for (span, written) in entries(source, node) {
        for permission in parse(written) {
            found.push(entry(
                permission,
                written,
                Location::Text(Arc::clone(source), span),
            ));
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
        spelling: &Spelling::NONE,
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
