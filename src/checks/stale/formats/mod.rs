//! What code offers, and what a page of instructions asks of it. Each reader knows one file at a time.

pub(crate) mod arguments;
pub(crate) mod commands;
pub(crate) mod definitions;
pub(crate) mod examples;
pub(crate) mod globs;
pub(crate) mod headings;
pub(crate) mod invocations;
pub(crate) mod modules;
pub(crate) mod tasks;
