//! The budget for the list of skills.

use super::committed;
use crate::support::{Repo, text};

fn add(repo: &Repo, number: usize) {
    let page = format!(
        "---\nname: s{number}\ndescription: {}\n---\nGo.\n",
        "a".repeat(900)
    );
    repo.write(&format!(".claude/skills/s{number}/SKILL.md"), page);
}

#[test]
fn only_the_change_that_crosses_the_budget_gets_the_note() {
    let repo = committed(&[]);
    (0..7).for_each(|number| add(&repo, number));
    repo.commit();
    let notes = [7, 8, 9].map(|number| {
        add(&repo, number);
        repo.check_change().findings("new")
    });
    assert_eq!(notes.each_ref().map(Vec::len), [0, 1, 0]);
    let note = &notes[1][0];
    assert_eq!(
        [&note["rule"], &note["level"], &note["path"]],
        ["skill/over-budget", "note", ".claude/skills/s8/SKILL.md"]
    );
    assert!(text(&note["message"]).contains("claude-code"), "{note}");
}

#[test]
fn a_link_that_brings_the_skills_in_crosses_it_and_a_move_does_not() {
    let repo = committed(&[]);
    (0..10).for_each(|number| add(&repo, number));
    repo.rename(".claude", "a/.agents").commit();
    let linked = repo
        .link("a/.claude/skills", "../.agents/skills")
        .check_change();
    assert_eq!(linked.only("skill/over-budget")["level"], "note");
    assert_eq!(repo.rename("a", "b").check_change().new_findings(), [""; 0]);
}
