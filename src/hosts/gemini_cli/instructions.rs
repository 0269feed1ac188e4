//! `GEMINI.md`, and the further names that `context.fileName` gives.

use super::settings;
use crate::hosts::common::file_reader::local_path;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::importing::{self, Importing};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::syntax::one_or_many;
use crate::text::paths;

pub(super) const FILE: HostFile =
    HostFile::instructions("GEMINI.md", |file| importing::follow(file, IMPORTING));

const IMPORTING: Importing = Importing {
    depth: Some(5),
    leaves_the_project: false,
    takes: |import| import.before.is_none() && import.after.is_none(),
    takes_paths_from_the_top: false,
};

pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    let dir = origin.place.real.as_str();
    let mut dirs = paths::upwards(dir);
    let Some(settings) = dirs.find_map(|dir| settings::of(search.files(), dir)) else {
        return;
    };
    let names = settings
        .at(&["context", "fileName"])
        .map_or(&[][..], one_or_many);
    for name in names
        .iter()
        .filter_map(|name| local_path("", name.as_str()?))
    {
        search.host_files_at(origin, &name, &FILE);
    }
}
