//! The ways in which a host does without an instruction file, or without a part of it.

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use super::package;
use crate::hosts::Host;
use crate::model::files::{EntryKind, Files};
use crate::model::objection::{Footing, Ground, Objection, Response};
use crate::model::unit::Location;
use crate::syntax::{Encoding, ReadError, Source, Span};
use crate::text::paths;
use crate::text::phrase::code;

/// What a host minds in an instruction file that is a link, and that cannot be followed.
pub(super) fn dead_link(host: Host, path: &str, error: &ReadError) -> Objection {
    let (ground, what, response) = match error {
        ReadError::Outside => (
            Ground::OutsideImport,
            "is a link out of the repository, where no review covers the text",
            Response::copes("send[s] the model whatever is there"),
        ),
        _ => (
            Ground::DeadLink,
            "is a link that leads nowhere",
            Response::drops("read[s] nothing there"),
        ),
    };
    Objection {
        host: host.name(),
        ground,
        location: Location::File(path.to_owned()),
        subject: String::new(),
        what: format!("{} {what}.", code(path)),
        help: "Commit the text, or link to a file of the repository.".to_owned(),
        response,
        footing: Footing::Known,
        skipped: None,
    }
}

/// Each host that was run takes the bytes for UTF-8. Where git has no links, it writes one as a file with the target's path.
pub(super) fn object_to_saving(file: &mut FileReader<'_>) {
    let text = file.source.slice(file.source.content());
    let is_a_path =
        text.ends_with(".md") && !text.contains(char::is_whitespace) && !is_in_a_skill(file);
    let target = is_a_path
        .then(|| paths::normalise(file.dir(), text))
        .flatten();
    if target.is_some_and(|path| path != file.source.path && file.files.exists(&path)) {
        let what = format!(
            "The file holds only the path {}, like a symbolic link that was committed as a text file.",
            code(text)
        );
        file.object(
            Ground::IgnoredFile,
            file.top(),
            what,
            Response::skips("read[s] only that path"),
        )
        .about("link")
        .help("Restore the link, or put `@` before the path for a host that has imports.");
    }
    let is_utf16 = matches!(file.source.encoding, Encoding::Utf16Le | Encoding::Utf16Be);
    if is_utf16 && file.host.is_tested() {
        let garbles = Response::drops("read[s] it as garbled text");
        file.object(
            Ground::IgnoredFile,
            file.top(),
            "The file is UTF-16, not UTF-8.",
            garbles,
        )
        .about("encoding")
        .help("Save the file as UTF-8.");
    }
}

/// Passes the file over if one of `rivals` lies in its directory, and says whether it does. That is worth a note
/// only if `is_told`, and if the rival does not lead the agent to the same text.
pub(in crate::hosts) fn give_way(
    file: &mut FileReader<'_>,
    rivals: &[&str],
    is_told: bool,
) -> bool {
    let paths: Vec<_> = rivals
        .iter()
        .map(|name| paths::join(file.root(), name))
        .collect();
    file.unit
        .named_paths
        .extend(paths.iter().filter(|_| is_told).cloned());
    let present: Vec<_> = paths
        .iter()
        .filter(|path| file.files.file_at(path).is_ok())
        .collect();
    let Some(first) = present.first() else {
        return false;
    };
    file.pass_over(format!("it reads {} instead", code(first)));
    let name = paths::name(&file.entry.place.seen);
    let words = |source: &Source| {
        source
            .slice(source.content())
            .split_whitespace()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let leads_here = |rival: &&String| {
        file.files.text(rival).is_ok_and(|rival| {
            rival.text.contains(name)
                || file.source.text.contains(paths::name(&rival.path))
                || words(&rival) == words(file.source)
        })
    };
    if is_told && !is_in_a_skill(file) && !present.iter().any(leads_here) {
        let what = format!("{} hides this file.", code(first));
        file.object(
            Ground::Hidden,
            file.top(),
            what,
            Response::drops("read[s] only that one"),
        )
        .about(paths::name(first))
        .help("If both are meant, keep one text, and import it or link to it from the other name.");
    }
    true
}

/// Says that the host reads nothing from the byte at `offset` on. `what` is a sentence.
pub(in crate::hosts) fn cut(file: &mut FileReader<'_>, offset: usize, what: String, help: &str) {
    let at = file.source.text.floor_char_boundary(offset);
    if is_in_a_skill(file) || file.source.text[at..].trim().is_empty() {
        return;
    }
    let span = Span::new(at, file.source.line_at(at).end.max(at));
    let host = file.host.name();
    file.object(
        Ground::Cut,
        span,
        what,
        Response::skips("leave[s] out the text from here on"),
    )
    .about(host)
    .help(help);
}

/// A skill may ship its text under such a name too, and nobody starts a host in its directory.
fn is_in_a_skill(file: &FileReader<'_>) -> bool {
    package::is_inside_one(file.files, &file.entry.place.seen)
}

/// Says that the host does not read a file of this name among its rules, which have to end in `ending`.
pub(in crate::hosts) fn misnamed(file: &mut FileReader<'_>, ending: &str) {
    let name = paths::name(&file.entry.place.seen);
    file.pass_over(format!("its name does not end in {}", code(ending)));
    let stem = name.split('.').next().unwrap_or(name);
    let is_documentation = [
        "readme",
        "index",
        "changelog",
        "license",
        "agents",
        "claude",
    ]
    .contains(&&*stem.to_lowercase());
    if is_documentation || name.starts_with(['.', '_']) || is_led_to(file, stem, ending) {
        return;
    }
    let what = format!("The name does not end in {}.", code(ending));
    file.object(
        Ground::IgnoredFile,
        file.top(),
        what,
        Response::drops("ignore[s] the file"),
    )
    .help(format!("Call it {}.", code(&format!("{stem}{ending}"))));
}

/// Whether the file has a twin of the right name, or the agent is sent to it by a file that the host does read.
fn is_led_to(file: &FileReader<'_>, stem: &str, ending: &str) -> bool {
    struct Names(FxHashSet<String>);
    let (files, root) = (file.files, file.root());
    let dir = file
        .entry
        .format
        .map_or_else(String::new, |format| paths::join(root, format.split().0));
    let named = files.memo().of(&dir, || {
        let rules = files
            .walk(&dir, &|_| true)
            .into_iter()
            .filter(|(path, kind)| *kind != EntryKind::Submodule && path.ends_with(ending));
        let tops = ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"]
            .map(|name| paths::join(root, name));
        Names(
            rules
                .map(|(path, _)| path)
                .chain(tops)
                .flat_map(|path| file_names_in(files, &path))
                .collect(),
        )
    });
    named.0.contains(paths::name(&file.entry.place.seen))
        || files.exists(&paths::join(file.dir(), &format!("{stem}{ending}")))
}

fn file_names_in(files: &dyn Files, path: &str) -> Vec<String> {
    let Ok(source) = files.text(path) else {
        return Vec::new();
    };
    let words = source
        .text
        .split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('.'))
        .map(str::to_owned)
        .collect()
}
