//! Whether a script runs with no question to the user.

use crate::checks::power::commands::is_any_command;
use crate::hosts::loadout;
use crate::model::files::Files;
use crate::model::grant::{Decision, Grants, ListedPermission, Permission};
use crate::model::unit::Unit;
use crate::syntax::script::Language;
use crate::text::paths;

/// The approvals of shell commands that hold for a unit: its own, and those of the projects that load it.
pub(super) struct Approvals(Vec<ListedPermission>);

impl Approvals {
    pub(super) fn of(files: &dyn Files, unit: &Unit) -> Self {
        let mut entries = Vec::new();
        let mut add = |grants: &Grants| {
            let approved = grants.listed(Decision::Approve);
            entries.extend(approved.filter(|it| it.permission.is_shell()).cloned());
        };
        for reading in &unit.readings {
            reading.grants().inspect(|grants| add(grants));
            for root in reading.roots.iter().filter(|root| !root.is_plugin) {
                loadout::root_grants(files, reading.host, root)
                    .iter()
                    .for_each(&mut add);
            }
        }
        Self(entries)
    }

    /// The entry that covers a usual way to start the script at `path`, of the unit whose directory is `dir`.
    pub(super) fn of_script(
        &self,
        dir: &str,
        path: &str,
        language: Option<Language>,
    ) -> Option<&ListedPermission> {
        let runners: &[&str] = match language {
            Some(Language::Python) => &["", "python ", "python3 ", "uv run "],
            Some(Language::Bash) => &["", "bash ", "sh "],
            Some(_) => &["", "node ", "bun ", "npx tsx "],
            None => &[""],
        };
        let inside = paths::below(dir, path).unwrap_or(path);
        let covers = |approved: &Permission| {
            let Some(limit) = approved.limit.as_deref().filter(|it| !is_any_command(it)) else {
                return true;
            };
            // The script may be written from any directory or variable, so the approval's own spelling is tried too.
            let spelt = limit.split(' ').find_map(|word| word.rsplit_once('/'));
            let spelt =
                spelt.filter(|(folder, _)| paths::name(folder) == paths::name(paths::parent(path)));
            let spelt = spelt.map(|(folder, _)| format!("{folder}/{}", paths::name(path)));
            let ways = [inside.to_owned(), format!("./{inside}"), path.to_owned()];
            let names_it = limit
                .split([' ', ':', '"', '*'])
                .any(|word| paths::name(word) == paths::name(path));
            names_it
                || ways.iter().chain(&spelt).any(|way| {
                    let command =
                        |runner| Permission::limited(&approved.tool, &format!("{runner}{way}"));
                    runners
                        .iter()
                        .any(|runner| approved.covers(&command(runner)))
                })
        };
        self.0.iter().find(|entry| covers(&entry.permission))
    }
}
