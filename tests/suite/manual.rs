//! The manual's links lead somewhere, and the README leads to every page.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap();
    files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The targets of the links that stay in the repository.
fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    Parser::new_ext(&text, Options::ENABLE_TABLES)
        .filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(dest_url.into_string())
            }
            _ => None,
        })
        .filter(|target| !target.contains("://"))
        .collect()
}

/// The anchors that GitHub gives the page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut anchors, mut heading) = (BTreeSet::new(), String::new());
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
                let words = heading.to_lowercase().replace(is_dropped, "");
                anchors.insert(words.replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn each_link_leads_to_a_file_and_a_heading_in_it() {
    let mut broken = Vec::new();
    let front = ["README.md", "AGENTS.md"].map(|name| root().join(name));
    for page in pages().into_iter().chain(front) {
        for link in links(&page) {
            let (path, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = match path {
                "" => page.clone(),
                _ => page.with_file_name(path),
            };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).contains(anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_each_page() {
    let linked = links(&root().join("README.md"));
    let linked: BTreeSet<_> = linked.iter().map(|link| root().join(link)).collect();
    let mut missing = pages();
    missing.retain(|page| !linked.contains(page));
    assert!(missing.is_empty(), "{missing:#?}");
}
