//! The examples on every rule's page, run against the binary. `docs/architecture.md` gives their notation.

use regex::bytes::{Captures, Regex};

use crate::support::{Repo, Run, text};

#[test]
fn each_page_shows_what_its_rule_reports_and_accepts() {
    let listing = Repo::without_git();
    let mut failures = Vec::new();
    for rule in listing.run(&["rules", "--format", "json"]).list("rules") {
        let id = text(&rule["id"]);
        let explained = listing.run(&["explain", id, "--format", "json"]).json();
        let page = text(&explained["rule"]["page"]);
        assert!(
            page.lines().next().unwrap().ends_with('.'),
            "{id} needs a one-line summary"
        );
        for (heading, is_reported) in [("Reported", true), ("Accepted", false)] {
            let (repo, arguments) = example(page, heading);
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            let before = repo.check(&arguments);
            if before
                .findings("new")
                .iter()
                .any(|finding| finding["rule"] == id)
                != is_reported
            {
                failures.push(format!("{id}, {heading}: {:?}", before.new_findings()));
            }
            if before
                .findings("new")
                .iter()
                .any(|f| f["rule"] == id && f["fix"]["safe"] == true)
            {
                repo.check(&[&arguments[..], &["--fix"]].concat());
                assert_fixed(id, &before, &repo.check(&arguments));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn assert_fixed(id: &str, before: &Run, after: &Run) {
    for left in after.findings("new") {
        assert_ne!(left["rule"], id, "the fix does not clear its finding");
        assert!(
            before
                .findings("new")
                .iter()
                .any(|old| old["rule"] == left["rule"]),
            "the fix of {id} adds {left}"
        );
    }
}

/// The repository of one section, and the arguments that check it.
fn example(page: &str, heading: &str) -> (Repo, Vec<String>) {
    let repo = Repo::new();
    let mut arguments = Vec::new();
    let mut base = String::new();
    if let Some(before) = section(page, "Before") {
        lay_out(&repo, before, "", &mut arguments);
        base = repo.commit();
        arguments.extend(["--base".to_owned(), base.clone()]);
    }
    lay_out(
        &repo,
        section(page, heading).unwrap_or_else(|| panic!("no {heading} in {page}")),
        &base,
        &mut arguments,
    );
    (repo, arguments)
}

fn section<'a>(page: &'a str, heading: &str) -> Option<&'a str> {
    let rest = page.split_once(&format!("\n## {heading}\n"))?.1;
    let ends = ["\n## Reported\n", "\n## Accepted\n"]
        .into_iter()
        .filter_map(|next| rest.find(next));
    Some(&rest[..ends.min().unwrap_or(rest.len())])
}

fn lay_out(repo: &Repo, section: &str, base: &str, arguments: &mut Vec<String>) {
    let mut lines = section.lines();
    while let Some(line) = lines.next() {
        match line.split('`').collect::<Vec<_>>()[..] {
            ["", path, ":"] => {
                let opener = lines.find(|line| line.starts_with("```")).unwrap();
                let fence = &opener[..opener.len() - opener.trim_start_matches('`').len()];
                let content: String = lines
                    .by_ref()
                    .take_while(|line| *line != fence)
                    .map(|line| format!("{line}\n"))
                    .collect();
                repo.write(path, expanded(&content.replace("<base commit>", base)));
            }
            ["", path, " is deleted."] => drop(repo.remove(path)),
            ["", path, " links to ", target, "."] => drop(repo.link(path, target)),
            ["", path, " is a submodule at ", commit, "."] => drop(repo.submodule(path, commit)),
            ["In a full scan:"] => arguments.clear(),
            ["With ", flags, _] => arguments.extend(flags.split(' ').map(str::to_owned)),
            _ => {}
        }
    }
}

/// Writes out what a page cannot show.
pub(crate) fn expanded(content: &str) -> Vec<u8> {
    if let Some(text) = content.strip_prefix("<UTF-16>") {
        return format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
    }
    let notation =
        Regex::new("<(?:U\\+([0-9A-F]+)|0x([0-9A-F]{2})|([0-9]+) more characters)>").unwrap();
    let expand = |found: &Captures<'_>| {
        let number = |group, radix| {
            found.get(group).map(|digits| {
                u32::from_str_radix(str::from_utf8(digits.as_bytes()).unwrap(), radix).unwrap()
            })
        };
        match (number(1, 16), number(2, 16)) {
            (Some(point), _) => char::from_u32(point).unwrap().to_string().into_bytes(),
            (_, Some(byte)) => vec![byte as u8],
            _ => vec![b'x'; number(3, 10).unwrap() as usize],
        }
    };
    notation
        .replace_all(content.as_bytes(), expand)
        .into_owned()
}
