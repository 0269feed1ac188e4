//! The steps of a repository's workflows that run skillwire, and how the head's are weaker than the base's.
//!
//! A step is read with all that bears on it: its workflow's events, its job's conditions and its variables, through
//! local workflows and actions. Steps are compared by that alone, so one may move to another job or file.

mod compare;
mod conditions;
mod events;
mod expression;
mod globs;
mod options;
mod script;
mod steps;

use std::sync::Arc;

pub(super) use self::compare::weakenings;
pub(super) use self::steps::Steps;
use crate::model::files::Files;
use crate::model::unit::Location;
use crate::syntax::{Node, Source};

pub(super) const WORKFLOWS: &str = ".github/workflows";

/// A step that reviews pull requests.
pub(crate) struct Review {
    /// The path of its workflow.
    pub(crate) workflow: String,
    pub(crate) uploads_sarif: bool,
}

pub(crate) fn reviews(files: &dyn Files) -> Vec<Review> {
    Steps::of(files).reviews().collect()
}

/// A value of a workflow, and where it stands.
#[derive(Debug, Clone)]
struct Written {
    text: Arc<str>,
    location: Location,
}

impl Written {
    fn new(text: &str, source: &Arc<Source>, node: &Node) -> Self {
        Self {
            text: text.into(),
            location: Location::Text(Arc::clone(source), node.span),
        }
    }
}
