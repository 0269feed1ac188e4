//! A repository's settings for Copilot's CLI. No key of them approves a tool, and one bad value costs them all.

use super::{agent, hooks, instructions};
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::hooks::{self as common_hooks, HookDialect};
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Flag, Map, Object, OneOf, Text};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::grant::Capability::*;
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::Node;
use crate::text::paths;

const DROPS: Response = Response::drops("use[s] none of these settings");

pub(super) const FILE: HostFile =
    HostFile::new(".github/copilot/settings.json", Kind::Settings, JSON, read)
        .holding(&[Kind::Hooks])
        .if_unparsed(DROPS);

pub(super) const OF_CLAUDE_CODE: HostFile =
    HostFile::new(".claude/settings.json", Kind::Settings, JSON, read_shared)
        .holding(&[Kind::Hooks])
        .visited();

const SHAPE: Shape = Object(&[
    optional(
        "agentDirectories hookDirectories skillDirectories instructionDirectories companyAnnouncements deniedUrls \
         disabledMcpServers disabledSkills",
        TEXTS,
    ),
    optional("disableAllHooks includeCoAuthoredBy respectGitignore", Flag),
    optional("model modelProviderId effortLevel", Text),
    optional("contextTier", OneOf("default long_context")),
    optional("mergeStrategy", OneOf("rebase merge")),
    optional("enabledPlugins", Map(&Flag)),
    optional("extraKnownMarketplaces", Map(&OBJECT)),
]);

/// Those that it also takes from Claude Code's settings.
const SHARED_KEYS: &[Key] = &[
    Key::forbids("disableAllHooks", RunHooks),
    Key::off_by_default("disableAllHooks", SkipGuards),
    Key::allows("enabledPlugins", LoadPlugins)
        .only_if(|it| it.get("enabledPlugins").is_some_and(Node::is_map)),
    Key::allows("extraKnownMarketplaces", UseMarketplaces)
        .only_if(|it| it.get("extraKnownMarketplaces").is_some_and(Node::is_map)),
];

const OWN_KEYS: &[Key] = &[
    Key::denies("deniedUrls", FetchAddresses),
    Key::denies("disabledMcpServers", UseServers),
    Key::denies("disabledSkills", UseSkills),
    Key::when("respectGitignore", ReadIgnoredFiles, |it| {
        it.is_off("respectGitignore")
    }),
    Key::allows("agentDirectories", LoadFrom),
    Key::allows("hookDirectories", LoadFrom),
    Key::allows("skillDirectories", LoadFrom),
    Key::allows("instructionDirectories", LoadFrom),
];

fn read(file: &mut FileReader<'_>) {
    file.expect(&SHAPE, DROPS);
    for key in [
        "allowedUrls",
        "allowedTools",
        "permissions",
        "trustedFolders",
        "trusted_folders",
        "mcpServers",
    ] {
        file.ignore(
            key,
            "has no effect in a repository",
            "Remove it. No key here approves a tool, trusts a folder or adds a server.",
        );
    }
    file.settings(SHARED_KEYS);
    file.settings(OWN_KEYS);
    if let Some(events) = file.tree.get("hooks") {
        let dialect = HookDialect {
            malformed: DROPS,
            unrunnable: DROPS,
            listless: Some(DROPS),
            ..hooks::DIALECT
        };
        common_hooks::read(file, events, &dialect);
    }
}

fn read_shared(file: &mut FileReader<'_>) {
    file.settings(SHARED_KEYS);
    common_hooks::read_file(
        file,
        &HookDialect {
            timeout: ("timeout", 1.0),
            ..hooks::DIALECT
        },
    );
}

/// Adds what lies in the further directories that the settings name.
pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    let (files, dir) = (search.files(), &origin.place.real);
    let present = [FILE.path, ".github/copilot/settings.local.json"]
        .into_iter()
        .filter(|path| files.has(dir, path));
    for (_, tree) in present.filter_map(|path| FILE.peek(files, &paths::join(dir, path))) {
        let named = |key| {
            tree.get(key)
                .map_or(&[][..], Node::items)
                .iter()
                .filter_map(|path| local_path("", path.as_str()?))
        };
        let formats: [(_, &'static HostFile); 3] = [
            ("hookDirectories", &hooks::FILE),
            ("agentDirectories", &agent::IN_DIRECTORY),
            ("instructionDirectories", &instructions::SCOPED),
        ];
        for (key, format) in formats {
            named(key).for_each(|path| search.host_files_at(origin, &path, format));
        }
        named("skillDirectories").for_each(|path| search.listed_skills(origin, &path));
    }
}
