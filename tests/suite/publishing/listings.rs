//! Plugins, skills, agents and links that a list leaves out.

use serde_json::json;

use super::*;
use crate::support::change::{GONE, NOTHING};

#[test]
fn a_new_plugin_is_listed_in_its_place() {
    let repo = shop(
        &[],
        &[(
            "plugins/kiln/.claude-plugin/plugin.json",
            r#"{"name": "kiln"}"#,
        )],
    );
    let mended: Value =
        serde_json::from_str(&suggested("release/unlisted-plugin", &repo, MARKETPLACE)).unwrap();
    assert_eq!(
        mended["plugins"],
        json!([entry("docs"), entry("kiln"), entry("ops")])
    );
}

#[test]
fn only_a_plugin_among_listed_ones_has_to_be_listed() {
    assert_told_apart(
        "release/",
        &[
            "plugins/kiln/.claude-plugin/plugin.json",
            "plugins/kiln/commands/a.md",
        ],
        &[
            "labs/kiln/.claude-plugin/plugin.json",
            "plugins/template/.claude-plugin/plugin.json",
            "plugins/shared/util.json",
            "plugins/kiln/.codex-plugin/plugin.json",
        ],
        |path| shop(&[], &[(path, r#"{"name": "kiln"}"#)]),
    );
    let new = [(
        "plugins/kiln/.claude-plugin/plugin.json",
        r#"{"name": "kiln"}"#,
    )];
    let unlisted = (
        "plugins/lab/.claude-plugin/plugin.json",
        r#"{"name": "lab"}"#,
    );
    assert_eq!(levels("release/", &shop(&[unlisted], &new)), NOTHING);
    assert_eq!(
        levels(
            "release/",
            &shop(
                &[(
                    WORKFLOW,
                    &bot("push", "./list > .claude-plugin/marketplace.json")
                )],
                &new
            )
        ),
        NOTHING
    );
    assert_eq!(
        levels(
            "release/",
            &shop(
                &[("skillwire.toml", "exclude = [\"plugins/kiln/**\"]")],
                &new
            )
        ),
        NOTHING
    );
}

#[test]
fn a_lost_entry_is_one_finding_whose_fix_restores_it() {
    let repo = shop(&[], &[(MARKETPLACE, &marketplace(&[entry("docs")]))]);
    assert_eq!(
        suggested("release/unlisted-plugin", &repo, MARKETPLACE),
        marketplace(&[entry("docs"), entry("ops")])
    );
    assert_eq!(
        said("release/", &repo.check(&["--base", "HEAD~1"])).len(),
        1
    );

    let remote = json!({"name": "ops", "source": {"source": "github", "repo": "acme/ops"}});
    assert_eq!(
        levels(
            "release/",
            &shop(
                &[],
                &[(MARKETPLACE, &marketplace(&[entry("docs"), remote]))]
            )
        ),
        NOTHING
    );
}

#[test]
fn a_skill_has_to_be_in_one_of_the_lists_that_share_its_folder() {
    let listed = |name: &str, skills: &[&str]| json!({"name": name, "source": "./", "strict": false, "skills": skills});
    let (first, second) = (
        listed("one", &["./skills/a"]),
        listed("two", &["./skills/b"]),
    );
    let [a, b, c] = ["a", "b", "c"].map(|name| skill(name, "Go."));
    let old = marketplace(&[first.clone(), second.clone()]);
    let base = [
        (MARKETPLACE, &*old),
        ("skills/a/SKILL.md", &a),
        ("skills/b/SKILL.md", &b),
    ];
    let added = ("skills/c/SKILL.md", &*c);
    assert_eq!(levels("release/", &changed(&base, &[added])), ["warning"]);
    assert_eq!(
        levels(
            "release/",
            &changed(&base, &[("skills/drafts/c/SKILL.md", &c)])
        ),
        NOTHING
    );
    let with_a_third = marketplace(&[first, second, listed("three", &["./skills/c"])]);
    assert_eq!(
        levels(
            "release/",
            &changed(&base, &[added, (MARKETPLACE, &with_a_third)])
        ),
        NOTHING
    );
}

#[test]
fn an_agent_or_a_command_has_to_be_in_a_list_that_had_them_all() {
    for key in ["agents", "commands"] {
        let listing = |names: &[&str]| {
            json!({"name": "docs", key: Vec::from_iter(names.iter().map(|it| format!("./{key}/{it}.md")))}).to_string()
        };
        let [a, b, c, readme] =
            ["a", "b", "c", "README"].map(|name| format!("plugins/docs/{key}/{name}.md"));
        let [first, second, third] = ["a", "b", "c"].map(|name| skill(name, "Go."));
        let both = listing(&["a", "b"]);
        let base = [(MANIFEST, &*both), (&a, &first), (&b, &second)];
        let mended = suggested(
            "release/unlisted-component",
            &shop(&base, &[(&c, &third)]),
            MANIFEST,
        );
        assert_eq!(mended.replace(' ', ""), listing(&["a", "b", "c"]));
        assert_eq!(
            levels("release/", &shop(&base, &[(MANIFEST, &listing(&["a"]))])),
            ["warning"]
        );

        assert_eq!(
            levels("release/", &shop(&base, &[(&readme, "Notes.\n")])),
            NOTHING
        );
        let first_list = shop(&base[1..], &[(MANIFEST, &listing(&["a"]))]);
        assert_eq!(levels("release/unlisted", &first_list), ["warning"]);
        // The list's broken path has the finding.
        assert_eq!(
            levels("release/", &shop(&base, &[(&b, GONE), (&c, &second)])),
            NOTHING
        );
        let chosen = [(MANIFEST, &*listing(&["a"])), (&a, &first), (&b, &second)];
        assert_eq!(levels("release/", &shop(&chosen, &[(&c, &third)])), NOTHING);
    }
}

fn linked(names: &[&str]) -> Repo {
    let repo = Repo::new();
    for name in ["a", "b"] {
        repo.write(
            &format!(".agents/skills/{name}/SKILL.md"),
            skill(name, "Go."),
        );
    }
    for name in names {
        repo.link(
            &format!(".claude/skills/{name}"),
            &format!("../../.agents/skills/{name}"),
        );
    }
    repo.commit();
    repo
}

#[test]
fn a_folder_that_linked_every_skill_needs_the_new_one() {
    let add = |repo: Repo| {
        repo.write(".agents/skills/c/SKILL.md", skill("c", "Go."));
        repo
    };
    let finding = add(linked(&["a", "b"]))
        .check_change()
        .only("release/unlinked-skill");
    assert_eq!(
        finding["help"],
        "Add the link, as with `ln -s -- ../../.agents/skills/c .claude/skills/c`."
    );
    assert_eq!(levels("release/", &add(linked(&["a"]))), NOTHING);
    assert_eq!(
        levels(
            "release/",
            add(linked(&["a", "b"])).link(".claude/skills/c", "../../.agents/skills/c")
        ),
        NOTHING
    );
}

#[test]
fn one_deleted_link_is_a_slip_and_all_of_them_are_a_decision() {
    assert_eq!(
        levels("release/", linked(&["a", "b"]).remove(".claude/skills/b")),
        ["warning"]
    );
    assert_eq!(
        levels("release/", linked(&["a", "b"]).remove(".claude")),
        NOTHING
    );
}

#[test]
fn a_link_under_another_name_or_an_internal_skill_needs_no_more() {
    let (repo, entry) = (linked(&["a", "b"]), ".agents/skills/c/SKILL.md");
    repo.write(entry, skill("c", "Go."))
        .link(".claude/skills/other", "../../.agents/skills/c");
    assert_eq!(levels("release/", &repo), NOTHING);
    let internal = skill("c", "Go.").replacen("name:", "metadata: {internal: true}\nname:", 1);
    assert_eq!(
        levels("release/", linked(&["a", "b"]).write(entry, internal)),
        NOTHING
    );
}

#[test]
fn to_drop_many_entries_is_a_decision_that_needs_only_its_renames() {
    let names = ["docs", "ops", "a", "b", "c", "d"];
    let repo = shop(&[], &[(MARKETPLACE, &marketplace(&names.map(entry)))]);
    for name in &names[2..] {
        repo.write(&format!("plugins/{name}/commands/go.md"), "Go.\n");
    }
    repo.commit();
    let run = repo
        .write(MARKETPLACE, marketplace(&[entry("docs"), entry("ops")]))
        .check_change();
    assert_eq!(
        run.only("release/missing-rename")["data"]["plugins"],
        json!(names[2..])
    );
    assert_eq!(said("release/", &run).len(), 1);
}

#[test]
fn a_new_plugins_skill_is_linked_if_those_of_all_the_others_were() {
    let with = |linked: &[(&str, &str)]| {
        let repo = Repo::new();
        repo.write(PDF, skill("pdf", "Go."))
            .write("plugins/ops/skills/deploy/SKILL.md", skill("deploy", "Go."));
        for (plugin, name) in linked {
            repo.link(
                &format!(".agents/skills/{name}"),
                &format!("../../plugins/{plugin}/skills/{name}"),
            );
        }
        repo.commit();
        repo.write("plugins/kiln/skills/fire/SKILL.md", skill("fire", "Go."));
        repo
    };
    let all = [("docs", "pdf"), ("ops", "deploy")];
    assert_eq!(
        with(&all).check_change().only("release/unlinked-skill")["help"],
        "Add the link, as with `ln -s -- ../../plugins/kiln/skills/fire .agents/skills/fire`."
    );
    assert_eq!(levels("release/", &with(&all[..1])), NOTHING);
    let repo = with(&all);
    repo.remove("plugins/kiln")
        .write("plugins/_template/skills/a/SKILL.md", skill("a", "Go."));
    assert_eq!(levels("release/", &repo), NOTHING);
    let repo = with(&all);
    repo.link(".agents/skills/fire", "../../plugins/kiln/skills/fire");
    assert_eq!(levels("release/", &repo), NOTHING);
}
