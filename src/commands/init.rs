//! `init`: the workflow that runs the Action.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use crate::config;
use crate::model::error::{Error, Result};
use crate::model::report::Tool;
use crate::repo::Workspace;
use crate::system::atomic;
use crate::text::address::path_of;
use crate::text::phrase::code;

const TEMPLATE: &str = include_str!("init.yml");
const PATH: &str = ".github/workflows/skillwire.yml";
const OTHER_SPELLING: &str = ".github/workflows/skillwire.yaml";

/// `repository` in `Cargo.toml`, the one place that holds the project's address. Empty until it has one.
const ADDRESS: &str = env!("CARGO_PKG_REPOSITORY");

pub(crate) struct Request<'a> {
    /// What follows `uses:`.
    pub(crate) action: Option<&'a str>,
    pub(crate) branch: Option<&'a str>,
    pub(crate) config: Option<&'a Path>,
    pub(crate) upload_sarif: bool,
    pub(crate) dry_run: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Workflow {
    schema_version: &'static str,
    pub(crate) status: Status,
    /// From the repository's root.
    pub(crate) path: &'static str,
    pub(crate) content: String,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Created,
    /// The file is there already, with the same content.
    Unchanged,
    DryRun,
}

pub(crate) fn init(workspace: &Workspace, request: &Request<'_>) -> Result<Workflow> {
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
    let config = config::load(request.config, &workspace.working_tree()?)?;
    let on_reviews = config.governance.names_approvers();
    let content = workflow(
        &action,
        branch.as_deref().unwrap_or("main"),
        request.upload_sarif,
        on_reviews,
    );
    let status = if request.dry_run {
        Status::DryRun
    } else {
        write(workspace, &content)?
    };
    Ok(Workflow {
        schema_version: "1",
        status,
        path: PATH,
        content,
    })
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

fn workflow(action: &str, branch: &str, upload_sarif: bool, on_reviews: bool) -> String {
    // `branches` holds patterns, and these are the pattern characters that git allows in a name.
    let pattern =
        serde_json::Value::from(branch.replace('+', r"\+").replace('!', r"\!")).to_string();
    let lines = TEMPLATE
        .split_inclusive('\n')
        .filter(|line| upload_sarif || !line.contains("security-events"));
    // Without approvers, a run for each review would repeat the last one.
    let text = lines
        .collect::<String>()
        .replace("{reviews}", if on_reviews { "" } else { "# " });
    let text = text
        .replace("{action}", action)
        .replace("{branch}", &pattern);
    if upload_sarif {
        text
    } else {
        text + "        with:\n          upload-sarif: false\n"
    }
}

fn write(workspace: &Workspace, content: &str) -> Result<Status> {
    let exists = |path: &str| {
        Error::Usage(format!(
            "{path} exists, and is left as it is. Move it away, or compare it with the output of --dry-run."
        ))
    };
    let file = workspace.root.join(PATH);
    if workspace.root.join(OTHER_SPELLING).exists() {
        return Err(exists(OTHER_SPELLING));
    }
    match atomic::create(&file, content.as_bytes()) {
        Ok(()) => Ok(Status::Created),
        Err(error)
            if error.kind() == io::ErrorKind::AlreadyExists && file.symlink_metadata().is_ok() =>
        {
            let is_same = fs::read(&file).is_ok_and(|bytes| bytes == content.as_bytes());
            if is_same {
                Ok(Status::Unchanged)
            } else {
                Err(exists(PATH))
            }
        }
        Err(error) => Err(Error::Analysis(format!(
            "cannot write {PATH}: {error}. Make its directory writable, or save the output of --dry-run."
        ))),
    }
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
