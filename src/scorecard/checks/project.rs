//! Checks of a project's manifest and layout.

use crate::scorecard::check::Group::{P1, P4, P5, P6, ProjectStructure};
use crate::scorecard::check::{Check, Judge, Outcome};
use crate::scorecard::project::{Ecosystem, Project};
use crate::scorecard::signs::Sign;
use crate::text::{paths, phrase};

const fn rust(judge: fn(&Project) -> Outcome) -> Judge {
    Judge::Project(Some(Ecosystem::Rust), judge)
}

const fn any(judge: fn(&Project) -> Outcome) -> Judge {
    Judge::Project(None, judge)
}

pub(super) const CHECKS: &[Check] = &[
    Check::new(
        "p1-non-interactive-source",
        "Depends on no prompt library",
        P1,
        rust(prompt_libraries),
    )
    .covers(&["p1-must-no-interactive"]),
    Check::new(
        "p4-error-module",
        "Has an error module",
        P4,
        any(error_module),
    )
    .covers(&["p4-should-structured-enum"]),
    Check::new("p5-dry-run", "Writes can be previewed", P5, any(dry_run))
        .covers(&["p5-must-dry-run"]),
    Check::new(
        "p6-completions",
        "Offers shell completions",
        P6,
        rust(completions),
    )
    .covers(&["p6-must-completions"]),
    Check::new(
        "p6-dependencies",
        "Uses the usual crates",
        ProjectStructure,
        rust(dependencies),
    ),
    Check::new(
        "p6-agents-md",
        "Has an AGENTS.md",
        ProjectStructure,
        any(agents_md),
    ),
];

fn prompt_libraries(project: &Project) -> Outcome {
    let libraries = ["dialoguer", "inquire", "rustyline", "crossterm"];
    let used: Vec<_> = libraries
        .into_iter()
        .filter(|it| project.manifest.depends_on(it))
        .map(phrase::code)
        .collect();
    let evidence = format!(
        "it depends on {}; make sure that no prompt runs without a terminal",
        phrase::list(&used)
    );
    Outcome::warn_unless(used.is_empty(), evidence)
}

fn error_module(project: &Project) -> Outcome {
    let is_module = |path: &str| {
        let (stem, dir) = (paths::stem_and_extension(path).0, paths::parent(path));
        let is_named = |name: &str| matches!(name, "error" | "errors");
        // A Python package may stand at the root, with no `src`.
        let is_near_top = paths::ancestors(path)
            .take(2)
            .any(|dir| dir.is_empty() || paths::name(dir) == "src");
        is_near_top
            && (is_named(stem) || matches!(stem, "mod" | "__init__") && is_named(paths::name(dir)))
    };
    let evidence = "no source file named `error` or `errors` is in `src/` or one level below";
    Outcome::warn_unless(project.paths().any(is_module), evidence)
}

fn dry_run(project: &Project) -> Outcome {
    if !project.shows(Sign::WriteVerb) {
        return Outcome::skip(
            "no flag or subcommand is named for a write, such as `delete` or `install`",
        );
    }
    project.needs(
        Sign::WriteVerb,
        Sign::DryRun,
        "a flag or subcommand writes, and there is no `--dry-run`",
    )
}

fn completions(project: &Project) -> Outcome {
    if !project.manifest.depends_on("clap") {
        return Outcome::skip("it does not use clap");
    }
    Outcome::warn_unless(
        project.manifest.depends_on("clap_complete"),
        "it uses clap without `clap_complete`",
    )
}

fn dependencies(project: &Project) -> Outcome {
    let wanted: [&[&str]; 3] = [&["clap"], &["serde"], &["anyhow", "thiserror"]];
    let is_missing = |choices: &&[&str]| !choices.iter().any(|it| project.manifest.depends_on(it));
    let missing: Vec<_> = wanted
        .into_iter()
        .filter(is_missing)
        .map(|choices| choices.join(" or "))
        .collect();
    Outcome::warn_unless(
        missing.is_empty(),
        format!("the manifest lacks {}", phrase::list(&missing)),
    )
}

fn agents_md(project: &Project) -> Outcome {
    Outcome::warn_unless(project.has_agents_md, "there is no `AGENTS.md` at the root")
}
