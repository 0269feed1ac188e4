//! GitHub. Before a run: the event and its commits, as plain facts. After it: the upload and the comments.

pub(crate) mod api;
pub(crate) mod approvals;
pub(crate) mod commits;
pub(crate) mod deliver;
mod diff;
pub(crate) mod error;
pub(crate) mod event;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod marker;
mod plan;
mod pulls;
mod review;
pub(crate) mod runner;
mod thread;
pub(crate) mod upload;
pub(crate) mod workflow_run;
