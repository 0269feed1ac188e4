//! `deps/`: dependency manifests and lock files.

mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod lookup;
mod report;
mod rules;
mod settings;
mod units;

pub(crate) use self::formats::Project;
pub(crate) use self::formats::facts::DependencyFacts;
pub(crate) use self::lookup::{AuditSettings, Sources, gather};
pub(crate) use self::report::markdown::{
    changes as changes_section, fixed_advisories as fixed_advisories_section,
};
pub(crate) use self::report::{audit, audit_text};
pub(crate) use self::rules::{RULES, describe};
pub(crate) use self::settings::Deps as Settings;
pub(crate) use self::units::Manifests;
