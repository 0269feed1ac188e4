//! Removing a target brings the untouched file that names it into scope.

use super::*;

fn assert_breaks(run: &Run, referrer: &str, rule: &str) {
    assert!(
        run.units().contains(&format!("affected {referrer}")),
        "{:?}",
        run.units()
    );
    assert_eq!(run.only(rule)["path"], referrer);
    assert_eq!(run.code, 1);
}

#[test]
fn a_marketplace_entry_follows_its_plugin() {
    let repo = with_plugin();
    repo.write(
        MARKETPLACE,
        marketplace(r#"{"name": "review", "source": "./plugins/review"}"#),
    )
    .commit();
    assert_breaks(
        &repo
            .rename("plugins/review", "plugins/audit")
            .check_change(),
        MARKETPLACE,
        "plugin/broken-reference",
    );
    repo.check(&["--base", "HEAD~1", "--fix"]);
    assert!(repo.read(MARKETPLACE).contains("\"./plugins/audit\""));
}

#[test]
fn a_manifest_follows_its_components() {
    let repo = Repo::new();
    repo.write(
        PLUGIN,
        r#"{"name": "review", "skills": ["./skills/deploy"], "hooks": "./h.json"}"#,
    );
    repo.write("plugins/review/skills/deploy/SKILL.md", skill(""))
        .write("plugins/review/h.json", "{}")
        .commit();
    assert_breaks(
        &repo.remove("plugins/review/skills").check_change(),
        PLUGIN,
        "plugin/broken-reference",
    );
    repo.write(
        "plugins/review/h.json",
        format!("{{{}}}", hooks("Stop", "", "a")),
    );
    assert_eq!(
        repo.check_change().only("power/new-hook")["path"],
        "plugins/review/h.json"
    );
}

#[test]
fn a_hook_follows_its_script() {
    let repo = with_plugin();
    repo.write(
        HOOKS,
        format!("{{{}}}", hooks("Stop", "", "${CLAUDE_PLUGIN_ROOT}/a.sh")),
    )
    .write("plugins/review/a.sh", "a");
    repo.write(
        SETTINGS,
        format!("{{{}}}", hooks("Stop", "", "\"$CLAUDE_PROJECT_DIR\"/b.sh")),
    )
    .write("b.sh", "b");
    repo.write(SKILL, skill(&hooks("Stop", "", "./tools/c.sh")))
        .write("tools/c.sh", "c")
        .commit();
    assert_eq!(
        repo.write("b.sh", "d").check_change().new_findings(),
        ["note power/changed-script b.sh:1"]
    );
    for (script, referrer) in [
        ("plugins/review/a.sh", HOOKS),
        ("b.sh", SETTINGS),
        ("tools/c.sh", SKILL),
    ] {
        assert_breaks(
            &repo.remove(script).check_change(),
            referrer,
            "plugin/broken-reference",
        );
    }
}

#[test]
fn a_skill_follows_the_agent_that_it_runs_in() {
    let repo = Repo::new();
    repo.write(AGENT, agent("tools: Read"))
        .write(SKILL, skill("context: fork\nagent: reviewer"))
        .commit();
    assert_eq!(
        repo.edit(AGENT, "Read the", "Study the")
            .check_change()
            .units(),
        [format!("changed {AGENT}")]
    );
    let widened = repo
        .edit(AGENT, "tools: Read", "tools: Bash")
        .check_change();
    assert_eq!((widened.units().len(), powers(&widened).len()), (2, 1));
    assert_breaks(
        &repo
            .edit(AGENT, "name: reviewer", "name: critic")
            .check_change(),
        SKILL,
        "agent/broken-reference",
    );
}

#[test]
fn an_agent_follows_its_skills_and_its_files() {
    let repo = with_plugin();
    let path = "plugins/review/agents/reviewer.md";
    repo.write(
        path,
        agent("skills: [review:deploy, users-own]") + "See ${CLAUDE_PLUGIN_ROOT}/notes.txt.\n",
    );
    repo.write("plugins/review/skills/deploy/SKILL.md", skill(""))
        .write("plugins/review/notes.txt", "a")
        .commit();
    assert_eq!(repo.check(&[]).new_findings(), [""; 0]);
    for target in ["plugins/review/skills", "plugins/review/notes.txt"] {
        assert_breaks(
            &repo.remove(target).check_change(),
            path,
            "agent/broken-reference",
        );
    }
}

#[test]
fn a_new_manifest_brings_its_untouched_hooks_to_life() {
    let repo = Repo::new();
    repo.write(HOOKS, format!("{{{}}}", hooks("Stop", "", "a")))
        .commit();
    assert_eq!(
        repo.write(PLUGIN, r#"{"name": "review"}"#)
            .check_change()
            .only("power/new-hook")["path"],
        HOOKS
    );
}
