//! Codex's instruction files: one for each directory from the top down, up to a number of bytes in all.

use super::config;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::instructions;
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::files::Files;
use crate::model::unit::Kind;
use crate::text::paths;

pub(super) const OVERRIDE: &str = "AGENTS.override.md";
pub(super) const FILE: HostFile = HostFile::instructions("AGENTS.md", read);

/// `model_instructions_file`, which takes the place of the host's own prompt.
const BASE_PROMPT: HostFile = HostFile::text("model_instructions_file", Kind::Instructions);

const DEFAULT_BYTES: usize = 32 * 1024;

/// The names that it tries in `dir`, in order.
fn names(files: &dyn Files, dir: &str) -> Vec<String> {
    let fallbacks = config::nearest(files, dir, &["project_doc_fallback_filenames"]);
    let fallbacks = fallbacks
        .iter()
        .flat_map(|list| list.items())
        .filter_map(|name| local_path("", name.as_str()?));
    [OVERRIDE, FILE.path]
        .map(str::to_owned)
        .into_iter()
        .chain(fallbacks)
        .collect()
}

/// Adds the files that the configuration names.
pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    let (files, dir) = (search.files(), &origin.place.real);
    for name in names(files, dir).iter().skip(2) {
        search.host_files_at(origin, name, &FILE);
    }
    let prompt = files
        .has(dir, config::FILE.path)
        .then(|| config::nearest(files, dir, &[BASE_PROMPT.path]))
        .flatten();
    if let Some(path) = prompt.and_then(|path| local_path(".codex", path.as_str()?)) {
        search.host_files_at(origin, &path, &BASE_PROMPT);
    }
}

fn read(file: &mut FileReader<'_>) {
    let (files, dir) = (file.files, file.root());
    let (names, own) = (names(files, dir), paths::below(dir, &file.entry.place.seen));
    let rivals: Vec<_> = names
        .iter()
        .map(String::as_str)
        .take_while(|name| Some(*name) != own)
        .collect();
    // A fallback is meant to give way.
    if instructions::give_way(file, &rivals, rivals.len() == 1) {
        return;
    }
    let most = config::nearest(files, dir, &["project_doc_max_bytes"]);
    let most = most
        .and_then(|most| most.as_text()?.replace('_', "").parse().ok())
        .unwrap_or(DEFAULT_BYTES);
    let chosen = |dir: &str| {
        names.iter().find_map(|name| {
            Some((
                paths::join(dir, name),
                size(files, &paths::join(dir, name))?,
            ))
        })
    };
    let above: Vec<_> = paths::ancestors(dir).filter_map(chosen).collect();
    let used: usize = above.iter().map(|(_, size)| size).sum();
    // Where nothing is left, the file above has the finding.
    let Some(left) = most
        .checked_sub(used)
        .filter(|left| *left > 0 && file.source.text.len() > *left)
    else {
        return;
    };
    let configurations = paths::upwards(dir).map(|dir| paths::join(dir, config::FILE.path));
    file.unit.named_paths.extend(
        above
            .into_iter()
            .map(|(path, _)| path)
            .chain(configurations),
    );
    let size = file.source.text.len();
    let what = match used {
        0 => format!("The file has {size} bytes, and the limit is {most}."),
        _ => format!(
            "The limit is {most} bytes in all. The files of parent directories take {used}, and this one has {size}."
        ),
    };
    instructions::cut(
        file,
        left,
        what,
        "Shorten it, or raise `project_doc_max_bytes` in `.codex/config.toml`.",
    );
}

fn size(files: &dyn Files, path: &str) -> Option<usize> {
    struct Size(Option<usize>);
    files.kind(path)?;
    files
        .memo()
        .of(path, || {
            Size(files.text(path).ok().map(|source| source.text.len()))
        })
        .0
}
