//! `provenance-map.json`: where each export and each copied file of a skill came from.

use std::sync::Arc;

use super::{Citation, Form, Lines, PinDefect, Record};
use crate::syntax::{Node, Source, Span, Value};

pub(crate) const FILE_NAME: &str = "provenance-map.json";

#[derive(Debug, Clone)]
pub(crate) struct Provenance {
    pub(crate) record: Record,
    pub(crate) copies: Vec<Copied>,
}

/// A file whose hash the map records.
#[derive(Debug, Clone)]
pub(crate) struct Copied {
    pub(crate) file: Arc<Source>,
    /// Where the hash is written.
    pub(crate) span: Span,
    pub(crate) sha256: String,
    /// The original in the source, and where that path is written.
    pub(crate) original: Option<(String, Span)>,
    pub(crate) local: Option<Local>,
}

/// A hashed file of the skill's own repository.
#[derive(Debug, Clone)]
pub(crate) enum Local {
    /// From the skill's directory.
    Bundled(String),
    /// The directory, from the project's root, of a skill that a stack is built from.
    Constituent(String),
}

impl Provenance {
    /// Also gives the places that it cites.
    pub(crate) fn read(record: Record, faults: &mut Vec<PinDefect>) -> (Self, Vec<Citation>) {
        let file = &record.file;
        let mut list = |key: &str| match record.fields.get(key) {
            Some(node) if !matches!(node.value, Value::List(_) | Value::Null) => {
                let message = format!(
                    "`{key}` is {}, not a list, so nothing in it is checked.",
                    node.kind()
                );
                faults.push(
                    PinDefect::at(file, node.span, key, message, "Make it a list.").hiding_pin(),
                );
                &[][..]
            }
            node => node.map_or(&[][..], Node::items),
        };
        let [entries, integrations, files, constituents] =
            ["entries", "integrations", "file_entries", "constituents"].map(&mut list);
        let imports = integrations
            .iter()
            .filter_map(|one| one.get("co_import_files"))
            .flat_map(Node::items);
        let places = entries
            .iter()
            .map(|entry| (entry, "source_file", "source_line"));
        let places = places.chain(imports.map(|import| (import, "file", "line")));
        let citations = places
            .filter_map(|(node, path, line)| cited(file, node, path, line, faults))
            .collect();
        let bundled = files.iter().filter_map(|entry| {
            let original = entry
                .get("source_file")
                .and_then(|node| Some((node.as_str()?.to_owned(), node.span)));
            let local = entry
                .text("file_name")
                .map(|name| Local::Bundled(name.to_owned()));
            Some(Copied {
                original,
                local,
                ..hashed(file, entry.get("content_hash")?)?
            })
        });
        let parts = constituents.iter().filter_map(|part| {
            let local = Some(Local::Constituent(part.text("skill_path")?.to_owned()));
            Some(Copied {
                local,
                ..hashed(file, part.get("metadata_hash")?)?
            })
        });
        let copies = bundled.chain(parts).collect();
        (Self { record, copies }, citations)
    }

    pub(crate) fn entries(&self) -> &[Node] {
        self.record.fields.get("entries").map_or(&[], Node::items)
    }
}

fn hashed(file: &Arc<Source>, node: &Node) -> Option<Copied> {
    let sha256 = node.as_str()?.strip_prefix("sha256:")?.to_ascii_lowercase();
    Some(Copied {
        file: Arc::clone(file),
        span: node.span,
        sha256,
        original: None,
        local: None,
    })
}

fn cited(
    file: &Arc<Source>,
    entry: &Node,
    path: &str,
    line: &str,
    faults: &mut Vec<PinDefect>,
) -> Option<Citation> {
    let mut fault = |node: &Node, key: &str, wanted: &str| {
        if faults.iter().all(|fault| fault.subject != key) {
            let message = format!(
                "`{key}` holds {} that is not {wanted}, so that entry is not checked.",
                node.kind()
            );
            faults.push(PinDefect::at(
                file,
                node.span,
                key,
                message,
                "Correct it, and any like it.",
            ));
        }
        None
    };
    if !entry.is_map() {
        return fault(entry, "entries", "an entry");
    }
    let written = entry.get(path).filter(|node| !node.is_null())?;
    let Some(text) = written.as_str() else {
        return fault(written, path, "a path");
    };
    if text.is_empty() || text.contains("://") {
        return None;
    }
    let mut citation = Citation::new(file, written.span, text, Form::Entry);
    citation.path_span = Some(written.span);
    citation.library = entry.text("source_library").map(str::to_owned);
    if let Some(node) = entry.get(line).filter(|node| !node.is_null()) {
        match node
            .as_text()
            .and_then(|digits| digits.trim_end_matches(".0").parse().ok())
        {
            // Templates write 0 for no line.
            Some(0) => {}
            Some(first) => {
                let quote = usize::from(node.as_str().is_some());
                citation.lines = Some(Lines { first, last: first });
                citation.line_spans[0] =
                    Some(Span::new(node.span.start + quote, node.span.end - quote));
            }
            None => return fault(node, line, "a line number"),
        }
    }
    Some(citation)
}
