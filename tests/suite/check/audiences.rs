//! A fault's level follows from the hosts that the skill is meant for.

use super::{COLON, scan};
use crate::support::{Repo, skill, text};

const NAMELESS: &str = "---\ndescription: Fills in forms.\n---\nBody.\n";

fn level_at(dir: &str, content: &str) -> String {
    let findings = scan(&[(&format!("{dir}/SKILL.md"), content)]).findings("new");
    assert_eq!(findings.len(), 1, "{dir}: {findings:#?}");
    text(&findings[0]["level"]).to_owned()
}

#[test]
fn a_harm_to_a_host_that_only_also_looks_there_is_a_note() {
    assert_eq!(level_at(".gemini/skills/pdf", NAMELESS), "error");
    assert_eq!(level_at(".claude/skills/pdf", NAMELESS), "note");
    assert_eq!(level_at(".github/skills/pdf", COLON), "error");
    assert_eq!(level_at(".gemini/skills/pdf", COLON), "note");
}

#[test]
fn a_skill_that_is_only_shown_gets_notes_and_one_to_install_by_hand_gets_warnings() {
    for content in [
        NAMELESS,
        "No frontmatter.\n",
        &skill("other", ""),
        &skill("pdf", "Read [a](a.md)."),
    ] {
        assert_eq!(level_at("examples/demo/skills/pdf", content), "note");
        assert_eq!(level_at("docs/ja/skills/pdf", content), "note");
    }
    assert_eq!(level_at("library/office/pdf", NAMELESS), "warning");
    assert_eq!(level_at("library/office/pdf", &skill("other", "")), "note");
    assert_eq!(level_at("skills/docs/pdf", NAMELESS), "error");
}

#[test]
fn a_name_with_a_vendors_prefix_is_a_note_unless_a_host_drops_it() {
    assert_eq!(level_at("skills/pdf", &skill("acme-pdf", "")), "note");
    assert_eq!(level_at("skills/acme-pdf", &skill("pdf", "")), "note");
    assert_eq!(
        level_at(".claude/skills/acme-pdf", &skill("acme:pdf", "")),
        "note"
    );
    assert_eq!(
        level_at(".github/skills/acme-pdf", &skill("acme/pdf", "")),
        "error"
    );
    assert_eq!(level_at("skills/pdf", &skill("acmepdf", "")), "warning");
}

#[test]
fn a_linked_command_and_a_plugins_own_skill_keep_their_names() {
    let repo = Repo::without_git();
    repo.write("commands/fire.md", skill("fire", ""))
        .link(".gemini/skills/start/SKILL.md", "../../../commands/fire.md");
    repo.write("studio/.claude-plugin/plugin.json", "{\"name\": \"clay\"}")
        .write("studio/SKILL.md", skill("clay", ""));
    assert_eq!(
        repo.check(&[]).new_findings(),
        [
            "note skill/name-mismatch commands/fire.md:2",
            "note skill/name-mismatch studio/SKILL.md:2"
        ]
    );
}

#[test]
fn a_name_of_its_own_is_a_note_in_a_plugin() {
    let run = scan(&[
        ("studio/.claude-plugin/plugin.json", "{\"name\": \"clay\"}"),
        (
            "studio/skills/rules/SKILL.md",
            &skill("writing-clay-rules-well", ""),
        ),
    ]);
    assert_eq!(
        run.new_findings(),
        ["note skill/name-mismatch studio/skills/rules/SKILL.md:2"]
    );
}

#[test]
fn the_powers_of_a_translation_are_notes_until_a_host_loads_it() {
    let approving = skill("pdf", "").replace("name:", "allowed-tools: Bash\nname:");
    let repo = Repo::new();
    repo.write("README.md", "Skills.\n").commit();
    let level = |repo: &Repo| repo.check_change().only("power/new-approval")["level"].clone();
    assert_eq!(level(repo.write("docs/ja/pdf/SKILL.md", approving)), "note");
    assert_eq!(
        level(repo.link(".claude/skills/pdf", "../../docs/ja/pdf")),
        "warning"
    );
}

#[test]
fn a_skill_that_a_host_does_not_find_is_as_grave_as_the_layout_is_unlikely_to_be_meant() {
    let judged = |dir: &str, config: &str| {
        let repo = Repo::without_git();
        repo.write(&format!("{dir}/pdf/SKILL.md"), skill("pdf", ""))
            .write("skillwire.toml", config);
        let finding = repo.check(&[]).only("skill/not-found");
        format!("{} {}", text(&finding["level"]), finding["data"]["hosts"])
    };
    let (office, chosen) = (".claude/skills/office", "hosts = ['claude-code']");
    assert_eq!(judged(office, ""), r#"warning ["claude-code"]"#);
    assert_eq!(judged(office, chosen), r#"error ["claude-code"]"#);
    assert_eq!(
        judged(".claude/skills/_drafts", chosen),
        r#"note ["claude-code"]"#
    );
    assert_eq!(
        judged(".agents/skills/office", ""),
        r#"note ["gemini-cli"]"#
    );
}

#[test]
fn a_nested_skill_that_a_manifest_lists_or_that_the_installer_falls_back_on_is_found() {
    let repo = Repo::without_git();
    repo.write("skills/a/b/pdf/SKILL.md", skill("pdf", ""))
        .write(
            ".claude-plugin/plugin.json",
            r#"{"name": "p", "skills": ["./skills/a/b/pdf"]}"#,
        );
    assert_eq!(repo.check(&[]).new_findings(), [""; 0]);
    repo.remove(".claude-plugin");
    assert_eq!(repo.check(&[]).new_findings(), [""; 0]);
    repo.write("skills/docx/SKILL.md", skill("docx", ""));
    let finding = repo.check(&[]).only("skill/not-found");
    assert_eq!(finding["data"]["hosts"][0], "skills-installer");
}
