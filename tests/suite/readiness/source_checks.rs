//! Each check that reads a project, on one that passes and one that does not.

use super::{result, score, status, write_tool};
use crate::support::Repo;

fn rust(dependencies: &[&str]) -> Repo {
    let repo = Repo::without_git();
    let listed: String = dependencies
        .iter()
        .map(|name| format!("{name} = \"1\"\n"))
        .collect();
    repo.write(
        "Cargo.toml",
        format!("[package]\nname = \"tool\"\nversion = \"2.1.0\"\n[dependencies]\n{listed}"),
    );
    repo.write("src/main.rs", "fn main() {}\n");
    repo
}

fn python() -> Repo {
    let repo = Repo::without_git();
    repo.write("pyproject.toml", "[project]\nname = \"tool\"\n");
    repo
}

fn judged(repo: &Repo, id: &str) -> String {
    status(&score(repo, &["."]), id)
}

const SUBCOMMANDS: &str = "#[derive(Subcommand)] enum C { A }";

/// A check, the status of the code that follows, and code that passes.
const RUST: &[(&str, &str, &str, &str)] = &[
    (
        "p1-env-flags-source",
        "warn",
        "struct A { #[arg(long)] quiet: bool }",
        "struct A { #[arg(long, env)] quiet: bool, #[arg(long)] output: PathBuf }",
    ),
    (
        "p1-headless-auth",
        "warn",
        "fn start_oauth() {} // headless",
        "fn start_oauth(no_browser: bool) {}",
    ),
    (
        "p1-tty-detection-source",
        "warn",
        "fn f() { set_color(); } // is_terminal",
        "fn f() { if out.is_terminal() { set_color(); } }",
    ),
    (
        "p2-structured-output",
        "warn",
        "struct Format;",
        "enum OutputFormat { Json }",
    ),
    (
        "p2-output-module",
        "warn",
        "fn show() {}",
        "impl fmt::Display for A {}",
    ),
    (
        "p4-try-parse",
        "warn",
        "fn f() { s.parse::<u8>().unwrap(); }",
        "fn f() { s.parse::<u8>()?; a.unwrap(); }",
    ),
    (
        "p4-exit-codes",
        "warn",
        "fn f() { std::process::exit(1); }",
        "fn f() { std::process::exit(USAGE); }",
    ),
    (
        "p4-process-exit",
        "fail",
        "use std::process::exit;\nfn f() { exit(A); }",
        "use std::process;\nfn main() { process::exit(A); }",
    ),
    (
        "p4-error-types",
        "warn",
        "struct Error;",
        "enum AppError { A }",
    ),
    (
        "p6-no-color",
        "fail",
        "// NO_COLOR",
        "fn f() { env::var(\"NO_COLOR\"); }",
    ),
    (
        "p6-global-flags",
        "warn",
        "struct A { #[arg(long = \"verbose\")] v: bool }",
        "struct A { #[arg(long, global = true)] verbose: bool }",
    ),
    (
        "p6-no-pager",
        "warn",
        "fn f() { Command::new(\"less\"); }",
        "fn f() { if !no_pager { Command::new(\"less\"); } }",
    ),
    (
        "p6-timeout",
        "warn",
        "fn f() { reqwest::get(u); }",
        "use ureq::Agent; struct A { #[arg(long)] timeout: u8 }",
    ),
    (
        "p7-output-clamping",
        "warn",
        "fn f() { for a in b {} } // limit",
        "fn f() { for a in b.take(9) {} }",
    ),
    (
        "p7-naked-println",
        "warn",
        "fn f() { println!(\"a\"); }",
        "fn f() { eprintln!(\"println!\"); }",
    ),
    (
        "code-unwrap",
        "fail",
        "fn f() { write!(o, \"{}\", a.unwrap()); }",
        "#[cfg(test)]\nmod tests { fn f() { a.unwrap(); } }",
    ),
    (
        "p5-dry-run",
        "warn",
        "#[derive(Subcommand)] enum D { Delete }",
        "const A: [&str; 2] = [\"--delete\", \"--dry-run\"];",
    ),
];

const PYTHON: &[(&str, &str, &str, &str)] = &[
    (
        "p4-sys-exit",
        "fail",
        "from sys import exit\ndef f():\n    exit(1)\n",
        "import sys\nif __name__ == '__main__':\n    sys.exit(f())\n",
    ),
    (
        "p6-no-color",
        "warn",
        "# NO_COLOR\n",
        "plain = os.environ.get('NO_COLOR')\n",
    ),
    (
        "code-bare-except",
        "fail",
        "try:\n    f()\nexcept:\n    pass\n",
        "try:\n    f()\nexcept OSError:\n    pass\n",
    ),
    (
        "p5-dry-run",
        "warn",
        "sub.add_parser('deploy')  # dry-run\n",
        "sub.add_parser('deploy').add_argument('--dry-run')\n",
    ),
];

#[test]
fn each_rust_check_tells_faulty_code_from_sound() {
    let repo = rust(&["clap"]);
    repo.write("src/commands.rs", SUBCOMMANDS);
    for (id, expected, faulty, sound) in RUST {
        assert_eq!(
            judged(repo.write("src/part.rs", faulty), id),
            *expected,
            "{id}"
        );
        assert_eq!(judged(repo.write("src/part.rs", sound), id), "pass", "{id}");
    }
}

#[test]
fn each_python_check_tells_faulty_code_from_sound() {
    let repo = python();
    for (id, expected, faulty, sound) in PYTHON {
        assert_eq!(
            judged(repo.write("tool/part.py", faulty), id),
            *expected,
            "{id}"
        );
        assert_eq!(
            judged(repo.write("tool/part.py", sound), id),
            "pass",
            "{id}"
        );
    }
}

#[test]
fn words_in_comments_and_inside_other_words_call_for_no_check() {
    let repo = rust(&[]);
    repo.write(
        "src/part.rs",
        "// oauth with reqwest, in color\nfn expansion(hyperlink: u8) {}\n",
    );
    let run = score(&repo, &["."]);
    for id in [
        "p1-headless-auth",
        "p1-tty-detection-source",
        "p6-timeout",
        "p5-dry-run",
        "p6-completions",
    ] {
        assert_eq!(status(&run, id), "skip", "{id}");
    }
}

#[test]
fn each_project_check_tells_a_bare_project_from_a_furnished_one() {
    let bare = rust(&["clap", "dialoguer"]);
    let furnished = rust(&["clap", "clap_complete", "serde", "thiserror"]);
    furnished.edit(
        "Cargo.toml",
        "[dependencies]",
        "[dev-dependencies]\ninquire = \"1\"\n[dependencies]",
    );
    furnished
        .write("AGENTS.md", "# Tool\n")
        .write("src/error/mod.rs", "");
    let (bare, furnished) = (score(&bare, &["."]), score(&furnished, &["."]));
    for id in [
        "p1-non-interactive-source",
        "p4-error-module",
        "p6-completions",
        "p6-dependencies",
        "p6-agents-md",
    ] {
        assert_eq!(
            [status(&bare, id), status(&furnished, id)],
            ["warn", "pass"],
            "{id}"
        );
    }
}

#[test]
fn evidence_names_the_first_places_and_counts_the_rest() {
    let repo = rust(&[]);
    repo.write("src/part.rs", "fn f() { a.unwrap(); }\n".repeat(8));
    let evidence = result(&score(&repo, &["."]), "code-unwrap")["evidence"].to_string();
    assert!(
        evidence.contains("`src/part.rs:1`, ") && evidence.contains("`src/part.rs:5` and 3 more"),
        "{evidence}"
    );
}

#[test]
fn tests_and_build_products_are_not_the_tools_code() {
    let repo = rust(&[]);
    for path in ["tests/a.rs", "target/a.rs", ".hidden/a.rs", "build.rs"] {
        repo.write(path, "fn f() { a.unwrap(); }");
    }
    assert_eq!(judged(&repo, "code-unwrap"), "pass");
    let evidence =
        result(&score(&repo, &[".", "--include-tests"]), "code-unwrap")["evidence"].to_string();
    assert!(evidence.ends_with("panic: `tests/a.rs:1`\""), "{evidence}");
}

#[test]
fn a_projects_own_build_is_probed_unless_that_is_refused() {
    let repo = rust(&[]);
    let unbuilt = score(&repo, &[]).json();
    assert_eq!(
        (&unbuilt["summary"]["total"], &unbuilt["audience_reason"]),
        (&22.into(), &"insufficient_signal".into())
    );
    write_tool(&repo, "target/debug/tool", "");
    let built = score(&repo, &[]).json();
    assert_eq!(built["summary"]["total"], 33);
    assert_eq!(
        built["tool"],
        serde_json::json!({"name": "repo", "binary": "tool", "version": "2.1.0"})
    );
    assert_eq!(
        score(&repo, &["--no-run"]).json()["results"],
        unbuilt["results"]
    );
}

#[test]
fn a_project_in_another_language_gets_the_checks_that_fit_any() {
    let repo = Repo::without_git();
    repo.write("go.mod", "module tool\n")
        .write("main.go", "var command = \"delete\"\n")
        .write("errors.go", "");
    let run = score(&repo, &["."]);
    assert_eq!(run.list("results").len(), 3);
    assert_eq!(
        [status(&run, "p5-dry-run"), status(&run, "p4-error-module")],
        ["warn", "pass"]
    );
}

#[test]
fn a_broken_manifest_is_an_error_with_its_line() {
    let run = rust(&[])
        .write("Cargo.toml", "[package]\nname = \n")
        .run(&["score"]);
    assert_eq!(run.code, 3);
    assert!(run.stderr.contains("Cargo.toml:2"), "{}", run.stderr);
}
