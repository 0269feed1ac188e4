//! The job's summary page.

use super::*;

const MIB: usize = 1024 * 1024;
const QUIET: &[&str] = &[
    "--no-upload-sarif",
    "--comments",
    "none",
    "--annotations",
    "none",
];

/// Adds `skills` skills, each of which has the same fault on its first line.
fn marks(repo: &Repo, folder: &str, skills: usize) {
    for number in 0..skills {
        let name = format!("s{number}");
        let text = format!("\u{feff}{}", skill(&name, "Hi."));
        repo.write(&format!("{folder}/{name}/SKILL.md"), text);
    }
}

fn places(text: &str) -> usize {
    text.matches("/SKILL.md:1`").count()
}

#[test]
fn the_page_names_every_place_of_one_fault_and_the_comment_ten() {
    let hub = open(|repo| marks(repo, "skills", 60));
    let page = hub.pull_request().run(NO_UPLOAD).step_summary;
    assert_eq!(places(&page), 60, "{page}");
    assert_eq!(page.matches("?plain=1#L1)").count(), 60);
    let state = hub.state();
    let comment = state.summary();
    assert_eq!(places(&comment), 10, "{comment}");
    assert!(comment.contains(&format!("and {} more", 50 - state.inline.len())));
}

#[test]
fn a_page_past_its_limit_loses_links_first_and_then_places_but_no_other_fault() {
    // Each place takes a kilobyte, and twice that with its link.
    let folder = format!("{}/skills", ["d".repeat(240).as_str(); 4].join("/"));
    let hub = open(|repo| marks(repo.edit(PDF, "name: pdf", "name: other"), &folder, 700));
    let page = hub.pull_request().run(QUIET).step_summary;
    assert_eq!((places(&page), page.contains("?plain=1")), (700, false));
    assert!(page.len() <= MIB);

    marks(&hub.repo, &folder, 1_200);
    hub.push();
    let page = hub.pull_request().run(QUIET).step_summary;
    let named = places(&page);
    assert!(
        page.len() <= MIB && named > 700,
        "{} bytes name {named}",
        page.len()
    );
    assert!(page.contains(&format!("and {} more", 1_200 - named)));
    assert!(page.contains("skill/name-mismatch"));
}
