//! Checks that run the program, whatever it is written in.

use crate::scorecard::check::Group::{P1, P2, P3, P4, P6, P7};
use crate::scorecard::check::Judge::Behaviour;
use crate::scorecard::check::{Check, Outcome};
use crate::scorecard::help::Help;
use crate::scorecard::probe::Probe;
use crate::scorecard::process::{Ending, SIGPIPE};
use crate::scorecard::program::{MADE_UP_FLAG, Program};
use crate::text::phrase::code;

type Judged = Result<Outcome, String>;

pub(super) const CHECKS: &[Check] = &[
    Check::new(
        "p1-non-interactive",
        "Ends by itself when run with no input",
        P1,
        Behaviour(non_interactive),
    )
    .covers(&["p1-must-no-interactive"]),
    Check::new(
        "p1-flag-existence",
        "Has a flag that turns prompts off",
        P1,
        Behaviour(flag_existence),
    )
    .covers(&["p1-must-no-interactive"]),
    Check::new(
        "p1-env-hints",
        "Help names environment variables",
        P1,
        Behaviour(env_hints),
    )
    .covers(&["p1-must-env-var"])
    .heuristic(),
    Check::new(
        "p2-json-output",
        "Prints JSON on request",
        P2,
        Behaviour(json_output),
    )
    .covers(&["p2-must-output-flag"]),
    Check::new("p3-help", "Help shows how to call it", P3, Behaviour(help))
        .covers(&["p3-must-top-level-examples"]),
    Check::new("p3-version", "Prints its version", P3, Behaviour(version)),
    Check::new(
        "p4-bad-args",
        "Refuses an unknown flag",
        P4,
        Behaviour(bad_args),
    )
    .covers(&["p4-must-exit-code-mapping"]),
    Check::new(
        "p6-sigpipe",
        "Ends quietly on a closed pipe",
        P6,
        Behaviour(sigpipe),
    )
    .covers(&["p6-must-sigpipe"]),
    Check::new(
        "p6-no-color-behavioral",
        "Prints no colour under NO_COLOR",
        P6,
        Behaviour(no_color),
    )
    .covers(&["p6-must-no-color"]),
    Check::new(
        "p6-no-pager-behavioral",
        "Help offers a way round its pager",
        P6,
        Behaviour(no_pager),
    )
    .covers(&["p6-must-no-pager"])
    .heuristic(),
    Check::new("p7-quiet", "Has a quiet flag", P7, Behaviour(quiet)).covers(&["p7-must-quiet"]),
];

const UNATTENDED_FLAGS: &[&str] = &[
    "--no-interactive",
    "--non-interactive",
    "--no-input",
    "--batch",
    "--headless",
    "--print",
    "-p",
    "--yes",
    "--assume-yes",
    "-y",
];
/// Subcommands whose help is searched for a format flag.
const SUBCOMMANDS: usize = 32;
/// Help pages whose format flags are tried.
const FORMAT_PAGES: usize = 4;
/// How runtimes announce an uncaught error.
const CRASH_SIGNS: &[&str] = &[
    "panicked at",
    "Traceback (most recent call last)",
    "BrokenPipeError",
    "Unhandled 'error' event",
    "Exception in thread",
    "goroutine 1 [",
];
/// How runtimes and prompt libraries announce a question that met the end of its input.
const UNANSWERED_SIGNS: &[&str] = &["EOFError", "ExitPromptError", "NotTTY"];
const NO_HELP: &str = "`--help` prints nothing to judge";

fn crash_sign(run: &Probe) -> Option<&'static str> {
    CRASH_SIGNS
        .iter()
        .copied()
        .find(|sign| run.stderr.contains(sign))
}

/// What a run does in place of ending by itself. A prompt that dies of an empty stdin would hang on an open one.
fn stall(run: &Probe) -> Option<String> {
    match run.ending {
        Ending::Exit(0) => None,
        Ending::Exit(_) => (UNANSWERED_SIGNS
            .iter()
            .find(|sign| run.stderr.contains(**sign)))
        .map(|sign| format!("asks a question and dies of {}", code(sign))),
        ending => Some(ending.phrase()),
    }
}

fn non_interactive(program: &Program) -> Judged {
    let Some(stall) = stall(&*program.bare()?) else {
        return Ok(Outcome::PASS);
    };
    Ok(Outcome::warn_unless(
        program.help(None)?.lists_one_of(UNATTENDED_FLAGS),
        format!("with no arguments and no input it {stall}; print help or an error instead"),
    ))
}

fn flag_existence(program: &Program) -> Judged {
    let (bare, help) = (program.bare()?, program.help(None)?);
    Ok(
        if stall(&bare).is_none() || Help::new(bare.said()).has_usage() {
            Outcome::skip(
                "with no arguments it exits or prints its usage, so it needs no such flag",
            )
        } else if help.is_empty() {
            Outcome::skip(NO_HELP)
        } else {
            let advice = "it does not end by itself when run bare, and help lists no flag such as `--no-interactive` or `--yes`";
            Outcome::warn_unless(help.lists_one_of(UNATTENDED_FLAGS), advice)
        },
    )
}

fn env_hints(program: &Program) -> Judged {
    let help = program.help(None)?;
    if !help.has_flags() {
        return Ok(Outcome::skip("help lists no flags"));
    }
    let advice =
        "help names no variable that sets a flag; show each beside its flag, as `[env: NAME]`";
    Ok(Outcome::warn_unless(help.names_a_variable(), advice))
}

fn json_output(program: &Program) -> Judged {
    let top = program.help(None)?;
    let subcommands = top.subcommands().into_iter().take(SUBCOMMANDS).map(Some);
    let mut tried = Vec::new();
    for page in std::iter::once(None).chain(subcommands) {
        let flags = program.help(page)?.format_flags();
        for &flag in &flags {
            if prints_json(&*program.help_run(page, Some(flag))?)
                || prints_json(&*program.version_run(page, Some(flag))?)
            {
                return Ok(Outcome::PASS);
            }
        }
        tried.extend(
            flags
                .first()
                .map(|flag| format!("{} {flag} json", page.unwrap_or_default())),
        );
        // One help page that hangs stands for the rest, each of which would cost the whole limit again.
        if tried.len() == FORMAT_PAGES
            || matches!(program.help_run(page, None)?.ending, Ending::TimedOut(_))
        {
            break;
        }
    }
    Ok(match tried.first() {
        Some(call) => Outcome::warn(format!(
            "{} gives no JSON with `--help` or `--version`, the only calls that are safe to try",
            code(call.trim())
        )),
        None => Outcome::skip("no help page lists `--output` or `--format` as a choice of format"),
    })
}

/// One JSON object or array, or one a line. A bare `1.2` is valid JSON too, but it is a version.
fn prints_json(run: &Probe) -> bool {
    let mut values = serde_json::Deserializer::from_str(run.said())
        .into_iter::<serde_json::Value>()
        .peekable();
    values.peek().is_some()
        && values.all(|value| value.is_ok_and(|value| value.is_object() || value.is_array()))
}

fn help(program: &Program) -> Judged {
    let (run, help) = (program.help_run(None, None)?, program.help(None)?);
    Ok(if !run.succeeded() {
        Outcome::fail(format!("with `--help` it {}", run.ending.phrase()))
    } else if help.is_empty() {
        Outcome::fail("`--help` prints nothing")
    } else {
        Outcome::warn_unless(
            help.has_example() || help.has_usage(),
            "help has no usage line and no example",
        )
    })
}

fn version(program: &Program) -> Judged {
    let run = program.version_run(None, None)?;
    Ok(if !run.succeeded() {
        Outcome::fail(format!("with `--version` it {}", run.ending.phrase()))
    } else if run.stdout.trim().is_empty() {
        Outcome::fail("`--version` prints nothing on stdout")
    } else {
        Outcome::PASS
    })
}

fn bad_args(program: &Program) -> Judged {
    let run = program.with_made_up_flag()?;
    Ok(match (run.ending, crash_sign(&run)) {
        (Ending::Exit(1..), None) => Outcome::PASS,
        (Ending::Exit(1..), Some(sign)) => {
            Outcome::fail(format!("with `{MADE_UP_FLAG}` it crashes: {}", code(sign)))
        }
        (ending, _) => Outcome::fail(format!(
            "with `{MADE_UP_FLAG}` it {}; print an error and exit with 2",
            ending.phrase()
        )),
    })
}

fn sigpipe(program: &Program) -> Judged {
    let open = program.help_run(None, None)?;
    if open.stdout.is_empty() {
        return Ok(Outcome::skip(
            "`--help` writes nothing to stdout, so a closed pipe cannot be tried",
        ));
    }
    let closed = program.help_into_closed_pipe()?;
    let complains = closed.stderr.trim().len() > open.stderr.trim().len();
    Ok(match (closed.ending, crash_sign(&closed)) {
        (_, Some(sign)) => Outcome::fail(format!(
            "when stdout is a closed pipe it crashes: {}",
            code(sign)
        )),
        (Ending::Signal(SIGPIPE) | Ending::Exit(0), None) => Outcome::PASS,
        (Ending::Exit(status), None) => Outcome::warn_unless(
            !complains,
            format!(
                "when stdout is a closed pipe it prints an error and exits with {status}; end quietly instead"
            ),
        ),
        (ending, None) => Outcome::fail(format!(
            "when stdout is a closed pipe it {}",
            ending.phrase()
        )),
    })
}

fn no_color(program: &Program) -> Judged {
    let run = program.help_run(None, None)?;
    Ok(
        if run.stdout.contains("\x1b[") || run.stderr.contains("\x1b[") {
            Outcome::fail("help holds terminal escape sequences although `NO_COLOR=1` is set")
        } else if run.said().trim().is_empty() {
            Outcome::skip(NO_HELP)
        } else {
            Outcome::PASS
        },
    )
}

fn no_pager(program: &Program) -> Judged {
    let help = program.help(None)?;
    Ok(if help.lists_one_of(&["--no-pager"]) {
        Outcome::PASS
    } else if help.mentions_pager() {
        Outcome::warn("help speaks of a pager but lists no `--no-pager`")
    } else {
        Outcome::skip("help speaks of no pager")
    })
}

fn quiet(program: &Program) -> Judged {
    let has_flag = program.help(None)?.lists_one_of(&["--quiet", "-q"]);
    Ok(Outcome::warn_unless(
        has_flag,
        "help lists neither `--quiet` nor `-q`",
    ))
}
