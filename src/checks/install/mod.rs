//! `install/`: what works in the checkout, and fails on a user's machine.
//!
//! An install copies one plugin or one skill to a folder of its own, on any system, and runs it from the user's project.
//! What Claude Code then does is recorded in the conformance suite, under `installs`.

mod commands;
mod hook_scripts;
mod own_script;
mod rules;
mod strays;
mod windows;

pub(crate) use self::rules::RULES;
pub(crate) use self::strays::Strays;
