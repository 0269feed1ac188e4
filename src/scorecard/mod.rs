//! The agent-readiness scorecard of a command-line tool. Nothing else in skillwire runs a program.

mod anonymous;
mod badge;
mod card;
mod check;
mod checks;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod help;
mod manifest;
mod probe;
mod process;
mod profile;
mod program;
mod project;
mod render;
mod signs;
pub(crate) mod spec;
mod target;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(crate) use self::card::Scorecard;
use self::card::{
    Audience, Badge, CheckResult, Counts, CoverageSummary, Platform, Run, ScoredTool, Scorer,
    Target, TargetKind,
};
use self::check::Check;
pub(crate) use self::checks::all as checks;
pub(crate) use self::profile::Profile;
use self::program::Program;
use self::project::Project;
pub(crate) use self::target::Executable;
use crate::model::error::{Error, Result};
use crate::text::phrase;

/// Characters of a program's version line that are kept.
const VERSION_CHARS: usize = 200;

pub(crate) struct Request {
    /// What the other paths are relative to.
    pub(crate) directory: PathBuf,
    pub(crate) project: Option<PathBuf>,
    /// Without one, the project's own build is run if it has one.
    pub(crate) executable: Option<Executable>,
    pub(crate) may_run: bool,
    pub(crate) include_tests: bool,
    pub(crate) profile: Option<Profile>,
    pub(crate) probe_limit: Duration,
    pub(crate) deadline: Option<Instant>,
    pub(crate) badge_file: Option<PathBuf>,
    /// The command line, as it was typed.
    pub(crate) arguments: Vec<String>,
}

pub(crate) fn score(request: &Request) -> Result<Scorecard> {
    let (started, started_at) = (Instant::now(), jiff::Timestamp::now());
    let root = request
        .project
        .as_deref()
        .map(|given| project_root(&request.directory, given))
        .transpose()?;
    let project = root
        .as_deref()
        .map(|root| Project::read(root, request.include_tests))
        .transpose()?;
    let path = match &request.executable {
        Some(executable) => Some(executable.locate(&request.directory)?),
        None => project
            .as_ref()
            .zip(root.as_deref())
            .and_then(|(it, root)| it.manifest.built_program(root)),
    };
    let path = path.filter(|_| request.may_run);
    let binary = path.as_deref().and_then(anonymous::basename);
    let program = path.map(|path| Program::new(path, request.probe_limit, request.deadline));

    let results = judge(program.as_ref(), project.as_ref(), request.profile);
    let printed_version = || {
        Some(
            anonymous::text(&program?.version()?)
                .chars()
                .take(VERSION_CHARS)
                .collect(),
        )
    };
    let version = project
        .and_then(|project| project.manifest.version)
        .or_else(printed_version);
    let target = match (&root, &request.executable) {
        (Some(root), _) => Target {
            kind: TargetKind::Project,
            path: anonymous::basename(root),
            command: None,
        },
        (None, Some(Executable::Command(name))) => Target {
            kind: TargetKind::Command,
            path: None,
            command: Some(name.clone()),
        },
        (None, _) => Target {
            kind: TargetKind::Binary,
            path: binary.clone(),
            command: None,
        },
    };
    let name = target
        .command
        .clone()
        .or(target.path.clone())
        .unwrap_or_default();
    let (summary, audience) = (Counts::of(&results), Audience::of(&results));
    Ok(Scorecard {
        schema_version: card::SCHEMA_VERSION,
        badge: Badge::new(
            summary.score(),
            &name,
            summary.error == 0,
            request.badge_file.as_deref(),
        ),
        summary,
        coverage_summary: CoverageSummary::of(&results),
        results,
        audience: audience.ok(),
        audience_reason: audience.err(),
        audit_profile: request.profile,
        spec_version: spec::SPEC_VERSION,
        tool: ScoredTool {
            name,
            binary,
            version,
        },
        anc: Scorer {
            version: concat!(env!("CARGO_PKG_VERSION"), "+skillwire"),
        },
        run: Run {
            invocation: anonymous::invocation(&request.arguments),
            started_at: format!("{started_at:.0}"),
            duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            platform: Platform {
                os: std::env::consts::OS,
                arch: std::env::consts::ARCH,
            },
        },
        target,
    })
}

/// The result of each check that applies, by group.
fn judge(
    program: Option<&Program>,
    project: Option<&Project>,
    profile: Option<Profile>,
) -> Vec<CheckResult> {
    let result =
        |check: &Check| match profile.filter(|profile| profile.suppresses().contains(&check.id)) {
            Some(profile) => Some(CheckResult::suppressed(check, profile)),
            None => Some(CheckResult::new(check, check.run(program, project)?)),
        };
    let mut results: Vec<_> = checks()
        .filter(|check| check.applies(program, project))
        .filter_map(result)
        .collect();
    results.sort_by_key(|result| result.group);
    results
}

fn project_root(from: &Path, given: &Path) -> Result<PathBuf> {
    from.join(given).canonicalize().ok().filter(|root| root.is_dir()).ok_or_else(|| {
        let shown = phrase::code(&given.to_string_lossy());
        Error::Usage(format!(
            "{shown} is not a directory. To score a program, use `--binary PATH` or `--command NAME`"
        ))
    })
}
