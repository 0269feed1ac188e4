//! The rules of `docs/architecture.md`, held against the source.

use std::fs;
use std::path::Path;

use regex::Regex;

/// The modules of `src/`. Each may import only those before it.
const ORDER: &str = "limits paths phrase digest inert host memo error review requirements finding formats files \
    change references plugins pinned facts config grade log progress interrupts atomic net \
    repo scope lookup rules compare report github score run cli fuzz";

/// The modules that may do I/O. No other may import one.
const IMPURE: &str =
    "log progress interrupts atomic net repo scope lookup compare github score run cli fuzz";

/// Each crate that one module keeps to itself.
const KEPT: [(&str, &str); 5] = [
    ("git2", "repo"),
    ("octocrab", "github"),
    ("reqwest", "net"),
    ("rustls", "net"),
    ("tokio", "net"),
];

/// A file, and the one thing that it may use against the rules.
const EXCEPTIONS: [(&str, &str); 1] = [
    // The parser's recovery from errors is quadratic on some junk, and only a deadline bounds it.
    ("formats/script/parse.rs", "Instant::now"),
];

/// Calls `judge` with the module and the code of each file, and fails on what it objects to.
#[track_caller]
fn assert_none(judge: impl Fn(&str, &str) -> Vec<String>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::WalkBuilder::new(&root)
        .standard_filters(false)
        .build()
        .map(Result::unwrap);
    let mut faults = Vec::new();
    for file in files {
        let path = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if !path.ends_with(".rs")
            || path.ends_with("/tests.rs")
            || ["lib.rs", "main.rs"].contains(&path)
        {
            continue;
        }
        let text = fs::read_to_string(file.path()).unwrap();
        let lines = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines();
        let code: Vec<_> = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        let used = judge(path.split(['/', '.']).next().unwrap(), &code.join("\n"));
        let forbidden = used
            .iter()
            .filter(|used| !EXCEPTIONS.contains(&(path, used.as_str())));
        faults.extend(forbidden.map(|used| format!("src/{path} uses {used}")));
    }
    assert!(
        faults.is_empty(),
        "see docs/architecture.md:\n{}",
        faults.join("\n")
    );
}

/// The name that follows `root::` in each path of `code`, and each name that leads an item of `root::{…}`.
fn below(root: &str, code: &str) -> Vec<String> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let name = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|&c| is_in_name(c))
            .collect::<String>()
    };
    let mut names = Vec::new();
    for (at, start) in code
        .match_indices(&format!("{root}::"))
        .filter(|(at, _)| !code[..*at].ends_with(is_in_name))
    {
        let rest = &code[at + start.len()..];
        names.push(name(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn place(list: &str, module: &str) -> Option<usize> {
    list.split_whitespace().position(|name| name == module)
}

#[test]
fn imports_are_found_in_groups_and_inline() {
    let code = "use crate::{a::{x, y}, b};\nfn f() { crate::c::g(); other_crate::d(); }";
    assert_eq!(below("crate", code), ["a", "b", "c"]);
}

#[test]
fn imports_point_one_way() {
    assert_none(|module, code| {
        let own =
            place(ORDER, module).unwrap_or_else(|| panic!("give `{module}` its place in ORDER"));
        below("crate", code)
            .into_iter()
            .filter(|used| place(ORDER, used) > Some(own))
            .collect()
    });
}

#[test]
fn the_pure_modules_do_no_io() {
    let effect = Regex::new(r"\w+::now\b|\b(Tcp|Udp)[A-Z]\w+|\b(tempfile|indicatif)::").unwrap();
    assert_none(|module, code| {
        if place(IMPURE, module).is_some() {
            return Vec::new();
        }
        let own = below("crate", code)
            .into_iter()
            .filter(|used| place(IMPURE, used).is_some());
        let std = below("std", code)
            .into_iter()
            .filter(|used| place("env fs io os path process thread", used).is_some());
        own.chain(std)
            .chain(
                effect
                    .find_iter(code)
                    .map(|found| found.as_str().to_owned()),
            )
            .collect()
    });
}

#[test]
fn each_service_crate_stays_in_its_module() {
    assert_none(|module, code| {
        let strays = KEPT
            .iter()
            .filter(|(name, home)| module != *home && !below(name, code).is_empty());
        strays.map(|(name, _)| (*name).to_owned()).collect()
    });
}
