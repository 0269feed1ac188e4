//! Versions side by side, and which of them a name means.

use super::*;

const MANIFEST: &str = "skills/.export-manifest.json";

fn versions() -> Repo {
    let repo = Repo::new();
    for version in ["1.0.0", "2.0.0"] {
        repo.write(
            &format!("skills/sdk/{version}/sdk/SKILL.md"),
            skill("sdk", ""),
        );
        repo.write(
            &format!("skills/sdk/{version}/sdk/metadata.json"),
            "{\"source_commit\": null}",
        );
    }
    repo
}

fn meant(repo: &Repo, argument: &str) -> Value {
    repo.run(&["test", argument, "--format", "json"]).json()["directory"].clone()
}

#[test]
fn the_manifest_wins_then_the_link_then_the_flat_layout() {
    let repo = versions();
    repo.link("skills/sdk/active", "1.0.0");
    for argument in [
        "sdk",
        "skills/sdk",
        "skills/sdk/active",
        "skills/sdk/1.0.0",
        "skills/sdk/active/sdk/SKILL.md",
    ] {
        assert_eq!(meant(&repo, argument), "skills/sdk/1.0.0/sdk", "{argument}");
    }
    let second = json!({"schema_version": "2", "exports": {"sdk": {"active_version": "2.0.0+7", "versions": {}}}});
    let first = json!({"exports": {"sdk": {"active_version": "2.0.0", "versions": ["2.0.0"]}}});
    for manifest in [second, first] {
        assert_eq!(
            meant(repo.write(MANIFEST, manifest.to_string()), "sdk"),
            "skills/sdk/2.0.0/sdk"
        );
    }
    assert_eq!(repo.check(&[]).new_findings(), NONE);

    repo.remove("skills/sdk")
        .write(SKILL, skill("sdk", ""))
        .commit();
    assert_eq!(meant(&repo, "sdk"), "skills/sdk");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    repo.check(&[]).only("drift/missing-metadata");
}

#[test]
fn a_link_loop_is_named_once() {
    let repo = versions();
    repo.commit();
    repo.link("skills/sdk/active", "active");
    for run in [
        repo.check_change(),
        repo.run(&["drift", "sdk", "--format", "json"]),
    ] {
        assert_says(&run.only("drift/broken-version")["message"], &["loop"]);
    }
    let run = repo.run(&["test", "sdk"]);
    assert!(run.code == 1 && run.stdout.contains("loop"), "{run:#?}");
}

#[test]
fn only_the_active_version_must_match_the_checkout() {
    let (pinned, repo) = (Pinned::new(""), versions());
    for (version, commit) in [
        ("1.0.0", pinned.pin.clone()),
        ("2.0.0", pinned.source.commit()),
    ] {
        let metadata = json!({"source_repo": "acme/sdk", "source_commit": commit});
        repo.write(
            &format!("skills/sdk/{version}/sdk/metadata.json"),
            metadata.to_string(),
        );
    }
    let run = repo.link("skills/sdk/active", "2.0.0").check(&[
        "--source",
        &format!("acme/sdk={}", pinned.source.root().display()),
    ]);
    let guards: Vec<_> = run
        .list("units")
        .iter()
        .map(|unit| unit["drift"]["guard"].clone())
        .collect();
    assert_eq!((run.code, guards), (0, vec![json!("skipped"), json!("ok")]));
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    let repo = Repo::new();
    repo.write(".claude/skills/deploy/SKILL.md", skill("deploy", ""));
    assert_eq!(meant(&repo, "deploy"), ".claude/skills/deploy");
    let run = repo.run(&["test", "depoly"]);
    assert!(
        run.code == 2 && run.stderr.contains("Did you mean `deploy`?"),
        "{run:#?}"
    );
}
