//! `skillwire inventory`.

use std::path::{Path, PathBuf};

use super::check::named_paths;
use crate::config;
use crate::engine::analyse::Revisions;
use crate::engine::inventory;
use crate::hosts::Hosts;
use crate::hosts::loadout::Filter;
use crate::model::error::Result;
use crate::model::inventory::Inventory;
use crate::repo::Workspace;

pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) head: Option<&'a str>,
    /// Empty for every host that finds something.
    pub(crate) hosts: Hosts,
    pub(crate) config: Option<&'a Path>,
}

pub(crate) fn list(workspace: &Workspace, request: &Request<'_>) -> Result<Inventory> {
    let revisions = Revisions::Full(match request.head {
        Some(head) => workspace.commit(head)?,
        None => workspace.working_tree()?,
    });
    let filter = Filter {
        exclude: &config::load(request.config, revisions.head())?.exclude,
        paths: &named_paths(workspace, &revisions, request.paths)?,
        kinds: &[],
    };
    inventory::take(revisions.head(), &filter, request.hosts)
}
