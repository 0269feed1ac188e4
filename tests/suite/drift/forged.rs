//! Real generated skills.

use super::*;

#[test]
#[ignore = "needs the corpus"]
fn the_forged_skills_parse_whole_and_give_only_gaps() {
    let repo = Repo::from_corpus("forged");
    let run = repo.run(&["drift", "--format", "json"]);
    let found = |unit: &Value| {
        ["provenance", "inline"].map(|form| unit["drift"]["found"][form].as_u64().unwrap())
    };
    assert_eq!(
        run.list("units").iter().map(found).collect::<Vec<_>>(),
        [[22, 57], [73, 352], [19, 54]]
    );
    assert_eq!(
        (run.code, run.list("findings").len(), run.list("gaps").len()),
        (0, 0, 3)
    );
    for name in ["cognee", "storybook-react-vite", "uitripled"] {
        let grade = repo.run(&["test", name, "--format", "json"]).json();
        assert_eq!(
            [&grade["frontmatter"]["status"], &grade["verdict"]],
            ["pass", "inconclusive"]
        );
    }
}
