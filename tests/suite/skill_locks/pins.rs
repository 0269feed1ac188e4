//! Pins whose content is elsewhere: a marketplace's `sha`, `gh skill` metadata and submodules.

use super::*;

const MARKET: &str = ".claude-plugin/marketplace.json";

/// Entry N is on line N + 2.
fn market(pins: &[&str]) -> String {
    let entry = |(index, pin)| {
        format!(
            r#"{{"name": "p{index}", "source": {{"source": "github", "repo": "acme/p{index}"{pin}}}}}"#
        )
    };
    let entries: Vec<_> = pins.iter().enumerate().map(entry).collect();
    format!(
        "{{\"name\": \"acme\", \"owner\": {{\"name\": \"Acme\"}}, \"plugins\": [\n{}]}}\n",
        entries.join(",\n")
    )
}

fn pin(key: &str, id: &str) -> String {
    format!(r#", "{key}": "{id}""#)
}

#[test]
fn a_marketplace_entry_with_no_sha_is_a_warning_only_among_pinned_ones() {
    let scan = |pins: &[&str]| {
        Repo::without_git()
            .write(MARKET, market(pins))
            .check(&[])
            .new_findings()
    };
    assert_eq!(
        scan(&[""]),
        [format!("note drift/missing-install-pin {MARKET}:2")]
    );
    assert_eq!(
        scan(&[&pin("sha", OLD), &pin("sha", NEW), ""]),
        [format!("warning drift/missing-install-pin {MARKET}:4")]
    );
}

#[test]
fn each_way_to_miswrite_a_sha_is_one_finding() {
    for (written, level) in [
        (pin("sha", "3c048aa"), "error"),
        (pin("ref", OLD), "warning"),
        (pin("commit", OLD), "warning"),
    ] {
        let run = Repo::without_git()
            .write(MARKET, market(&[&written]))
            .check(&[]);
        assert_eq!(
            run.new_findings(),
            [format!("{level} drift/malformed-install-pin {MARKET}:2")]
        );
    }
}

#[test]
fn a_moved_sha_is_a_note_and_a_removed_one_is_left_to_the_power_rules() {
    let repo = Repo::new();
    repo.write(MARKET, market(&[&pin("sha", OLD)])).commit();
    assert_eq!(
        repo.edit(MARKET, OLD, NEW).check_change().new_findings(),
        [format!("note drift/changed-install-pin {MARKET}:2")]
    );
    assert_eq!(
        found(&repo.edit(MARKET, "acme/p0", "other/p0").check_change()),
        [""; 0]
    );
    assert_eq!(
        found(&repo.edit(MARKET, &pin("sha", NEW), "").check_change()),
        [""; 0]
    );
}

fn from_gh() -> Repo {
    let repo = Repo::new();
    let metadata = format!(
        "metadata:\n    github-path: skills/pdf\n    github-ref: refs/heads/main\n    github-repo: https://github.com/acme/skills\n    github-tree-sha: {OLD}\nname:"
    );
    repo.write(PDF, skill("pdf", "One.").replace("name:", &metadata))
        .commit();
    repo
}

#[test]
fn a_gh_skill_is_reported_when_its_text_changes_without_its_tree() {
    assert_eq!(found(&from_gh().check(&[])), [""; 0]);
    assert_eq!(
        found(&from_gh().edit(PDF, "One.", "Two.").check_change()),
        [format!("warning drift/edited-install {PDF}:10")]
    );
    let updated = from_gh()
        .edit(PDF, "One.", "Two.")
        .edit(PDF, OLD, NEW)
        .check_change();
    assert_eq!(
        found(&updated),
        [format!("note drift/changed-install-pin {PDF}:6")]
    );
    let moved = from_gh()
        .edit(PDF, "refs/heads/main", "refs/tags/v1")
        .rename(".agents", ".claude")
        .check_change();
    assert_eq!(found(&moved), [""; 0]);
}

#[test]
fn gh_metadata_is_checked_for_form_origin_and_removal() {
    for (from, to, rule) in [
        (OLD, "main", "malformed-install-pin"),
        ("acme/skills", "other/skills", "changed-install-pin"),
        ("github-tree-sha", "github-x", "removed-install-pin"),
        ("metadata:", "notes:", "removed-install-pin"),
    ] {
        let run = from_gh().edit(PDF, from, to).check_change();
        assert_eq!(
            (
                found(&run).len(),
                &run.only(&format!("drift/{rule}"))["level"]
            ),
            (1, &"warning".into())
        );
    }
}

/// Commits the working tree with a submodule at `path`, and checks that change.
fn with_submodule(repo: &Repo, path: &str, commit: &str) -> Run {
    std::fs::create_dir_all(repo.root().join(path)).unwrap();
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{commit},{path}"),
    ]);
    repo.check_change()
}

fn declared(path: &str) -> Repo {
    let repo = Repo::new();
    repo.commit();
    repo.write(
        ".gitmodules",
        format!("[submodule \"x\"]\n\tpath = {path}\n\turl = git@github.com:acme/kit.git\n"),
    );
    repo
}

#[test]
fn a_submodule_of_skills_is_a_gap_and_its_move_a_warning() {
    let path = ".claude/skills/kit";
    let repo = declared(path);
    let added = with_submodule(&repo, path, OLD);
    assert_eq!(
        (found(&added), gap_kinds(&added)),
        (vec![], vec![format!("submodule {path}")])
    );
    assert_eq!(gap_kinds(&repo.check(&[])), gap_kinds(&added));
    let moved = with_submodule(&repo, path, NEW).only("drift/changed-install-pin");
    assert_eq!(
        (
            text(&moved["level"]),
            text(&moved["path"]),
            text(&moved["data"]["to"])
        ),
        ("warning", path, NEW)
    );
    let redirected = repo.edit(".gitmodules", "acme", "other").check_change();
    assert_eq!(
        found(&redirected),
        ["warning drift/changed-install-pin .gitmodules:3"]
    );
    assert_eq!(
        found(&repo.remove(".gitmodules").check_change()),
        [format!("warning drift/malformed-install-pin {path}:1")]
    );
}

#[test]
fn a_vendored_submodule_counts_once_a_hosts_link_leads_into_it() {
    let repo = declared("vendor/kit");
    assert_eq!(with_submodule(&repo, "vendor/kit", OLD).units(), [""; 0]);
    let linked = repo
        .link(".claude/skills/pdf", "../../vendor/kit/pdf")
        .check_change();
    assert_eq!(gap_kinds(&linked), ["submodule vendor/kit"]);
    assert_eq!(gap_kinds(&repo.check(&[])), ["submodule vendor/kit"]);
}
