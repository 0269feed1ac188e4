//! Codex's agents: a TOML file each, in `.codex/agents` or where `[agents.NAME] config_file` says.
//!
//! An agent inherits the session's tools and sandbox, so it grants nothing.

use super::config;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::shape::Shape::{Object, Word};
use crate::hosts::common::shape::{Mismatch, MismatchKind, Shape, optional, required};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::files::Files;
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::text::paths;
use crate::text::phrase::lists;

const DROPS: Response = Response::drops("drop[s] the agent");

pub(super) const FILE: HostFile =
    HostFile::new(".codex/agents/**/*.toml", Kind::Agent, Syntax::Toml, read).if_unparsed(DROPS);

const OWN_FIELDS: &str = "name description developer_instructions";
const STANDALONE: Shape = Object(&[required(OWN_FIELDS, Word)]);
const DECLARED: Shape = Object(&[optional(OWN_FIELDS, Word)]);

/// An agent takes every key of the configuration. These are they, but for those that start as [`FAMILIES`] do.
const KEYS: &str = "name description nickname_candidates agents allow_login_shell allow_symlinked_codex_home analytics \
    approval_policy approvals_reviewer apps apps_mcp_product_sku audio auto_review background_terminal_max_timeout \
    browser_use chatgpt_base_url check_for_update_on_startup cli_auth_credentials_store cloud code_mode compact_prompt \
    computer_use daybreak default_permissions desktop developer_instructions disable_paste_burst features feedback \
    file_opener ghost_snapshot goals hide_agent_reasoning history hooks instructions log_dir marketplaces memories model \
    notice notify openai_base_url orchestrator oss_provider otel permissions personality plan_mode_reasoning_effort \
    plugins profile profiles projects realtime responses responses_api_metadata review_model rollout_trace sandbox_mode \
    sandbox_workspace_write service_tier shell_environment_policy show_raw_agent_reasoning skills sqlite_home \
    suppress_unstable_features_warning thread_unload_delay_secs tool_output_token_limit tool_suggest tools tui \
    web_search windows";
const FAMILIES: [&str; 7] = [
    "experimental_",
    "forced_",
    "include_",
    "js_repl_",
    "mcp_",
    "model_",
    "project_",
];

const TABLES: Shape = Object(&[optional("tools skills hooks mcp_servers", Object(&[]))]);

/// Each agent that the project's configuration declares: its name, and the path of its file from the root.
fn declared(files: &dyn Files, root: &str) -> Vec<(String, String)> {
    let Some((_, tree)) = config::FILE.peek_in(files, root) else {
        return Vec::new();
    };
    let agents = tree
        .get("agents")
        .into_iter()
        .flat_map(|agents| agents.fields());
    agents
        .filter_map(|agent| {
            Some((
                agent.key.to_string(),
                local_path(".codex", agent.value.text("config_file")?)?,
            ))
        })
        .collect()
}

pub(super) fn search_declared(search: &mut Search<'_>, origin: &SearchRoot) {
    for (_, path) in declared(search.files(), &origin.place.real) {
        search.host_files_at(origin, &path, &FILE);
    }
}

/// `file` is the configuration.
pub(super) fn refer_to_declared(file: &mut FileReader<'_>) {
    for agent in file.fields().inside("agents") {
        if let Some(path) = agent.value.get("config_file") {
            file.refer(
                path.span,
                path.as_str().unwrap_or_default(),
                file.dir(),
                DROPS,
            );
        }
    }
}

fn read(file: &mut FileReader<'_>) {
    let own = paths::below(file.root(), &file.entry.place.seen);
    let all = file
        .files
        .memo()
        .of(file.root(), || declared(file.files, file.root()));
    let name = all
        .iter()
        .find(|(_, path)| Some(&**path) == own)
        .map(|(name, _)| name);
    if let Some(name) = name.filter(|_| file.tree.get("name").is_none()) {
        file.unit.name = Some(name.clone());
    }
    // Without its entry there, the file needs fields of its own.
    if !OWN_FIELDS
        .split(' ')
        .all(|key| file.tree.get(key).is_some())
    {
        file.unit
            .named_paths
            .push(paths::join(file.root(), config::FILE.path));
    }
    let is_sound = file.expect(
        if name.is_some() {
            &DECLARED
        } else {
            &STANDALONE
        },
        DROPS,
    );
    if is_sound && file.expect(&TABLES, DROPS) {
        file.expect(&config::SHAPE, DROPS);
    }
    for field in file.tree.fields() {
        if !lists(KEYS, &field.key) && !FAMILIES.iter().any(|start| field.key.starts_with(start)) {
            let mismatch = Mismatch {
                key: field.key.to_string(),
                span: field.key_span,
                kind: MismatchKind::UnknownKey,
            };
            file.mismatch(&mismatch, "", DROPS);
        }
    }
    let help = "The agent has the session's sandbox and servers. Set them in `.codex/config.toml`.";
    for key in ["sandbox_mode", "mcp_servers"] {
        file.ignore(key, "is not applied to an agent", help);
    }
}
