//! A file that the host drops grants nothing and restricts nothing.

use super::{
    ANY_COMMAND, DENY_BASH, MANIFEST, SETTINGS, SKILL, assert_nothing_new, assert_reports,
    committed, for_each, hook, new_powers, with_bash,
};

/// Settings that deny `Bash` on line 1, and that Claude Code drops for a slip on line 2.
const SLIPS: [&str; 3] = [
    "{\"permissions\": {\"deny\": [\"Bash\"]}\n,}",
    "{\"permissions\": {\"deny\": [\"Bash\"]}\n// A comment.\n}",
    "{\"permissions\": {\"deny\": [\"Bash\"],\n\"allow\": \"Read\"}}",
];

#[test]
fn a_slip_that_drops_the_settings_lifts_their_deny_list() {
    for_each(SLIPS, |settings| {
        let repo = committed(&[(SETTINGS, DENY_BASH)]);
        repo.write(SETTINGS, settings);
        let run = repo.check_change();
        let finding = "warning power/lifted-restriction .claude/settings.json:2";
        assert_reports(&run, finding, "can now run any shell command");
        assert_reports(&run, finding, "the host drops `.claude/settings.json`");
    });
}

#[test]
fn settings_that_were_dropped_already_had_nothing_to_lift() {
    for_each(SLIPS, |settings| {
        let repo = committed(&[(SETTINGS, settings)]);
        repo.remove(SETTINGS);
        assert_nothing_new(&repo.check_change());
    });
}

#[test]
fn mending_dropped_settings_brings_their_approvals_into_force() {
    let mended = r#"{"permissions": {"allow": ["Bash"], "deny": ["Read"]}}"#;
    let slips = [("}}", "},}"), (r#"["Read"]"#, r#""Read""#)];
    for_each(slips, |(right, wrong)| {
        let repo = committed(&[(SETTINGS, &mended.replace(right, wrong))]);
        repo.write(SETTINGS, mended);
        let finding = "warning power/new-approval .claude/settings.json:1";
        assert_reports(&repo.check_change(), finding, ANY_COMMAND);
    });
}

#[test]
fn mending_a_dropped_plugins_manifest_brings_its_hooks_into_force() {
    let manifest = "p/.claude-plugin/plugin.json";
    let repo = committed(&[
        (manifest, r#"{"name": "p",}"#),
        ("p/hooks/hooks.json", &hook("Stop", "sh x")),
    ]);
    repo.write(manifest, MANIFEST);
    let finding = "warning power/new-hook p/hooks/hooks.json:1";
    assert_reports(&repo.check_change(), finding, "`p` can now run `sh x`");
}

#[test]
fn mending_the_case_of_a_skill_file_brings_its_approvals_into_force() {
    let miscased = ".claude/skills/a/skill.md";
    let repo = committed(&[(miscased, &with_bash("a"))]);
    repo.rename(miscased, SKILL);
    let finding = format!("warning power/new-approval {SKILL}:4");
    assert_reports(&repo.check_change(), &finding, ANY_COMMAND);
}

#[test]
fn a_denial_that_another_file_of_the_root_keeps_is_not_lifted() {
    let repo = committed(&[
        (SETTINGS, DENY_BASH),
        (".claude/settings.local.json", DENY_BASH),
    ]);
    repo.write(".claude/settings.local.json", SLIPS[0]);
    assert_eq!(new_powers(&repo.check_change()), [""; 0]);
}
