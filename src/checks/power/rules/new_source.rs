use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Holder::{Marketplace, Plugin, Settings};
use super::fields::{canonical_without, plain_command, shown_command};
use super::gain::{Gain, Sides};
use super::new_server::host_of;
use super::watch::When::Grows;
use super::watch::{self, Watch};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Location, Unit};
use crate::syntax::{Node, Span};
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-source",
    Level::Warning,
    include_str!("new_source.md"),
    Check::Change(check),
);

const WATCHES: &[Watch] = &[
    Watch::new(
        Plugin,
        "dependencies",
        Grows,
        "install {} along with itself",
    )
    .in_new_units(),
    Watch::new(
        Marketplace,
        "allowCrossMarketplaceDependenciesOn",
        Grows,
        "pull in plugins from {}",
    )
    .in_new_units(),
    Watch::new(
        Settings,
        "enabledPlugins",
        Grows,
        "load {}, hooks and servers included",
    ),
    Watch::new(
        Settings,
        "extraKnownMarketplaces",
        Grows,
        "install plugins from {}",
    ),
];

/// A marketplace entry whose code lies elsewhere.
struct Remote<'a> {
    name: &'a str,
    node: &'a Node,
    /// The repository, package or host, in one spelling.
    origin: String,
    is_command: bool,
}

impl Remote<'_> {
    fn is_pinned(&self) -> bool {
        ["sha", "sha256"]
            .iter()
            .any(|key| self.node.text(key).is_some_and(|pin| !pin.is_empty()))
    }
}

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    watch::check(WATCHES, &sides, report);
    let Some(manifest) = unit
        .and_then(Unit::config)
        .filter(|manifest| manifest.file.kind == Kind::Marketplace)
    else {
        return;
    };
    let (old, new) = (remotes(sides.old), remotes(unit));
    let by_name: FxHashMap<_, _> = old
        .iter()
        .map(|remote| ((remote.name, &*remote.origin), remote.is_pinned()))
        .collect();
    let origins: FxHashSet<_> = old.iter().map(|remote| &*remote.origin).collect();
    let at = |remote: &Remote<'_>| {
        Location::Text(Arc::clone(&manifest.file.source), telling(remote.node))
    };
    let mut first_origins = Vec::new();
    for remote in &new {
        let (name, origin) = (code(remote.name), code(&remote.origin));
        let (can, because) = if !origins.contains(&*remote.origin) {
            if remote.is_command {
                (
                    format!("run {} to install {name}", shown_command(&remote.origin)),
                    "its `source` is a command",
                )
            } else if sides.old.is_none() {
                first_origins.push(remote);
                continue;
            } else {
                (
                    format!("install {name} from {origin}"),
                    "no entry had that origin before",
                )
            }
        } else if by_name.get(&(remote.name, &*remote.origin)) == Some(&true) && !remote.is_pinned()
        {
            (
                format!("install whatever {origin} holds at the time as {name}"),
                "the `sha` that pinned it is gone",
            )
        } else {
            continue;
        };
        let gain = Gain {
            location: at(remote),
            can,
            because: because.to_owned(),
            subject: remote.name.to_owned(),
        };
        sides.tell(report, gain).data("plugin", remote.name);
    }
    if let Some(first) = first_origins.first() {
        let mut seen = FxHashSet::default();
        let origins = first_origins
            .iter()
            .filter(|remote| seen.insert(&remote.origin))
            .map(|remote| code(&remote.origin));
        let can = format!("install plugins from {}", short_list(origins, 2));
        sides.tell(
            report,
            Gain {
                location: at(first),
                can,
                because: "the marketplace is new".to_owned(),
                subject: "source".to_owned(),
            },
        );
    }
}

/// The value that names the origin.
fn telling(source: &Node) -> Span {
    ["repo", "url", "package", "command"]
        .iter()
        .find_map(|key| source.get(key))
        .unwrap_or(source)
        .span
}

fn remotes(unit: Option<&Unit>) -> Vec<Remote<'_>> {
    let entries = unit
        .and_then(Unit::config)
        .map(|manifest| manifest.file.plugins())
        .unwrap_or_default();
    let sources = entries
        .iter()
        .filter_map(|entry| Some((entry.name().unwrap_or_default(), entry.node.get("source")?)));
    let remote = |(name, node)| Remote {
        name,
        node,
        origin: origin(node),
        is_command: Node::text(node, "source") == Some("command"),
    };
    sources
        .filter(|(_, node)| node.is_map())
        .map(remote)
        .collect()
}

fn origin(source: &Node) -> String {
    let text = |key| source.text(key).unwrap_or_default();
    match text("source") {
        "github" => repository(text("repo")),
        "url" | "git-subdir" => repository(text("url")),
        // Each release has another address, so the directory stands for them all.
        "archive" => repository(text("url"))
            .split('/')
            .take_while(|part| !part.ends_with(".zip"))
            .take(3)
            .collect::<Vec<_>>()
            .join("/"),
        "npm" => format!("{} {}", text("package"), host_of(text("registry")))
            .trim_end()
            .to_owned(),
        "command" => plain_command(text("command")),
        _ => canonical_without(source, &["sha", "sha256", "ref", "version"]).replace('\0', " "),
    }
}

/// `host/path`, for an address, the form that SSH takes, or GitHub's `owner/name`.
fn repository(address: &str) -> String {
    let address = address
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let full = match (address.split_once("://"), address.split_once(':')) {
        (Some((_, rest)), _) => {
            format!(
                "{}/{}",
                host_of(&address),
                rest.split_once('/').unwrap_or_default().1
            )
        }
        (_, Some((host, path))) => format!("{}/{path}", host_of(host)),
        _ => format!("github.com/{address}"),
    };
    full.trim_end_matches('/')
        .trim_end_matches(".git")
        .to_owned()
}
