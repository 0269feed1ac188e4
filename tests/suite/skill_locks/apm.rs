//! `apm.lock.yaml`.

use super::*;

const LOCK: &str = "apm.lock.yaml";
const STYLE: &str = ".github/instructions/style.instructions.md";

fn lock(style: &str) -> String {
    format!(
        "lockfile_version: '1'
dependencies:
- repo_url: acme/skills
  host: github.com
  resolved_commit: {OLD}
  deployed_files:
  - .agents/skills/pdf
  - copilot-app://workflows/a
  deployed_file_hashes:
    {PDF}: sha256:{}
    .agents/skills/pdf/a.txt: sha256:{1}
    .claude/rules/not-committed.md: sha256:{1}
    ../outside: sha256:{1}
- repo_url: _local/own
  source: local
local_deployed_file_hashes:
  {STYLE}: sha256:{2}
",
        sha256(skill("pdf", "One.")),
        sha256("a\n"),
        sha256(style)
    )
}

fn installed() -> Repo {
    let repo = Repo::new();
    repo.write(LOCK, lock("Style.\n"))
        .write(PDF, skill("pdf", "One."))
        .write(".agents/skills/pdf/a.txt", "a\n");
    repo.write(STYLE, "Style.\n").commit();
    repo
}

#[test]
fn line_ends_make_no_difference_and_a_byte_order_mark_does() {
    let repo = installed();
    let run = repo.write(STYLE, "Style.\r\n").check(&[]);
    assert_eq!((found(&run), gap_kinds(&run)), (vec![], vec![]));
    assert_eq!(
        found(
            &repo
                .write(LOCK, lock("Style.\r\n"))
                .write(STYLE, "Style.\n")
                .check(&[])
        ),
        [""; 0]
    );
    assert_eq!(
        found(&repo.write(STYLE, "\u{feff}Style.\n").check(&[])),
        ["warning drift/edited-install apm.lock.yaml:16"]
    );
}

#[test]
fn an_edit_to_any_deployed_file_brings_in_the_lock() {
    let run = installed().write(STYLE, "Style.\nMore.\n").check_change();
    assert_eq!(
        run.units(),
        [&format!("changed {STYLE}"), "affected apm.lock.yaml"]
    );
    assert_eq!(
        found(&run),
        [format!("warning drift/edited-install {STYLE}:2")]
    );
}

#[test]
fn edited_added_and_deleted_files_of_a_package_are_one_finding() {
    let repo = installed();
    repo.edit(PDF, "One.", "Two.")
        .remove(".agents/skills/pdf/a.txt")
        .write(".agents/skills/pdf/b.sh", "true\n");
    let paths = [PDF, ".agents/skills/pdf/a.txt", ".agents/skills/pdf/b.sh"];
    assert_eq!(
        repo.check_change().only("drift/edited-install")["data"]["paths"],
        serde_json::json!(paths)
    );
}

#[test]
fn a_new_commit_is_a_note_and_a_new_repository_a_warning() {
    let repo = installed();
    let moved = repo
        .edit(LOCK, OLD, NEW)
        .check_change()
        .only("drift/changed-install-pin");
    assert_eq!(moved["level"], "note");
    assert_eq!(
        moved["data"]["compare"],
        "https://github.com/acme/skills/compare/3c048aa5d1f6...9e1b77c0a4d2"
    );
    let run = repo
        .edit(LOCK, "acme/skills", "other/skills")
        .check_change();
    assert_eq!(
        found(&run),
        ["warning drift/changed-install-pin apm.lock.yaml:5"]
    );
}

#[test]
fn an_old_lock_with_no_digests_is_a_gap() {
    let repo = Repo::without_git();
    repo.write(
        "apm.lock",
        lock("").split("  deployed_file_hashes").next().unwrap(),
    )
    .write(PDF, skill("pdf", "One."));
    assert_eq!(
        gap_kinds(&repo.check(&[])),
        ["unhashed-install .agents/skills/pdf"]
    );
}

#[test]
fn malformed_pins_are_named_at_their_lines() {
    let repo = installed();
    repo.edit(LOCK, OLD, "main")
        .edit(LOCK, "a.txt: sha256:", "a.txt: md5:");
    assert_eq!(
        found(&repo.check_change()),
        [5, 11].map(|line| format!("warning drift/malformed-install-pin {LOCK}:{line}"))
    );
}
