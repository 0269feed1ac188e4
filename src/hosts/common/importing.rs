//! Following the `@path` imports of an instruction file, as far as a host does.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use crate::model::objection::{Ground, Objection, Reference, Response};
use crate::model::unit::Location;
use crate::syntax::imports::{self, Import, Surrounding};
use crate::syntax::{ReadError, Source, Span};
use crate::text::paths;
use crate::text::phrase::{code, lists};

const SKIPS_IMPORT: Response = Response::skips("skip[s] the import");

/// What follows `@` in an example, and not in an import.
const PLACEHOLDERS: &str = "path file filename name example foo bar your-file my-file some-file";

/// Where an absolute path leads on a user's machine. Any other is more likely an alias, as `@/components` is.
const SYSTEM_FOLDERS: &str = "etc home Users root proc var tmp opt usr mnt private";

/// How one host follows `@path`.
#[derive(Clone, Copy)]
pub(in crate::hosts) struct Importing {
    /// How many imports it follows from one file to the next. `None` if that is not known.
    pub(in crate::hosts) depth: Option<usize>,
    pub(in crate::hosts) leaves_the_project: bool,
    /// Whether it takes the import where it stands.
    pub(in crate::hosts) takes: fn(&Import) -> bool,
    /// Whether a path may also start at the top, as one does that the agent is meant to open itself.
    pub(in crate::hosts) takes_paths_from_the_top: bool,
}

impl Importing {
    pub(in crate::hosts) const LOOSE: Self = Self {
        depth: None,
        leaves_the_project: false,
        takes: |import| import.surrounding == Surrounding::Prose,
        takes_paths_from_the_top: true,
    };
}

/// Follows the file's imports, and those of the files that they bring in.
pub(in crate::hosts) fn follow(file: &mut FileReader<'_>, importing: Importing) {
    let mut seen = FxHashSet::from_iter([file.source.path.clone()]);
    let mut waiting = VecDeque::from([(Arc::clone(file.source), 0)]);
    while let Some((source, depth)) = waiting.pop_front() {
        let found = file
            .files
            .memo()
            .of(&source.path, || imports::find(&source));
        for import in found.iter().filter(|import| (importing.takes)(import)) {
            let Some(path) = resolve(file, &source, import, importing) else {
                continue;
            };
            let Some(real) = file
                .files
                .file_at(&path)
                .ok()
                .filter(|real| seen.insert(real.clone()))
            else {
                continue;
            };
            if let Some(most) = importing.depth.filter(|most| depth >= *most) {
                let what = format!(
                    "{} is more than {most} levels of imports away from {}.",
                    code(&import.path),
                    code(&file.entry.place.seen)
                );
                object(
                    file,
                    &source,
                    import,
                    Ground::DeepImport,
                    what,
                    SKIPS_IMPORT,
                )
                .help("Import it from a file nearer to the top.");
            } else if let Some(imported) = file.attach(&path) {
                file.imports.push(real);
                waiting.push_back((imported, depth + 1));
            }
        }
    }
}

/// Whether the file `name` of the same root imports this one.
pub(in crate::hosts) fn is_imported_by(
    file: &FileReader<'_>,
    name: &str,
    importing: Importing,
) -> bool {
    let Ok(other) = file.files.text(&paths::join(file.root(), name)) else {
        return false;
    };
    let found = file.files.memo().of(&other.path, || imports::find(&other));
    let mut taken = found.iter().filter(|import| (importing.takes)(import));
    taken.any(|import| {
        paths::normalise(paths::parent(&other.path), &import.path).as_ref()
            == Some(&file.entry.place.seen)
    })
}

/// The path in the repository that `import` stands for, whether or not anything is there.
fn resolve(
    file: &mut FileReader<'_>,
    source: &Arc<Source>,
    import: &Import,
    importing: Importing,
) -> Option<String> {
    let written = import.path.as_str();
    let near = paths::normalise(paths::parent(&source.path), written);
    let is_a_link_out = near
        .as_ref()
        .is_some_and(|path| matches!(file.files.resolve(path), Err(ReadError::Outside)));
    if written.contains("://") {
        return None;
    }
    if near.is_none() || is_a_link_out || is_on_the_machine(written) {
        if import.surrounding != Surrounding::Prose {
            return None;
        }
        file.unit.named_paths.extend(near);
        let response = match importing.leaves_the_project {
            true => Response::copes("send[s] it to the model once the user allows such imports"),
            false => SKIPS_IMPORT,
        };
        let what = format!(
            "{} {} the repository, where no review covers it.",
            code(written),
            if is_a_link_out {
                "is a link out of"
            } else {
                "lies outside"
            }
        );
        object(file, source, import, Ground::OutsideImport, what, response)
            .help("Commit the text that the team needs. A personal import belongs in each user's own instructions.");
        return None;
    }
    let near = near.filter(|_| !written.starts_with('/'));
    if written.starts_with("~/") {
        return None;
    }
    let tops = [file.root(), ""]
        .into_iter()
        .filter(|_| importing.takes_paths_from_the_top);
    let origins =
        std::iter::once(file.dir()).filter(|_| Arc::ptr_eq(source, file.source) && near.is_some());
    let candidates: Vec<_> = near
        .clone()
        .into_iter()
        .chain(
            origins
                .chain(tops)
                .filter_map(|dir| paths::normalise(dir, written)),
        )
        .collect();
    file.unit.named_paths.extend(candidates.iter().cloned());
    if let Some(found) = candidates.iter().find(|path| file.files.exists(path)) {
        return Some(found.clone());
    }
    // The likeliest is the one whose directory is there. Any other counts only if the change takes it away.
    let likeliest = candidates
        .iter()
        .position(|path| file.files.exists(paths::parent(path)))
        .unwrap_or_default();
    for (place, target) in candidates.into_iter().enumerate() {
        file.unit.references.push(Reference {
            host: file.host.name(),
            location: Location::Text(Arc::clone(source), import.span),
            written: written.to_owned(),
            target,
            response: SKIPS_IMPORT,
            is_certain: place == likeliest
                && import.surrounding == Surrounding::Prose
                && is_surely_a_file(written),
        });
    }
    None
}

/// Source code is also imported from `~/` and `/home/`, where those are aliases of a project's folders.
fn is_on_the_machine(written: &str) -> bool {
    let absolute = written
        .strip_prefix('/')
        .and_then(|rest| rest.split_once('/'));
    let is_code =
        paths::extension(written).is_some_and(|it| lists("ts tsx js jsx vue svelte css scss", it));
    let is_at_home = written.starts_with("~/") && written.contains('.');
    (is_at_home || absolute.is_some_and(|(first, _)| lists(SYSTEM_FOLDERS, first)))
        && (!is_code || written.contains("/."))
}

fn is_surely_a_file(written: &str) -> bool {
    let (stem, extension) = paths::stem_and_extension(written);
    let is_a_document = extension.is_some_and(|it| lists("md mdc mdx txt rst", it));
    let is_relative =
        extension.is_some() && (written.starts_with("./") || written.starts_with("../"));
    let is_an_example = written.contains(['<', '{', '[', '*', '$', '@', '|', '(', '`'])
        || written.contains("path/to/")
        || written.contains("...")
        || lists(PLACEHOLDERS, &stem.to_lowercase());
    (is_a_document || is_relative)
        && !is_an_example
        && !written.starts_with('/')
        && !stem.ends_with(".local")
}

fn object<'r>(
    file: &'r mut FileReader<'_>,
    source: &Arc<Source>,
    import: &Import,
    ground: Ground,
    what: String,
    response: Response,
) -> &'r mut Objection {
    let objection = file
        .object(ground, Span::default(), what, response)
        .about(&import.path);
    objection.location = Location::Text(Arc::clone(source), import.span);
    objection
}
