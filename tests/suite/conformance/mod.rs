//! Holds skillwire to what the real hosts answered. `conformance/` has the recordings, and no host is needed here.

mod calls;
mod configuration;
mod installs;
mod other_hosts;
mod prompts;
mod recording;
mod restrictions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use self::recording::{Recording, suite};
use crate::support::{Repo, skill, text};

/// What skillwire says otherwise than one host about one case.
struct Difference {
    case: String,
    column: String,
    detail: String,
}

fn differences(recording: &Recording) -> Vec<Difference> {
    match recording.kind.as_str() {
        "settings" | "plugins" | "marketplaces" => configuration::differences(recording),
        "codex" | "copilot" | "gemini-cli" | "opencode" | "instructions" => {
            other_hosts::differences(recording)
        }
        "calls" => calls::differences(recording),
        "installs" | "updates" | "copies" => installs::differences(recording),
        _ => prompts::differences(recording),
    }
}

/// The differences are exactly those that the manual lists with a reason.
fn assert_agrees(name: &str) {
    let recording = Recording::read(&suite(&format!("recorded/{name}.jsonl")));
    let listed = std::fs::read_to_string(suite("differences.toml")).unwrap();
    let listed: serde_json::Value = toml::from_str(&listed).unwrap();
    let mut expected = BTreeSet::new();
    for entry in listed["difference"].as_array().unwrap() {
        if entry["recording"] == name {
            let hosts = entry["hosts"].as_array().unwrap().iter();
            expected.extend(hosts.map(|host| (text(&entry["case"]), text(host))));
        }
    }
    let found = differences(&recording);
    let mut faults = Vec::new();
    for Difference {
        case,
        column,
        detail,
    } in &found
    {
        if !expected.remove(&(case, column)) {
            faults.push(format!("{case}, {column}: {detail}"));
        }
    }
    faults.extend(
        expected
            .iter()
            .map(|(case, column)| format!("{case}, {column}: listed, but agrees")),
    );
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn skills_load_as_recorded() {
    assert_agrees("skills");
}

#[test]
fn generated_skills_load_as_recorded() {
    assert_agrees("generated");
}

#[test]
fn commands_load_as_recorded() {
    assert_agrees("commands");
}

#[test]
fn agents_load_and_have_their_tools_as_recorded() {
    assert_agrees("agents");
}

#[test]
fn copilot_agents_load_as_recorded() {
    assert_agrees("copilot-agents");
}

#[test]
fn settings_apply_as_recorded() {
    assert_agrees("settings");
}

#[test]
fn plugins_load_as_recorded() {
    assert_agrees("plugins");
}

#[test]
fn marketplaces_install_as_recorded() {
    assert_agrees("marketplaces");
}

#[test]
fn calls_find_their_target_as_recorded() {
    assert_agrees("calls");
}

#[test]
fn installed_plugins_work_as_recorded() {
    assert_agrees("installs");
}

#[test]
fn updates_arrive_as_recorded() {
    assert_agrees("updates");
}

#[test]
fn copied_skills_keep_their_files_as_recorded() {
    assert_agrees("copies");
}

#[test]
fn codex_configuration_applies_as_recorded() {
    assert_agrees("codex");
}

#[test]
fn copilot_configuration_applies_as_recorded() {
    assert_agrees("copilot");
}

#[test]
fn gemini_configuration_applies_as_recorded() {
    assert_agrees("gemini-cli");
}

#[test]
fn opencode_configuration_applies_as_recorded() {
    assert_agrees("opencode");
}

#[test]
fn instruction_files_are_read_as_recorded() {
    assert_agrees("instructions");
}

/// `SKILLWIRE_RECORDING` names what `python3 -m conformance generate` wrote.
#[test]
#[allow(clippy::print_stdout, reason = "the figures are what it is run for")]
fn a_fresh_seed_agrees_with_each_host_on_98_in_100() {
    let own = suite("recorded/generated.jsonl");
    let path = std::env::var_os("SKILLWIRE_RECORDING").unwrap_or(own.into());
    let recording = Recording::read(Path::new(&path));
    let mut wrong: BTreeMap<_, _> = recording
        .columns()
        .map(|column| (column.to_owned(), 0))
        .collect();
    for Difference {
        case,
        column,
        detail,
    } in differences(&recording)
    {
        println!("{case}, {column}: {detail}");
        *wrong.get_mut(&column).unwrap() += 1;
    }
    let cases = recording.cases.len();
    for (column, count) in &wrong {
        println!("{column}: {} of {cases} agree", cases - count);
    }
    assert!(
        wrong.values().all(|count| count * 50 <= cases),
        "{wrong:?} of {cases} differ"
    );
}

#[test]
fn a_message_names_the_release_that_was_recorded() {
    let recording = Recording::read(&suite("recorded/settings.jsonl"));
    let repo = Repo::without_git();
    repo.write(
        ".claude/settings.json",
        r#"{"hooks": {"OnSave": [{"hooks": []}]}}"#,
    )
    .write(
        ".mcp.json",
        r#"{"mcpServers": {"a": {"type": "local", "command": "a"}}}"#,
    );
    let run = repo.check(&[]);
    for rule in ["plugin/invalid-hook", "plugin/invalid-server"] {
        let finding = run.only(rule);
        let named = format!("`claude-code` {}", text(&recording.versions["claude-code"]));
        assert_eq!(finding["level"], "warning");
        assert!(text(&finding["message"]).contains(&named), "{finding}");
    }
}

#[test]
fn a_host_that_was_not_run_is_marked_and_is_no_ground_for_an_error() {
    let repo = Repo::without_git();
    repo.write(
        "skills/a/SKILL.md",
        skill("a", "Steps.").replace("description", "summary"),
    )
    .write("skillwire.toml", "hosts = [\"openclaw\"]\n");
    let finding = repo.check(&[]).only("skill/missing-description");
    assert_eq!(finding["level"], "warning");
    assert!(
        text(&finding["message"]).contains("`openclaw` (untested) drops"),
        "{finding}"
    );
}
