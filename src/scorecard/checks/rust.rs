//! Checks of a Rust project's code.

use crate::scorecard::check::Group::{self, CodeQuality, P1, P2, P4, P6, P7};
use crate::scorecard::check::Status::{Fail, Warn};
use crate::scorecard::check::{Check, Judge, Outcome};
use crate::scorecard::project::{Ecosystem, Project};
use crate::scorecard::signs::Sign;

const fn check(
    id: &'static str,
    label: &'static str,
    group: Group,
    judge: fn(&Project) -> Outcome,
) -> Check {
    Check::new(id, label, group, Judge::Source(Ecosystem::Rust, judge))
}

pub(super) const CHECKS: &[Check] = &[
    check(
        "p1-env-flags-source",
        "Common flags have variables",
        P1,
        env_flags,
    )
    .covers(&["p1-must-env-var"]),
    check(
        "p1-headless-auth",
        "Login needs no browser",
        P1,
        headless_auth,
    )
    .covers(&["p1-must-no-browser"]),
    check(
        "p1-tty-detection-source",
        "Tests for a terminal",
        P1,
        tty_detection,
    )
    .covers(&["p1-should-tty-detection"]),
    check(
        "p2-structured-output",
        "Has a type for output formats",
        P2,
        structured_output,
    )
    .covers(&["p2-must-output-flag"]),
    check(
        "p2-output-module",
        "Renders output in a module of its own",
        P2,
        output_module,
    )
    .covers(&["p2-must-stdout-stderr-split"]),
    check("p4-try-parse", "Handles parse errors", P4, try_parse).covers(&["p4-must-try-parse"]),
    check("p4-exit-codes", "Names its exit codes", P4, exit_codes)
        .covers(&["p4-must-exit-code-mapping"]),
    check(
        "p4-process-exit",
        "Exits only from its entry point",
        P4,
        process_exit,
    ),
    check("p4-error-types", "Has an error enum", P4, error_types)
        .covers(&["p4-should-structured-enum"]),
    check("p6-no-color", "Reads NO_COLOR", P6, no_color).covers(&["p6-must-no-color"]),
    check(
        "p6-global-flags",
        "Common flags work with every subcommand",
        P6,
        global_flags,
    )
    .covers(&["p6-must-global-flags"]),
    check("p6-no-pager", "A pager can be turned off", P6, no_pager).covers(&["p6-must-no-pager"]),
    check("p6-timeout", "Requests have a time limit", P6, timeout)
        .covers(&["p6-must-timeout-network"]),
    check("p7-output-clamping", "Caps its lists", P7, output_clamping)
        .covers(&["p7-must-list-clamping"]),
    check(
        "p7-naked-println",
        "Prints only from output code",
        P7,
        naked_println,
    ),
    check(
        "code-unwrap",
        "Has no unwrap outside tests",
        CodeQuality,
        unwrap,
    ),
];

fn env_flags(project: &Project) -> Outcome {
    if !project.shows(Sign::CommonFlag) {
        return Outcome::skip(
            "no clap argument is about output, format, quiet, verbose, colour or a time limit",
        );
    }
    project.forbids(Sign::FlagWithoutEnv, Warn, "a common flag has no `env`")
}

fn headless_auth(project: &Project) -> Outcome {
    if !project.shows(Sign::Login) {
        return Outcome::skip("no function is named for logging in");
    }
    project.needs(
        Sign::Login,
        Sign::HeadlessOption,
        "it logs in, with no `--no-browser` or `--headless` option",
    )
}

fn tty_detection(project: &Project) -> Outcome {
    if !project.shows(Sign::TerminalTest) && !project.shows(Sign::Colour) {
        return Outcome::skip("the code neither styles its output nor tests for a terminal");
    }
    project.needs(
        Sign::Colour,
        Sign::TerminalTest,
        "it styles its output and never calls `is_terminal`",
    )
}

fn structured_output(project: &Project) -> Outcome {
    if !project.manifest.depends_on("clap") {
        return Outcome::skip("it does not use clap");
    }
    Outcome::warn_unless(
        project.shows(Sign::FormatEnum),
        "no enum is named `OutputFormat` or `Format`",
    )
}

fn output_module(project: &Project) -> Outcome {
    Outcome::warn_unless(
        project.shows(Sign::Renderer),
        "outside `main.rs` and `lib.rs` there is no `Display` impl, `fmt::Write`, or function such as `render_…`",
    )
}

fn try_parse(project: &Project) -> Outcome {
    project.forbids(
        Sign::ParseUnwrap,
        Warn,
        "`.parse().unwrap()` panics on bad input",
    )
}

fn exit_codes(project: &Project) -> Outcome {
    project.forbids(
        Sign::LiteralExitCode,
        Warn,
        "`process::exit` is given a bare number, not a named code",
    )
}

fn process_exit(project: &Project) -> Outcome {
    project.forbids(
        Sign::ExitOutsideMain,
        Fail,
        "`process::exit` is called away from `main`, where an error should be returned",
    )
}

fn error_types(project: &Project) -> Outcome {
    Outcome::warn_unless(
        project.shows(Sign::ErrorEnum),
        "no enum has `Error` in its name",
    )
}

fn no_color(project: &Project) -> Outcome {
    if project.shows(Sign::NoColor) {
        return Outcome::PASS;
    }
    Outcome::fail("the code neither reads `NO_COLOR` nor prints through a crate that does")
}

fn global_flags(project: &Project) -> Outcome {
    if !project.shows(Sign::Subcommands) {
        return Outcome::skip("it has no clap subcommands");
    }
    project.forbids(Sign::LocalFlag, Warn, "a common flag lacks `global = true`")
}

fn no_pager(project: &Project) -> Outcome {
    project.needs(
        Sign::Pager,
        Sign::NoPagerOption,
        "it starts a pager, with no `--no-pager` option",
    )
}

fn timeout(project: &Project) -> Outcome {
    if !project.shows(Sign::HttpClient) {
        return Outcome::skip("it uses none of reqwest, hyper, curl and ureq");
    }
    project.needs(
        Sign::HttpClient,
        Sign::TimeoutOption,
        "it makes requests, with no `--timeout` option",
    )
}

fn output_clamping(project: &Project) -> Outcome {
    if !project.shows(Sign::List) {
        return Outcome::skip("it has no `for` loop and collects no `Vec`");
    }
    if project.shows_together(Sign::List, Sign::Clamp) {
        return Outcome::PASS;
    }
    project.forbids(
        Sign::List,
        Warn,
        "it goes through lists, with no `.take`, `.clamp` or limit beside them",
    )
}

fn naked_println(project: &Project) -> Outcome {
    project.forbids(
        Sign::StrayPrint,
        Warn,
        "`print!` or `println!` is used outside an `output` or `display` module",
    )
}

fn unwrap(project: &Project) -> Outcome {
    project.forbids(
        Sign::Unwrap,
        Fail,
        "`.unwrap()` turns an error into a panic",
    )
}
