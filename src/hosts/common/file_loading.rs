//! Reading one file of a host's table into a unit: its text, its tree, the host's reader, and then the outcome.

use std::sync::Arc;

use super::file_reader::FileReader;
use super::host_file::{Document, HostFile, Syntax};
use super::{instructions, plugin_layout, text_file};
use crate::hosts::Host;
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::loadout::{Holder, Outcome, Reading};
use crate::model::objection::{Ground, Objection, Stake};
use crate::model::unit::{Kind, Location, Problem, Unit};
use crate::syntax::{Encoding, ReadError, Source, Span, SyntaxError};
use crate::text::paths;

/// What is kept of such a file beside its readings.
#[derive(Debug)]
pub(crate) struct Declared {
    pub(crate) description: Option<String>,
}

impl Unit {
    pub(crate) fn declared(&self) -> Option<&Declared> {
        self.document()
    }
}

pub(in crate::hosts) fn load(
    files: &dyn Files,
    host: Host,
    entry: &LoadoutEntry,
    format: &HostFile,
    unit: &mut Unit,
) {
    unit.counts_by_content |= format.counts_if.is_some();
    unit.is_unconfirmed |= format.is_unconfirmed;
    let holder = holder(files, host, entry);
    let Some(source) = source(files, host, entry, &holder, unit) else {
        return;
    };
    let parsed = match format.shared(files, &source.path) {
        Some((_, tree)) => Ok(Document::of(Some(tree), None)),
        None => format.syntax.parse(&source),
    };
    let (document, slip) = match parsed {
        Ok(document) => (document, None),
        Err(error) if error.past_limit => {
            return add_problem(unit, Problem::unparsed(&source, &error));
        }
        Err(error) => (Document::of(None, None), Some(error)),
    };
    let mut file = FileReader::new(files, host, entry, &source, &document.tree, unit);
    file.body = document.body;
    name(&mut file);
    match &slip {
        Some(error) => object_to_syntax(&mut file, format, error),
        None if format.kind == Kind::Instructions => instructions::object_to_saving(&mut file),
        None => object_to_encoding(&mut file, format),
    }
    // A host that loads a file without its fields still gives it what a file with none has.
    if slip.is_none() || format.unparsed.stake == Stake::Part {
        (format.read)(&mut file);
    }
    finish(file, holder, slip.is_some());
}

fn holder(files: &dyn Files, host: Host, entry: &LoadoutEntry) -> Holder {
    match entry.kind {
        Kind::Agent | Kind::Command | Kind::Instructions | Kind::Marketplace | Kind::Workflow => {
            Holder::Unit
        }
        _ if entry.root.is_plugin => {
            Holder::Plugin(plugin_layout::name(files, host, &entry.root.path))
        }
        _ => Holder::Project(host.title()),
    }
}

/// The file's text, which every host of the unit shares.
fn source(
    files: &dyn Files,
    host: Host,
    entry: &LoadoutEntry,
    holder: &Holder,
    unit: &mut Unit,
) -> Option<Arc<Source>> {
    if let Some(source) = unit.sources.first() {
        return Some(Arc::clone(source));
    }
    let path = &entry.place.real;
    let error = match entry.dead_end.clone().map_or_else(|| files.text(path), Err) {
        Ok(source) => return unit.keep(path, Ok(source)),
        Err(error) => error,
    };
    match (&error, entry.kind) {
        (ReadError::InSubmodule, _) => unit.gaps.push(text_file::gap(path, &error.to_string())),
        (ReadError::Missing | ReadError::LinkLoop | ReadError::Outside, Kind::Instructions) => {
            unit.objections
                .push(instructions::dead_link(host, path, &error));
        }
        _ => add_problem(unit, Problem::unread(path, &error)),
    }
    if matches!(error, ReadError::Missing | ReadError::LinkLoop) {
        let outcome = Outcome::Dropped {
            cause: "it is a link that leads nowhere".to_owned(),
            location: Location::File(path.clone()),
        };
        unit.readings
            .push(entry.reading(host, holder.clone(), outcome));
    }
    None
}

fn add_problem(unit: &mut Unit, problem: Problem) {
    if unit
        .problems
        .iter()
        .all(|known| known.location.path() != problem.location.path())
    {
        unit.problems.push(problem);
    }
}

/// The first host of a unit names it.
fn name(file: &mut FileReader<'_>) {
    if !file.unit.is_unread() {
        return;
    }
    let stem = paths::name(&file.entry.place.seen).split('.').next();
    let name = match file.entry.kind {
        Kind::Agent | Kind::Workflow => file.tree.text("name").or(stem),
        Kind::Command => stem,
        Kind::Plugin | Kind::Marketplace => file.tree.text("name"),
        _ => None,
    };
    file.unit.name = file.unit.name.take().or(name.map(str::to_owned));
    let description = file.tree.text("description").map(str::to_owned);
    file.unit.set_document(Declared { description });
}

fn object_to_syntax(file: &mut FileReader<'_>, format: &HostFile, error: &SyntaxError) {
    let Some((ground, language)) = format.syntax.ground() else {
        return;
    };
    let help = match format.syntax {
        Syntax::Json(_) => "Check the commas, quotes and brackets here.",
        Syntax::Toml => "Check the quotes, brackets and table names here.",
        _ => "Check the indentation and the quotes here.",
    };
    let what = format!("This is not valid {language}: {}.", error.message);
    let name = paths::name(&file.source.path).to_owned();
    file.object(ground, error.span, what, format.unparsed)
        .about(name)
        .help(help);
}

fn object_to_encoding(file: &mut FileReader<'_>, format: &HostFile) {
    if (format.syntax.ground().is_none() && format.takes_byte_order_mark)
        || format.kind == Kind::Workflow
    {
        return;
    }
    let (span, what) = match file.source.encoding {
        Encoding::Latin1 { first } if file.host.profile().wants_utf8 => (
            Span::new(first, first + 1),
            "This character is not saved as UTF-8.",
        ),
        Encoding::Utf16Le | Encoding::Utf16Be => (
            Span::new(file.top().start, file.source.line(1).end),
            "The file is UTF-16, not UTF-8.",
        ),
        _ if !format.takes_byte_order_mark && file.top().start > 0 => (
            Span::new(0, file.top().start),
            "The file starts with a byte-order mark.",
        ),
        _ => return,
    };
    let name = paths::name(&file.source.path).to_owned();
    file.object(Ground::Encoding, span, what, format.unparsed)
        .about(name)
        .help("Save the file as UTF-8, with no byte-order mark.");
}

fn finish(file: FileReader<'_>, holder: Holder, is_unparsed: bool) {
    let loses_the_file =
        |it: &&Objection| it.response.stake == Stake::File && (is_unparsed || file.is_sure_of(it));
    let dropped = match (
        file.objections.iter().find(loses_the_file),
        &file.passed_over,
    ) {
        (_, Some(cause)) => Some((cause.clone(), file.grants.top.clone())),
        (Some(objection), _) => Some((clause(&objection.what), objection.location.clone())),
        _ => None,
    };
    // A host that does not start lifts no restriction, and what the file would grant is not known.
    let is_unknown = file.is_past_a_limit
        || (is_unparsed
            && file
                .objections
                .iter()
                .any(|it| it.response.stake == Stake::Start));
    let FileReader {
        host,
        entry,
        unit,
        grants,
        imports,
        parts,
        objections,
        ..
    } = file;
    if entry.readers.home.contains(host) || entry.kind == Kind::Instructions {
        unit.objections.extend(objections);
    }
    let loaded = |holder, grants| entry.reading(host, holder, Outcome::Loaded(Box::new(grants)));
    match dropped {
        _ if is_unknown => {}
        Some((cause, location)) => {
            unit.readings
                .push(entry.reading(host, holder, Outcome::Dropped { cause, location }))
        }
        None => {
            unit.readings.push(Reading {
                imports,
                ..loaded(holder, grants)
            });
            let parts = parts
                .into_iter()
                .map(|(part, grants)| loaded(Holder::Part(part), grants));
            unit.readings.extend(parts);
        }
    }
}

/// A sentence of ours as a clause.
fn clause(sentence: &str) -> String {
    let mut clause = sentence.trim_end_matches('.').to_owned();
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    clause
}
