//! Where Cursor runs commands: its sandbox, and what sets up a cloud machine or a worktree.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSONC};
use crate::hosts::common::settings::Key;
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::{Hosts, Paths};
use crate::model::grant::{SettingItem, Trigger};
use crate::model::unit::Kind;
use crate::syntax::one_or_many;

pub(super) const FILE: HostFile =
    HostFile::new(".cursor/sandbox.json", Kind::Settings, JSONC, |file| {
        file.settings(KEYS)
    });

pub(super) const ENVIRONMENT: HostFile =
    HostFile::new(".cursor/environment.json", Kind::Settings, JSONC, |file| {
        commands(file, &["install", "start", "terminals"])
    })
    .unconfirmed();

pub(super) const WORKTREES: HostFile =
    HostFile::new(".cursor/worktrees.json", Kind::Settings, JSONC, |file| {
        commands(
            file,
            &[
                "setup-worktree",
                "setup-worktree-unix",
                "setup-worktree-windows",
            ],
        );
    })
    .unconfirmed();

const KEYS: &[Key] = &[
    Key::when("type", LeaveSandbox, has_none),
    detail(Key::when("type", WriteInWorkspace, |it| {
        !it.is("type", "workspace_readonly")
    })),
    detail(Key::when("readBoundary", ReadOutsideWorkspace, |it| {
        !it.is("readBoundary", "workspace")
    })),
    detail(Key::allows("additionalReadwritePaths", WriteFromSandbox).matching(Paths)),
    detail(Key::allows("additionalReadonlyPaths", ReadFromSandbox).matching(Paths)),
    detail(Key::allows("additionalReadPaths", ReadFromSandbox).matching(Paths)),
    detail(Key::forbids("disableTmpWrite", WriteTemporaryFiles)),
    detail(Key::when(
        "networkPolicy.default",
        ReachUnlistedHosts,
        reaches_all,
    )),
    detail(
        Key::allows("networkPolicy.allow", ReachHostsFromSandbox)
            .matching(Hosts)
            .items_by(allowed),
    )
    .implied_if(|it| has_none(it) || reaches_all(it)),
    detail(
        Key::denies("networkPolicy.deny", ReachHostsFromSandbox)
            .matching(Hosts)
            .items_by(|it| hosts(it, "networkPolicy.deny")),
    )
    .overruled_if(|it| {
        has_none(it) || (it.is("networkPolicy.default", "deny") && !it.has("networkPolicy.allow"))
    }),
];

fn has_none(fields: &Fields<'_>) -> bool {
    fields.is("type", "insecure_none")
}

fn reaches_all(fields: &Fields<'_>) -> bool {
    fields.is("networkPolicy.default", "allow")
}

const fn detail(key: Key) -> Key {
    key.implied_if(has_none).overruled_if(has_none)
}

/// Here `*.a.com` takes in `a.com` too.
fn hosts(fields: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let item = |(span, host): (_, &str)| {
        let host = host.to_lowercase();
        let identity = if host.starts_with("*.") {
            format!("*{host}")
        } else {
            host.clone()
        };
        SettingItem {
            identity,
            ..fields.item(span, host)
        }
    };
    fields.strings(key).map(item).collect()
}

fn allowed(fields: &Fields<'_>) -> Vec<SettingItem> {
    let (allowed, denied) = (
        hosts(fields, "networkPolicy.allow"),
        hosts(fields, "networkPolicy.deny"),
    );
    Hosts
        .uncovered(&allowed, &denied)
        .into_iter()
        .cloned()
        .collect()
}

/// Each of `keys` holds a command, or a list of commands or of maps that have one.
fn commands(file: &mut FileReader<'_>, keys: &[&'static str]) {
    let commands = file.commands();
    for key in keys {
        let nodes = file.tree.get(key).map_or(&[][..], one_or_many);
        let found = nodes
            .iter()
            .filter_map(|node| commands.of_node(Trigger::Setting(key), file.source, node));
        file.grants
            .commands
            .extend(found.filter(|command| !command.line.is_empty()));
    }
}
