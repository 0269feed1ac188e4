//! `init`: the workflows that run the Action.

mod template;

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use self::template::Step;
use crate::checks::gate;
use crate::config;
use crate::model::error::{Error, Result};
use crate::model::report::Tool;
use crate::repo::Workspace;
use crate::syntax::{Source, one_or_many, yaml};
use crate::system::atomic;
use crate::text::address::path_of;
use crate::text::phrase::code;

const REVIEW: Spellings = [
    ".github/workflows/skillwire.yml",
    ".github/workflows/skillwire.yaml",
];
const FORKS: Spellings = [
    ".github/workflows/skillwire-forks.yml",
    ".github/workflows/skillwire-forks.yaml",
];

/// The paths that a workflow may have. A new one gets the first.
type Spellings = [&'static str; 2];

/// `repository` in `Cargo.toml`, which the release workflow writes. Empty before the first release.
const ADDRESS: &str = env!("CARGO_PKG_REPOSITORY");

pub(crate) struct Request<'a> {
    /// What follows `uses:`.
    pub(crate) action: Option<&'a str>,
    pub(crate) branch: Option<&'a str>,
    pub(crate) config: Option<&'a Path>,
    pub(crate) upload_sarif: bool,
    /// Whether to add the workflow that comments on forks' pull requests.
    pub(crate) forks: bool,
    pub(crate) dry_run: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Setup {
    schema_version: &'static str,
    #[serde(flatten)]
    pub(crate) review: Workflow,
    /// The name of the check to require. Unknown for a workflow that is left as it was.
    pub(crate) check: Option<&'static str>,
    pub(crate) forks: Option<Workflow>,
    /// The paths of the other workflows that review pull requests with skillwire.
    pub(crate) others: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Workflow {
    pub(crate) status: Status,
    /// From the repository's root.
    pub(crate) path: String,
    pub(crate) content: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Created,
    /// The file is there already, with the same content.
    Unchanged,
    /// The user's own workflow, which the one for forks follows.
    Kept,
    DryRun,
}

pub(crate) fn init(workspace: &Workspace, request: &Request<'_>) -> Result<Setup> {
    let action = match request.action {
        Some(action) => checked(action)?.to_owned(),
        None => published(ADDRESS).ok_or_else(|| {
            let message = "this build does not know where the Action is published. Name it with --action OWNER/REPO@REF.";
            Error::Usage(message.to_owned())
        })?,
    };
    let branch = request
        .branch
        .map(str::to_owned)
        .or_else(|| workspace.default_branch());
    let files = workspace.working_tree()?;
    let config = config::load(request.config, &files)?;
    let reviews = gate::reviews(&files);
    let on_reviews = config.governance.names_approvers();
    let mut step = Step {
        action: &action,
        upload_sarif: request.upload_sarif,
    };
    let content = template::review(step, branch.as_deref().unwrap_or("main"), on_reviews);
    let mut setup = Setup {
        schema_version: "1",
        review: Workflow::planned(REVIEW, content),
        check: Some(template::CHECK_NAME),
        forks: None,
        others: Vec::new(),
    };
    // A plain dry run shows what a new repository would get, to compare with what is there.
    if request.dry_run && !request.forks {
        return Ok(setup);
    }

    let mut followed = template::WORKFLOW_NAME.to_owned();
    let mut present = Workflow::present(workspace, &REVIEW)?;
    if let (None, Some(own), true) = (&present, reviews.first(), request.forks) {
        present = Workflow::present(workspace, &[&own.workflow])?;
    }
    if let Some(present) = present {
        let planned = &setup.review;
        let is_same = |content: &str| present.path == planned.path && present.content == content;
        let is_current = is_same(&planned.content);
        let is_former =
            template::with_former_job_name(&planned.content).is_some_and(|text| is_same(&text));
        let status = if is_current || is_former {
            Status::Unchanged
        } else if request.forks {
            followed = name_to_follow(&present)?;
            Status::Kept
        } else {
            return Err(exists(&present.path));
        };
        setup.check = setup.check.filter(|_| is_current);
        setup.review = Workflow { status, ..present };
    }
    for review in reviews {
        if review.workflow == setup.review.path {
            step.upload_sarif &= review.uploads_sarif;
        } else if !setup.others.contains(&review.workflow) {
            setup.others.push(review.workflow);
        }
    }
    if request.forks {
        let mut forks = Workflow::planned(FORKS, template::forks(step, &followed));
        if let Some(present) = Workflow::present(workspace, &FORKS)?.filter(|_| !request.dry_run) {
            if present.path != forks.path || present.content != forks.content {
                return Err(exists(&present.path));
            }
            forks.status = Status::Unchanged;
        }
        setup.forks = Some(forks);
    }
    // Whatever could be refused has been, so that a refusal leaves no half of the pair.
    if !request.dry_run {
        for workflow in std::iter::once(&mut setup.review).chain(&mut setup.forks) {
            workflow.create(workspace)?;
        }
    }
    Ok(setup)
}

/// What `workflows:` must say to follow a workflow that the user has written or edited.
fn name_to_follow(workflow: &Workflow) -> Result<String> {
    let path = workflow.path.as_str();
    let documents = yaml::parse(&Source::new(path, &workflow.content)).map_err(|error| {
        Error::Usage(format!(
            "{path} is not valid YAML: {}. Repair it, so that the workflow for forks can follow it.",
            error.message
        ))
    })?;
    let root = documents.first();
    let runs_on = |event: &str| {
        root.and_then(|root| root.get("on")).is_some_and(|events| {
            let mut listed = one_or_many(events).iter();
            events.field(event).is_some() || listed.any(|item| item.as_str() == Some(event))
        })
    };
    if !runs_on("pull_request") {
        return Err(Error::Usage(format!(
            "{path} does not run on `pull_request`, so the workflow for forks would have nothing to follow. Add that \
             event, in place of any `pull_request_target`."
        )));
    }
    // GitHub calls a workflow with no name by its path.
    let name = root.and_then(|root| root.get("name")?.as_text());
    Ok(name.unwrap_or(path).to_owned())
}

/// This version of the Action, in the repository at `address`.
fn published(address: &str) -> Option<String> {
    let repository = path_of(address).strip_prefix('/')?;
    Some(format!("{repository}@v{}", Tool::THIS.version))
}

fn checked(action: &str) -> Result<&str> {
    let is_plain = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./+".contains(&byte))
    };
    let is_sound = match action.split_once('@') {
        Some((repository, revision)) => {
            let has_owner = repository.contains('/')
                && !repository.split('/').any(|name| matches!(name, "" | "."));
            has_owner && is_plain(repository) && !revision.is_empty() && is_plain(revision)
        }
        None => action.starts_with("./") && is_plain(action),
    };
    is_sound.then_some(action).ok_or_else(|| {
        let given = code(action);
        Error::Usage(format!(
            "{given} names no Action. Give --action OWNER/REPO@REF, or ./DIR for a copy in this repository."
        ))
    })
}

impl Workflow {
    fn planned([path, _]: Spellings, content: String) -> Self {
        Self {
            status: Status::DryRun,
            path: path.to_owned(),
            content,
        }
    }

    /// The file that is there already, under either spelling.
    fn present(workspace: &Workspace, spellings: &[&str]) -> Result<Option<Self>> {
        let is_there = |path: &&str| workspace.root.join(path).symlink_metadata().is_ok();
        let Some(path) = spellings.iter().copied().rfind(is_there) else {
            return Ok(None);
        };
        let bytes = fs::read(workspace.root.join(path)).map_err(|_| exists(path))?;
        Ok(Some(Self {
            status: Status::Kept,
            path: path.to_owned(),
            // On Windows, git may have checked it out with other line ends.
            content: Source::decode(path.to_owned(), bytes)
                .text
                .replace("\r\n", "\n"),
        }))
    }

    /// Writes a workflow that is only planned so far.
    fn create(&mut self, workspace: &Workspace) -> Result<()> {
        if self.status != Status::DryRun {
            return Ok(());
        }
        let (path, file) = (&self.path, workspace.root.join(&self.path));
        atomic::create(&file, self.content.as_bytes()).map_err(|error| {
            if error.kind() == io::ErrorKind::AlreadyExists && file.symlink_metadata().is_ok() {
                return exists(path);
            }
            Error::Analysis(format!(
                "cannot write {path}: {error}. Make its directory writable, or save the output of --dry-run."
            ))
        })?;
        self.status = Status::Created;
        Ok(())
    }
}

fn exists(path: &str) -> Error {
    Error::Usage(format!(
        "{path} exists, and is left as it is. Move it away, or compare it with the output of --dry-run."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_action_is_this_version_at_the_projects_address() {
        let expected = format!("acme/skillwire@v{}", Tool::THIS.version);
        assert_eq!(
            published("https://github.example/acme/skillwire"),
            Some(expected)
        );
        assert_eq!(published(""), None);
    }
}
