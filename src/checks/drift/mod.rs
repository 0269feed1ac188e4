//! `drift/`: pins, citations and skill lock files.

mod argument;
mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod lookup;
mod pinned;
mod repin;
mod report;
mod rules;
mod settings;
mod skill_test;
mod units;

pub(crate) use self::argument::{SkillPath, by_path as skill_at, in_family as active_skill};
pub(crate) use self::formats::installed::{Install, Installer, origin as install_origin};
pub(crate) use self::formats::pin::submodules::{
    FILE_NAME as SUBMODULES_FILE, Submodules, parse as parse_submodules,
};
pub(crate) use self::formats::pin::{GitHubServer, Repository};
pub(crate) use self::lookup::{Shared, gather};
pub(crate) use self::pinned::layout::Layout;
pub(crate) use self::pinned::{Drift, Pinning, has_files_of_a_pin, may_pin_itself};
pub(crate) use self::repin::{Request as PinRequest, Skills as PinSkills, move_pin};
pub(crate) use self::report::pin::{PinStatus, Pinned};
pub(crate) use self::report::pinned::{rows as report_rows, table as section};
pub(crate) use self::report::skill_test::{
    file as test_report_file, markdown as test_markdown, text as test_text,
};
pub(crate) use self::rules::{RULES, describe};
pub(crate) use self::settings::Drift as Settings;
pub(crate) use self::skill_test::{Percent, SkillTest};
pub(crate) use self::units::SkillLocks;
