//! A step that uses `openai/codex-action`.

use super::{config, keys};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::step_inputs::{self, entries};
use crate::hosts::common::workflow;
use crate::model::grant::Capability::*;
use crate::model::grant::{Extent, Grants};
use crate::syntax::{Node, Span, toml, yaml};
use crate::text::paths;

const ACTION: &str = "openai/codex-action";

pub(super) const WORKFLOW: HostFile = workflow::file(
    ".github/workflows/*.yml",
    |file| workflow::each_step(file, ACTION, step),
    |source| workflow::uses(source, ACTION),
);

const BYPASS: &str = "--dangerously-bypass-approvals-and-sandbox";
const OPTIONS: &[(&str, &str)] = &[
    ("--yolo", BYPASS),
    ("-s", "--sandbox"),
    ("-c", "--config"),
    ("--add-dir", "--add-dir"),
    ("--search", "--search"),
];

const INPUTS: &[Key] = &[
    Key::when("allow-users", BeStartedByAnyone, is_open),
    Key::allows("allow-users", BeStartedBy)
        .items_by(|it| entries(it, "allow-users"))
        .overruled_if(is_open)
        .implied_if(is_open),
    Key::allows("on", BeStartedOn)
        .because("it is among the workflow's events, and no `if` limits who can trigger it")
        .only_if(is_open)
        .under(is_open),
    Key::allows("allow-bots", BeStartedBy).items_by(|it| {
        let switch = it.get("allow-bots").filter(|_| it.is_on("allow-bots"));
        switch
            .map(|switch| it.item(switch.span, "github-actions[bot]"))
            .into_iter()
            .collect()
    }),
    Key::allows("allow-bot-users", BeStartedBy).items_by(|it| entries(it, "allow-bot-users")),
    Key::when("sandbox", LeaveSandbox, |it| {
        it.is("sandbox", "danger-full-access")
    }),
    Key::when("sandbox", WriteInWorkspace, |it| {
        !it.is("sandbox", "read-only")
    })
    .overruled_if(|it| it.is("sandbox", "danger-full-access")),
    Key::when("safety-strategy", KeepSudo, |it| {
        it.is("safety-strategy", "read-only unsafe")
    })
    .overruled_if(|it| it.is("safety-strategy", "unsafe")),
    Key::when("safety-strategy", RunAsRunner, |it| {
        it.is("safety-strategy", "unsafe")
    }),
    Key::allows("codex-home", LoadFrom),
    Key::allows("responses-api-endpoint", SendModelTraffic),
];

const ARGUMENTS: &[Key] = &[
    Key::when(BYPASS, LeaveSandbox, |it| it.has(BYPASS))
        .because("`codex-args` switches the sandbox off"),
    Key::when("--sandbox", LeaveSandbox, |it| {
        it.strings("--sandbox")
            .any(|(_, mode)| mode == "danger-full-access")
    }),
    Key::when("--search", SearchLiveWeb, |it| it.has("--search"))
        .because("`codex-args` has `--search`"),
    Key::allows("--add-dir", WriteFromSandbox),
];

fn is_open(inputs: &Fields<'_>) -> bool {
    entries(inputs, "allow-users")
        .iter()
        .any(|user| user.label == "*")
}

fn step(file: &mut FileReader<'_>, inputs: &Fields<'_>) -> Grants {
    let options = step_inputs::options(file, inputs, "codex-args", OPTIONS);
    let top = step_inputs::near(inputs, "codex-args");
    let arguments = inputs.of_part(&options, top);
    let overrides = overrides(&arguments, top).unwrap_or_else(|| {
        file.leave_unread("the `--config` options in `codex-args` do not make one table");
        Node::EMPTY_MAP
    });
    let configuration = inputs.of_part(&overrides, top);
    let tables = [
        (inputs, INPUTS),
        (&arguments, ARGUMENTS),
        (&configuration, keys::SETTINGS),
    ];
    let mut settings: Vec<_> = tables
        .into_iter()
        .flat_map(|(fields, keys)| settings::read(fields, keys))
        .collect();
    // There are several ways to leave the sandbox, and to go from one to another is no gain.
    let has_left = settings.iter().any(|it| {
        it.capability == LeaveSandbox && matches!(it.extent, Extent::Switch { grants: true, .. })
    });
    for setting in settings
        .iter_mut()
        .filter(|it| it.capability == LeaveSandbox)
    {
        setting.is_implied |= has_left;
    }
    read_home(file, inputs);
    Grants {
        settings,
        mode: Some(config::mode(&configuration)),
        ..Grants::none(inputs.top())
    }
}

/// The configuration in a `codex-home` of the repository.
fn read_home(file: &mut FileReader<'_>, inputs: &Fields<'_>) {
    let Some(home) = inputs
        .text("codex-home")
        .and_then(|dir| local_path("", dir))
        .filter(|dir| dir != ".codex")
    else {
        return;
    };
    let path = paths::join(&home, "config.toml");
    if file.unit.named_paths.last() == Some(&path) {
        return;
    }
    file.unit.named_paths.push(path.clone());
    if let Some((source, tree)) = file
        .attach(&path)
        .and_then(|_| config::FILE.peek(file.files, &path))
    {
        let grants = file.read_inner(&source, &tree, config::FILE.read);
        file.part("configuration", &path, "", grants);
    }
}

/// The configuration that `--config key=value` sets. A value that is no TOML is a string.
fn overrides(arguments: &Fields<'_>, top: Span) -> Option<Node> {
    let line = |(_, setting): (Span, &str)| {
        let (key, value) = setting.split_once('=')?;
        let is_toml = toml::parse_text(setting, &|_| 0).is_ok();
        Some(if is_toml {
            format!("{setting}\n")
        } else {
            format!("{key} = {}\n", yaml::quoted(value))
        })
    };
    let text: String = arguments.strings("--config").filter_map(line).collect();
    toml::parse_text(&text, &|_| top.start).ok()
}
