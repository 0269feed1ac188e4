//! The rules of `docs/architecture.md`, held against the source.
//!
//! Each file is reduced to the paths that it names, in `use` trees and inline. A path into this crate is made
//! absolute, so `super::super::x` is judged like `crate::x`. Tests inside `src/` are not judged.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

/// The folders of `src/`. Each may import only those before it.
const ORDER: [&str; 15] = [
    "text",
    "syntax",
    "model",
    "system",
    "repo",
    "hosts",
    "checks",
    "config",
    "engine",
    "report",
    "github",
    "scorecard",
    "commands",
    "cli",
    "fuzz",
];

/// The modules that may do I/O, with all below them. `*` is any family. No other module may import one.
const IMPURE: [&str; 14] = [
    "crate::system",
    "crate::repo",
    "crate::checks::lookup",
    "crate::checks::*::lookup",
    "crate::checks::*::fuzz",
    "crate::checks::drift::argument",
    "crate::checks::drift::repin",
    "crate::config",
    "crate::engine",
    "crate::github",
    "crate::scorecard",
    "crate::commands",
    "crate::cli",
    "crate::fuzz",
];

/// What does I/O outside this crate, besides clocks.
const EFFECTS: [&str; 10] = [
    "std::env",
    "std::fs",
    "std::io",
    "std::os",
    "std::path",
    "std::process",
    "std::thread",
    "std::net",
    "tempfile",
    "indicatif",
];

/// Addresses are plain values, although they lie in `std::net`.
const ADDRESSES: [&str; 3] = [
    "std::net::IpAddr",
    "std::net::Ipv4Addr",
    "std::net::Ipv6Addr",
];

/// The one clock that pure code reads. The parser's recovery from errors is quadratic on some junk, and only
/// a deadline bounds it.
const DEADLINE: (&str, &str) = ("crate::syntax::script::parse", "Instant::now");

/// Each crate that one module keeps to itself.
const KEPT: [(&str, &str); 5] = [
    ("git2", "crate::repo"),
    ("octocrab", "crate::github"),
    ("reqwest", "crate::system::net"),
    ("rustls", "crate::system::net"),
    ("tokio", "crate::system::net"),
];

/// A `use` declaration, with its tree.
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^ *(?:pub\S* )?use ([^;]+);").unwrap());
/// A path in an expression or a type.
static INLINE_PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)+").unwrap());
/// A piece of a `use` tree.
static TREE_TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bas \w+|\w+|[{},*]").unwrap());

/// A file of `src/`.
struct Module {
    /// Such as `crate::checks::deps`.
    name: String,
    /// Its text without comment lines and tests.
    code: String,
}

impl Module {
    /// Every path that it names.
    fn paths(&self) -> Vec<String> {
        let mut written = Vec::new();
        for import in IMPORT.captures_iter(&self.code) {
            written.extend(flatten(&import[1]));
        }
        let rest = IMPORT.replace_all(&self.code, "");
        written.extend(
            INLINE_PATH
                .find_iter(&rest)
                .map(|path| path.as_str().to_owned()),
        );
        written.iter().map(|path| self.absolute(path)).collect()
    }

    fn absolute(&self, path: &str) -> String {
        if !is_within(path, "self") && !is_within(path, "super") {
            return path.to_owned();
        }
        let mut segments: Vec<_> = self.name.split("::").collect();
        for segment in path.split("::") {
            match segment {
                "self" => {}
                "super" => segments.truncate(segments.len() - 1),
                _ => segments.push(segment),
            }
        }
        segments.join("::")
    }

    /// Whether it is a family's `mod.rs`.
    fn is_family(&self) -> bool {
        family_of(&self.name).is_some_and(|family| family == self.name)
    }
}

/// The paths of a `use` tree: `a::{self, b as c}` gives `a` and `a::b`.
fn flatten(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut segments = Vec::new();
    // How many segments stand before each brace that is open.
    let mut prefixes = Vec::new();
    let mut is_pending = false;
    for token in TREE_TOKEN
        .find_iter(tree)
        .map(|token| token.as_str())
        .chain([","])
    {
        match token {
            "{" => prefixes.push(segments.len()),
            "," | "}" => {
                if is_pending {
                    paths.push(segments.join("::").trim_end_matches("::self").to_owned());
                }
                is_pending = false;
                if token == "}" {
                    prefixes.pop();
                }
                segments.truncate(prefixes.last().copied().unwrap_or(0));
            }
            _ if token.starts_with("as ") => {}
            _ => {
                segments.push(token);
                is_pending = true;
            }
        }
    }
    paths
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn modules() -> Vec<Module> {
    let mut modules = Vec::new();
    for file in ignore::WalkBuilder::new(src())
        .standard_filters(false)
        .build()
    {
        let file = file.unwrap().into_path();
        let path = file.strip_prefix(src()).unwrap().to_str().unwrap();
        let Some(stem) = path.strip_suffix(".rs") else {
            continue;
        };
        if stem.ends_with("/tests") || ["lib", "main"].contains(&stem) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<_> = before_tests
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        modules.push(Module {
            name: format!(
                "crate::{}",
                stem.trim_end_matches("/mod").replace('/', "::")
            ),
            code: code.join("\n"),
        });
    }
    modules
}

/// Whether `path` is `ancestor` or lies below it. A `*` in `ancestor` matches any one segment.
fn is_within(path: &str, ancestor: &str) -> bool {
    let mut segments = path.split("::");
    ancestor.split("::").all(|wanted| {
        segments
            .next()
            .is_some_and(|found| wanted == "*" || wanted == found)
    })
}

fn is_within_any(path: &str, ancestors: &[&str]) -> bool {
    ancestors.iter().any(|ancestor| is_within(path, ancestor))
}

fn is_module(path: &str) -> bool {
    let file = src().join(path.trim_start_matches("crate::").replace("::", "/"));
    // Some file systems ignore case, and a type may be named after its module.
    path == path.to_lowercase() && (file.is_dir() || file.with_extension("rs").is_file())
}

/// The position in [`ORDER`] of the folder that `path` leads into.
fn rank(path: &str) -> Option<usize> {
    let folder = path.strip_prefix("crate::")?.split("::").next()?;
    ORDER.iter().position(|name| *name == folder)
}

/// The family that `path` leads into, such as `crate::checks::deps`. A family is a folder that has `rules/`.
fn family_of(path: &str) -> Option<String> {
    let name = path.strip_prefix("crate::checks::")?.split("::").next()?;
    let rules = src().join("checks").join(name).join("rules");
    rules.is_dir().then(|| format!("crate::checks::{name}"))
}

/// Fails with each path that a module names although `is_forbidden` says that it must not.
#[track_caller]
fn forbid(is_forbidden: impl Fn(&Module, &str) -> bool) {
    let mut faults = Vec::new();
    for module in modules() {
        for path in module.paths() {
            if is_forbidden(&module, &path) {
                faults.push(format!("{} uses {path}", module.name));
            }
        }
    }
    assert!(
        faults.is_empty(),
        "see docs/architecture.md:\n{}",
        faults.join("\n")
    );
}

#[test]
fn paths_are_found_in_groups_and_inline_and_made_absolute() {
    let module = Module {
        name: "crate::a::b".to_owned(),
        code: "use crate::{c::{self, d as e}, f};\npub(crate) use self::g::*;\nfn h() { super::super::i::j(); }".to_owned(),
    };
    assert_eq!(
        module.paths(),
        [
            "crate::c",
            "crate::c::d",
            "crate::f",
            "crate::a::b::g::*",
            "crate::i::j"
        ]
    );
}

#[test]
fn src_holds_only_the_ordered_folders_and_the_two_roots() {
    for entry in fs::read_dir(src()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let name = name.as_str();
        assert!(
            ORDER.contains(&name) || ["lib.rs", "main.rs"].contains(&name) || name.starts_with('.'),
            "move src/{name} into a folder, or give the folder its place in ORDER"
        );
    }
}

#[test]
fn imports_point_one_way() {
    forbid(|module, path| rank(path) > rank(&module.name));
}

/// The compiler then refuses the paths that start at an imported family, which these tests do not follow.
#[test]
fn a_family_keeps_its_modules_private() {
    let public = Regex::new(r"(?m)^pub\S* mod (\w+)").unwrap();
    for family in modules().iter().filter(|module| module.is_family()) {
        for found in public.captures_iter(&family.code) {
            let name = &found[1];
            assert!(
                name == "fuzz",
                "make {}::{name} private, and re-export what others need",
                family.name
            );
        }
    }
}

#[test]
fn a_family_re_exports_no_module() {
    forbid(|module, path| module.is_family() && is_within(path, &module.name) && is_module(path));
}

#[test]
fn nothing_outside_a_family_names_a_module_inside_it() {
    forbid(|module, path| {
        let Some(family) = family_of(path) else {
            return false;
        };
        let Some(inner) = path.split("::").nth(3) else {
            return false;
        };
        let is_fuzzing = inner == "fuzz" && is_within(&module.name, "crate::fuzz");
        !is_within(&module.name, &family) && !is_fuzzing && is_module(&format!("{family}::{inner}"))
    });
}

#[test]
fn the_pure_modules_do_no_io() {
    forbid(|module, path| {
        // A family's `mod.rs` re-exports its look-ups along with the rest.
        let is_re_export = module.is_family() && is_within(path, &module.name);
        if is_within_any(&module.name, &IMPURE)
            || is_re_export
            || (module.name.as_str(), path) == DEADLINE
        {
            return false;
        }
        is_within_any(path, &IMPURE)
            || path.ends_with("::now")
            || (is_within_any(path, &EFFECTS) && !is_within_any(path, &ADDRESSES))
    });
}

#[test]
fn each_service_crate_stays_in_its_module() {
    forbid(|module, path| {
        KEPT.iter()
            .any(|(name, home)| is_within(path, name) && !is_within(&module.name, home))
    });
}
