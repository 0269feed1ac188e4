//! `skillwire ci`: from the job's event to a report, and from the report to its readers.

mod approvals;
mod commit_source;
mod commits;
mod delivery;
mod follow_up;
mod gate;
mod lines;
mod place;

use std::collections::HashSet;
use std::path::Path;

use self::commit_source::CommitSource;
use self::commits::{Commits, Finder};
pub(crate) use self::delivery::{Channels, failure};
use self::gate::ConfigFile;
pub(crate) use self::gate::ConfigFrom;
use self::place::JobDirectory;
use crate::checks::lookup;
use crate::engine::analyse::{Analysis, Revisions, analyse};
use crate::github::api::Api;
use crate::github::event::{Event, PullRequest, Trigger};
use crate::github::runner::Runner;
use crate::github::upload::Target;
use crate::model::approvals::Approvals;
use crate::model::error::{Error, Result};
use crate::model::finding::Status;
use crate::model::gap::Gap;
use crate::model::report::{FailOn, Mode, Report, Scope, Selection};
use crate::repo::Change;
use crate::report::DEFAULT_CATEGORY;
use crate::system::log;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Extent {
    /// What the change touches or breaks
    #[default]
    Changed,
    /// Everything, with old findings counted as new
    All,
}

pub(crate) struct Request<'a> {
    pub(crate) directory: &'a Path,
    pub(crate) config: Option<&'a Path>,
    pub(crate) config_from: ConfigFrom,
    pub(crate) extent: Extent,
    pub(crate) category: &'a str,
    pub(crate) lookups: lookup::Settings,
    pub(crate) fail_on: FailOn,
}

/// A result that is yet to be delivered.
pub(crate) struct Checked {
    /// What decides the verdict.
    pub(crate) report: Report,
    /// `None` when the event leaves nothing to check.
    job: Option<Job>,
    /// The results for other pull requests with the same head. None is worse than this one.
    siblings: Vec<Checked>,
}

impl Checked {
    /// Whether the event left nothing to check.
    pub(crate) fn is_idle(&self) -> bool {
        self.job.is_none()
    }
}

struct Job {
    runner: Runner,
    api: Api,
    target: Target,
    pull: Option<PullRequest>,
    on_head: lines::OnHead,
    /// The full scan that a branch's alerts need, when the report is of a change.
    whole: Option<Report>,
}

pub(crate) fn check(request: &Request<'_>) -> Result<Checked> {
    match Trigger::from_env()? {
        Trigger::Event(event) => check_event(request, event),
        Trigger::Run(run) => follow_up::check(request, &run),
    }
}

fn check_event(request: &Request<'_>, event: Event) -> Result<Checked> {
    let runner = Runner::from_env()?;
    let api = Api::new(&runner).map_err(|fault| Error::Analysis(fault.to_string()))?;
    let place = JobDirectory::find(request.directory)?;
    let mut source = CommitSource::open(&place.root, &runner, &event.likely_checkouts())?;
    let mut finder = Finder {
        source: &mut source,
        api: &api,
        root: &place.root,
    };
    let commits = match &event {
        Event::PullRequest(pull) => finder.pull_request(pull)?,
        Event::Push(push) => finder.push(push)?,
        Event::MergeGroup {
            git_ref,
            base,
            head,
        } => finder.between(git_ref, base, head)?,
        Event::Scan { git_ref, commit } => finder.whole(git_ref, commit)?,
        Event::Idle(reason) => return Ok(idle(reason)),
    };
    let place = place.within(&commits.policy);
    let pull = if let Event::PullRequest(pull) = &event {
        Some(pull.clone())
    } else {
        None
    };
    let target = Target {
        git_ref: commits.git_ref.clone(),
        commit: commits.head.commit().unwrap_or_default().to_owned(),
        category: category(request.category, &place),
    };

    let file = ConfigFile::locate(request.config, &place, &commits)?;
    let (config, config_gap) = file.for_change(&commits, request.config_from)?;
    let approvals = if pull.is_some() {
        Approvals::default()
    } else {
        Approvals::Past
    };
    let gate = file.gate(&commits, request.config_from);
    let analysis = Analysis {
        for_sarif: true,
        config: &config,
        paths: if place.prefix.is_empty() {
            &[]
        } else {
            std::slice::from_ref(&place.prefix)
        },
        kinds: &[],
        lookups: &lookup::Settings {
            gate,
            home: Some(source.remote.clone()),
            ..request.lookups.clone()
        },
        approvals: &approvals,
        fail_on: request.fail_on,
    };
    let mut report = judge(&commits, &analysis, request.extent)?;
    if let Some(pull) = &pull {
        let again = |approvals: &Approvals| {
            judge(
                &commits,
                &Analysis {
                    approvals,
                    ..analysis
                },
                request.extent,
            )
        };
        report = approvals::judge_with_approvals(report, &config, (&api, pull), again)?;
    }
    report.gaps.extend(config_gap);
    report.gaps.extend(place.absence(&commits));
    report.selection = Selection {
        config: file.named().map(str::to_owned),
        // A branch's name stays right when it moves, so that no comment has to change with it.
        base: pull
            .as_ref()
            .filter(|pull| report.scope.base.is_some() && !pull.base_branch.is_empty())
            .map(|pull| format!("origin/{}", pull.base_branch)),
        paths: analysis.paths.to_vec(),
    };
    report.settle(request.fail_on);

    let needs_whole =
        matches!(event, Event::Push(_)) && commits.base.is_some() && target.is_lasting();
    let whole = needs_whole
        .then(|| scan(&commits, &file, &analysis))
        .transpose()?;
    let on_head = lines::on_head(&report, &commits.head, commits.unmerged.as_ref());
    Ok(Checked {
        report,
        job: Some(Job {
            runner,
            api,
            target,
            pull,
            on_head,
            whole,
        }),
        siblings: Vec::new(),
    })
}

fn judge(commits: &Commits, analysis: &Analysis<'_>, extent: Extent) -> Result<Report> {
    let full = || analyse(&Revisions::Full(commits.head.clone()), analysis);
    let Some(base) = &commits.base else {
        return full();
    };
    let change = analyse(
        &Revisions::Diff(Change::between(base.clone(), commits.head.clone())),
        analysis,
    )?;
    Ok(match extent {
        Extent::Changed => change,
        Extent::All => widened(full()?, change),
    })
}

/// A full scan with what only a comparison shows, so that the wider scope is never the laxer one.
fn widened(mut full: Report, change: Report) -> Report {
    let new: Vec<_> = change
        .findings
        .into_iter()
        .filter(|finding| finding.status == Status::New)
        .collect();
    let replaced: HashSet<_> = new.iter().map(|finding| &finding.fingerprint).collect();
    full.findings
        .retain(|finding| !replaced.contains(&finding.fingerprint));
    full.findings.extend(new);
    let omitted = change.omitted_findings.into_iter();
    full.omitted_findings
        .extend(omitted.filter(|omitted| omitted.status == Status::New));
    full.gaps.extend(change.gaps);
    full.sources.extend(change.sources);
    full.added_suppressions = change.added_suppressions;
    full.rules.extend(change.rules);
    full.rules.sort_by_key(|rule| rule.id);
    full.rules.dedup_by_key(|rule| rule.id);
    full
}

/// The state of a branch, under its own configuration, as a scheduled run would find it.
fn scan(commits: &Commits, file: &ConfigFile<'_>, analysis: &Analysis<'_>) -> Result<Report> {
    match file.of(&commits.head) {
        Ok(config) => analyse(
            &Revisions::Full(commits.head.clone()),
            &Analysis {
                config: &config,
                ..*analysis
            },
        ),
        // The defaults would close the alerts of every rule that the configuration switches on.
        Err(Error::Config(fault)) => {
            let mut report = Report::new(Scope {
                mode: Mode::Full,
                base: None,
                head: None,
            });
            report.gaps.push(Gap::transient("configuration", fault));
            Ok(report)
        }
        Err(error) => Err(error),
    }
}

/// A run in a subdirectory sees only a part of the alerts, so it must not share the default category.
fn category(given: &str, place: &JobDirectory) -> String {
    match given.trim_end_matches('/') {
        "" | DEFAULT_CATEGORY => crate::text::paths::join(DEFAULT_CATEGORY, &place.prefix),
        named => named.to_owned(),
    }
}

fn idle(reason: &str) -> Checked {
    log::info(format!("{reason}, so there is nothing to check"));
    Checked {
        report: Report::new(Scope {
            mode: Mode::Diff,
            base: None,
            head: None,
        }),
        job: None,
        siblings: Vec::new(),
    }
}
