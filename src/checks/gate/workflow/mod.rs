//! The steps of a repository's workflows that run skillwire, and how the head's are weaker than the base's.
//!
//! A step is read with all that bears on it: its workflow's events, its job's conditions and its variables, through
//! local workflows and actions. Steps are compared by that alone, so one may move to another job or file.

mod compare;
mod events;
mod options;
mod script;
mod steps;

use std::sync::Arc;

pub(super) use self::compare::weakenings;
pub(super) use self::steps::Steps;
use crate::model::unit::Location;
use crate::syntax::{Node, Source};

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

/// An expression without the `${{ }}` that may stand round it, and with single spaces.
fn expression(text: &str) -> String {
    let text = text.trim();
    let inner = text
        .strip_prefix("${{")
        .and_then(|rest| rest.strip_suffix("}}"));
    crate::text::phrase::one_line(inner.filter(|inner| !inner.contains("}}")).unwrap_or(text))
}
