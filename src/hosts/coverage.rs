//! Which files are read for each host, from the same tables that the search follows. The manual lists them.

use super::Host;
use super::common::agent_plugins;
use super::common::host_file::HostFile;
use crate::model::unit::Kind;

pub(crate) struct CoveredPath {
    pub(crate) path: String,
    pub(crate) in_plugin: bool,
    /// What it may declare. Empty if the host reads it and skillwire does not.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) is_unconfirmed: bool,
}

impl Host {
    pub(crate) fn covered_paths(self) -> Vec<CoveredPath> {
        let profile = self.profile();
        let plain = |path: &str, kinds: &[Kind]| CoveredPath {
            path: path.trim_start_matches("PLUGIN/").to_owned(),
            in_plugin: path.starts_with("PLUGIN/"),
            kinds: kinds.to_vec(),
            is_unconfirmed: false,
        };
        let of_row = |file: &HostFile, in_plugin| CoveredPath {
            in_plugin,
            is_unconfirmed: file.is_unconfirmed,
            ..plain(file.path, &[&[file.kind], file.holds].concat())
        };
        let skills = profile.skills.iter().chain(profile.visits);
        let mut all: Vec<_> = skills
            .map(|dir| plain(&format!("{dir}/"), &[Kind::Skill]))
            .collect();
        all.extend(
            profile
                .own_files
                .iter()
                .map(|(path, kinds)| plain(path, kinds)),
        );
        all.extend(
            profile
                .files
                .iter()
                .filter(|file| !file.is_stray)
                .map(|file| of_row(file, false)),
        );
        let shared = profile
            .takes_agent_plugins
            .then_some(&agent_plugins::LAYOUT);
        for layout in profile.plugin.into_iter().chain(shared) {
            let components = layout
                .components
                .iter()
                .flat_map(|component| component.files);
            all.extend(
                layout
                    .manifests
                    .iter()
                    .chain(components)
                    .map(|file| of_row(file, true)),
            );
        }
        all.extend(profile.unread.iter().map(|path| plain(path, &[])));
        all
    }
}
