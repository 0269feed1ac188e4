//! `skills-lock.json`.

use serde_json::json;

use super::*;

const LOCK: &str = "skills-lock.json";
const GUIDE: &str = ".agents/skills/pdf/references/a.md";

fn lock(hash: &str) -> String {
    let entry = json!({"source": "acme/skills", "sourceType": "github", "computedHash": hash});
    format!("{:#}\n", json!({"version": 1, "skills": {"PDF": entry}}))
}

fn hash(body: &str) -> String {
    sha256(format!("references/a.mda\nSKILL.md{}", skill("pdf", body)))
}

fn installed() -> Repo {
    let repo = Repo::new();
    repo.write(LOCK, lock(&hash("One.\nTwo.")))
        .write(PDF, skill("pdf", "One.\nTwo."))
        .write(GUIDE, "a\n");
    repo.link(".claude/skills/pdf", "../../.agents/skills/pdf")
        .write("skills/own/SKILL.md", skill("own", "Own."))
        .commit();
    repo
}

#[test]
fn the_installers_own_hash_matches() {
    let repo = Repo::without_git();
    repo.write(
        LOCK,
        lock("18827dc00b1d31760fe6e2ee2c8fd60c2819a9004a56a4a0571eb4db51c123e9"),
    );
    repo.write(PDF, "s\n").write(GUIDE, "a\n");
    assert_eq!(found(&repo.check(&[])), [""; 0]);
    repo.write(GUIDE, "b\n");
    assert_eq!(
        found(&repo.check(&[])),
        ["note drift/edited-install skills-lock.json:7"]
    );
}

#[test]
fn an_edit_brings_in_the_lock_and_is_reported_on_its_line() {
    let repo = installed();
    let run = repo.edit(PDF, "Two.", "Three.").check_change();
    assert_eq!(
        run.units(),
        [format!("changed {PDF}"), format!("affected {LOCK}")]
    );
    assert_eq!(
        found(&run),
        [format!("warning drift/edited-install {PDF}:6")]
    );
    // The copy differs already, and this edit is still the change's own.
    assert_eq!(
        found(&repo.write(GUIDE, "b\n").check_change()),
        [format!("warning drift/edited-install {GUIDE}:1")]
    );
}

#[test]
fn an_edit_to_another_skill_leaves_the_lock_out() {
    assert_eq!(
        installed()
            .edit("skills/own/SKILL.md", "Own.", "Mine.")
            .check_change()
            .units(),
        ["changed skills/own/SKILL.md"]
    );
}

#[test]
fn a_comment_cannot_silence_the_edit_that_adds_it() {
    let repo = installed();
    let ignore = "<!-- skillwire: ignore[drift/*] ours -->";
    assert_eq!(
        found(
            &repo
                .edit(PDF, "Two.", &format!("{ignore}\nThree."))
                .check_change()
        )
        .len(),
        1
    );
}

#[test]
fn a_link_that_becomes_an_edited_copy_is_reported() {
    let repo = installed();
    repo.remove(".claude/skills/pdf")
        .write(".claude/skills/pdf/SKILL.md", skill("pdf", "Other."));
    assert_eq!(
        found(&repo.check_change()),
        ["warning drift/edited-install .claude/skills/pdf/SKILL.md:5"]
    );
}

#[test]
fn an_update_is_a_note_and_a_hash_that_moves_alone_a_warning() {
    let repo = installed();
    repo.write(LOCK, lock(&hash("New.")))
        .write(PDF, skill("pdf", "New."));
    assert_eq!(
        found(&repo.check_change()),
        ["note drift/changed-install-pin skills-lock.json:7"]
    );
    let run = repo.write(LOCK, lock(&hash("Newer."))).check_change();
    assert_eq!(run.only("drift/edited-install")["level"], "warning");
}

#[test]
fn innocent_differences_say_nothing() {
    let repo = installed();
    repo.write(".agents/skills/pdf/__pycache__/a.pyc", "\0")
        .write(".agents/skills/pdf/node_modules/a/index.js", "1");
    repo.link(".agents/skills/pdf/guide.md", "references/a.md")
        .write(GUIDE, "a\r\n");
    assert_eq!(found(&repo.check_change()), [""; 0]);

    let on_windows = sha256(
        format!("references/a.mda\nSKILL.md{}", skill("pdf", "One.\nTwo.")).replace('\n', "\r\n"),
    );
    assert_eq!(
        found(&installed().write(LOCK, lock(&on_windows)).check(&[])),
        [""; 0]
    );
    assert_eq!(
        found(
            &installed()
                .remove(".agents")
                .remove(".claude")
                .check_change()
        ),
        [""; 0]
    );
}

#[test]
fn a_new_install_that_lacks_a_file_of_its_source_is_only_a_note() {
    let repo = Repo::new();
    repo.commit();
    repo.write(LOCK, lock(&hash("One.")))
        .write(PDF, skill("pdf", "One."));
    assert_eq!(
        found(&repo.check_change()),
        ["note drift/edited-install skills-lock.json:7"]
    );
}

#[test]
fn a_lock_in_a_subproject_accounts_for_that_project() {
    let repo = installed();
    repo.rename(".agents", "app/.agents")
        .rename(LOCK, "app/skills-lock.json")
        .remove(".claude");
    assert_eq!(found(&repo.check_change()), [""; 0]);
    assert_eq!(
        found(&repo.remove(&format!("app/{GUIDE}")).check_change()),
        ["warning drift/edited-install app/skills-lock.json:7"]
    );
}

#[test]
fn dropping_the_entry_or_its_hash_is_no_way_round() {
    for emptied in [r#"{"version": 1, "skills": {}}"#.to_owned(), lock("")] {
        let run = installed()
            .write(LOCK, emptied)
            .edit(PDF, "Two.", "Three.")
            .check_change();
        assert_eq!(found(&run).len(), 1);
        assert_eq!(run.only("drift/removed-install-pin")["level"], "warning");
    }
    let run = installed().write(LOCK, lock("abc")).check_change();
    assert_eq!(
        found(&run),
        ["warning drift/malformed-install-pin skills-lock.json:7"]
    );
}

#[test]
fn a_lock_that_cannot_be_read_is_one_error_at_its_line() {
    for (broken, line) in [("{\n<<<<<<< HEAD\n", 2), ("{\n\n\"skills\": []}", 3)] {
        assert_eq!(
            installed()
                .write(LOCK, broken)
                .check_change()
                .new_findings(),
            [format!("error input/unreadable {LOCK}:{line}")]
        );
    }
}
