//! A file that a host would read, and that no rule covers, is a gap of kind `unread-file`.

use super::{SETTINGS, SKILL, committed, for_each};
use crate::support::{Run, skill, text};

/// Each host that has files which no rule covers, with some of them.
const FILES: [(&str, &str); 3] = [
    ("cline", ".cline/plugins/p.js"),
    ("kiro", ".kiro/agents/r.json"),
    ("roo", ".roomodes app/.roomodes"),
];

/// The paths of the `unread-file` gaps, sorted.
fn unread(run: &Run) -> Vec<String> {
    let mut gaps = run.list("gaps");
    gaps.retain(|gap| gap["kind"] == "unread-file");
    let mut paths: Vec<_> = gaps
        .iter()
        .map(|gap| text(&gap["path"]).to_owned())
        .collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_gap(run: &Run, path: &str, words: &str) {
    let gaps = run.list("gaps");
    let is_it = |gap: &serde_json::Value| {
        gap["kind"] == "unread-file" && gap["path"] == path && text(&gap["reason"]).contains(words)
    };
    assert!(gaps.iter().any(is_it), "{path}, {words:?}: {gaps:#?}");
}

#[test]
fn each_hosts_files_are_gaps_when_added_scanned_or_deleted() {
    for_each(FILES, |(host, paths)| {
        let mut paths: Vec<_> = paths.split_whitespace().collect();
        paths.sort();
        let repo = committed(&[]);
        for path in &paths {
            repo.write(path, "{}\n");
        }
        let (added, scanned) = (repo.check_change(), repo.check(&[]));
        for path in &paths {
            repo.remove(path);
        }
        for run in [added, scanned, repo.check_change()] {
            assert_eq!(unread(&run), paths);
            for path in &paths {
                assert_gap(&run, path, &format!("`{host}`"));
            }
        }
    });
}

#[test]
fn a_diff_names_only_the_files_that_it_changes() {
    let repo = committed(&[(".roomodes", "One.\n"), ("app/.roomodes", "One.\n")]);
    repo.write("app/.roomodes", "Two.\n")
        .write("README.md", "Two.\n")
        .write(SKILL, skill("a", "Do it."))
        .write(SETTINGS, "{}");
    let run = repo.check_change();
    assert_eq!(unread(&run), ["app/.roomodes"]);
    assert_gap(&run, "app/.roomodes", "loads this configuration");
}

#[test]
fn an_edit_behind_a_link_is_a_gap_at_the_path_that_the_host_sees() {
    let cases = [
        (".kiro", "vendor", ".kiro/agents/a.json"),
        (".roomodes", "vendor/agents/a.json", ".roomodes"),
    ];
    for_each(cases, |(link, target, seen)| {
        let repo = committed(&[("vendor/agents/a.json", "a = 1\n")]);
        repo.link(link, target).commit();
        repo.write("vendor/agents/a.json", "a = 2\n");
        assert_eq!(unread(&repo.check_change()), [seen]);
    });
}

#[test]
fn a_link_out_of_the_repository_is_a_gap_that_says_so() {
    for_each([".claude/commands", ".claude", ".codex"], |link| {
        let repo = committed(&[]);
        repo.link(link, "../../elsewhere");
        assert_gap(&repo.check_change(), link, "leads out of the repository");
    });
}

#[test]
fn an_unknown_file_among_a_hosts_configuration_is_a_gap_when_changed_or_named() {
    let repo = committed(&[]);
    repo.write(".claude/future.json", "{}");
    let words = "among the configuration of `claude-code`";
    assert_gap(&repo.check_change(), ".claude/future.json", words);
    let named = repo.check(&[".claude/future.json"]);
    assert_gap(&named, ".claude/future.json", words);
}

#[test]
fn a_file_named_on_the_command_line_is_the_only_gap() {
    let repo = committed(&[(".kiro/agents/a.json", ""), (".roomodes", "Hi.\n")]);
    for_each([".kiro/agents/a.json", ".roomodes"], |path| {
        assert_eq!(unread(&repo.check(&[path])), [path]);
    });
}

#[test]
fn an_excluded_file_is_no_gap_unless_it_is_named() {
    let exclude = r#"exclude = ["docs/**", ".roomodes", ".claude/future.json"]"#;
    let repo = committed(&[("skillwire.toml", exclude)]);
    let paths = [
        ".roomodes",
        ".claude/future.json",
        "docs/.kiro/agents/a.json",
        "tests/y/.kiro/agents/a.json",
        "node_modules/y/.roomodes",
    ];
    for path in paths {
        repo.write(path, "");
    }
    assert_eq!(unread(&repo.check_change()), [""; 0]);
    assert_eq!(unread(&repo.check(&[])), [""; 0]);
    for_each(paths, |path| {
        assert_eq!(unread(&repo.check(&[path])), [path]);
    });
}
