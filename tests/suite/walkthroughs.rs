//! The manual's walk-throughs, followed as a reader would.
//!
//! A line of `` `path`: `` and a code block is a file. A `console` block has commands with their output, in which `…` stands
//! for any text.

use std::path::Path;

use regex::Regex;

use crate::support::{Repo, Run};

/// Gives the number of commands that it ran.
fn follow(page: &str) -> usize {
    let repo = Repo::without_git();
    let (mut lines, mut commands) = (page.lines(), 0);
    let mut file = None;
    while let Some(line) = lines.next() {
        let language = line.trim_start_matches('`');
        let fence = &line[..line.len() - language.len()];
        if fence.len() < 3 {
            file = line
                .strip_prefix('`')
                .and_then(|it| it.strip_suffix("`:"))
                .or(file.filter(|_| line.is_empty()));
            continue;
        }
        let block: String = lines
            .by_ref()
            .take_while(|line| *line != fence)
            .map(|line| format!("{line}\n"))
            .collect();
        if let Some(path) = file.take() {
            repo.write(path, block);
        } else if language == "console" {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                assert_prints(&repo, command, shown);
                commands += 1;
            }
        }
    }
    commands
}

fn assert_prints(repo: &Repo, command: &str, shown: &str) {
    let skillwire = repo.skillwire();
    let binaries = Path::new(skillwire.get_program()).parent().unwrap();
    let script = format!("PATH=\"$1:$PATH\"; exec 2>&1; {command}");
    let run = Run::of(
        repo.isolated("sh")
            .args(["-c", &script, "sh"])
            .arg(binaries),
    );
    let pattern = format!("(?s)^{}$", regex::escape(shown.trim()).replace('…', ".*"));
    assert!(
        Regex::new(&pattern).unwrap().is_match(run.stdout.trim()),
        "$ {command}\n{}",
        run.stdout
    );
}

#[test]
fn the_tour_goes_from_a_first_check_to_a_review() {
    assert_eq!(follow(include_str!("../../docs/tour.md")), 22);
}

#[test]
fn a_product_goes_from_no_set_up_to_a_review_that_awaits_approval() {
    assert_eq!(follow(include_str!("../../docs/product.md")), 15);
}

#[test]
fn a_marketplace_goes_from_no_set_up_to_a_release_gate() {
    assert_eq!(follow(include_str!("../../docs/marketplace.md")), 15);
}

#[test]
fn a_library_goes_from_no_set_up_to_a_pin_and_a_review() {
    assert_eq!(follow(include_str!("../../docs/library.md")), 23);
}
