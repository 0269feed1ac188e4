//! A step that uses `google-github-actions/run-gemini-cli`. It checks no actor and never asks, so the only limits are
//! the workflow's conditions and the step's `settings`.

use super::{permission, settings};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::settings::{self as keys, Key};
use crate::hosts::common::step_inputs::{self, entries};
use crate::hosts::common::tools;
use crate::hosts::common::workflow;
use crate::model::grant::Capability::*;
use crate::model::grant::{Decision, Extent, Grants, Setting};
use crate::syntax::Node;

const ACTION: &str = "google-github-actions/run-gemini-cli";

pub(super) const WORKFLOW: HostFile = workflow::file(
    ".github/workflows/*.yml",
    |file| workflow::each_step(file, ACTION, step),
    |source| workflow::uses(source, ACTION),
);

const INPUTS: &[Key] = &[
    Key::when("on", BeStartedByAnyone, is_open)
        .because("anyone can cause one of its events, and no `if` limits who can trigger it"),
    Key::allows("on", BeStartedOn)
        .because("it is among the workflow's events, and no `if` limits who can trigger it")
        .under(is_open),
    Key::allows("extensions", RunPackages).items_by(|inputs| entries(inputs, "extensions")),
    Key::allows("gemini_cli_version", RunOtherBuild)
        .only_if(is_a_git_ref)
        .because("`gemini_cli_version` is a git ref"),
    Key::allows("gcp_access_token_scopes", UseTokenScopes)
        .items_by(|inputs| entries(inputs, "gcp_access_token_scopes")),
];

const UNLIMITED: &[Key] = &[Key::when("settings", RunEveryToolUnasked, |_| false)
    .because("it never asks, and its `settings` have no `tools.core`")];

fn is_open(inputs: &Fields<'_>) -> bool {
    inputs.has("on")
}

fn is_a_git_ref(inputs: &Fields<'_>) -> bool {
    let version = inputs.text("gemini_cli_version").unwrap_or_default();
    let is_a_release = version
        .trim_start_matches('v')
        .split('.')
        .next()
        .is_some_and(|major| major.len() < 4 && major.parse::<u8>().is_ok());
    !is_a_release
        && !version.contains("${{")
        && !matches!(version, "latest" | "preview" | "nightly")
}

fn step(file: &mut FileReader<'_>, inputs: &Fields<'_>) -> Grants {
    let document = inputs
        .get("settings")
        .and_then(|input| step_inputs::document(file, input));
    let (source, tree) = document.unwrap_or_else(|| (file.source.clone(), Node::EMPTY_MAP));
    let mut grants = file.read_inner(&source, &tree, settings::add_grants);
    grants.top = inputs.top();
    let own = Fields::of_file(&source, Some(&tree));
    // Every tool that it has is approved already, and older releases call the list `coreTools`.
    grants
        .permissions
        .retain(|list| list.key != "tools.allowed");
    grants.permissions.push(tools::items(
        &own,
        "coreTools",
        Decision::Approve,
        &permission::SPELLING,
        permission::parse,
    ));
    let is_limited = own.has("tools.core") || own.has("coreTools");
    let extent = Extent::Switch {
        grants: !is_limited,
        by_default: false,
    };
    grants.settings.extend(
        keys::read(inputs, UNLIMITED)
            .into_iter()
            .map(|setting| Setting {
                extent: extent.clone(),
                ..setting
            }),
    );
    grants.settings.extend(keys::read(inputs, INPUTS));
    grants
}
