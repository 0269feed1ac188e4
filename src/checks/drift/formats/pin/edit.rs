//! Edits that write a pin or move a citation, and leave every other byte as it is.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{COMMIT, Citation, Form, Lines, Record};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Field, Node, Source, Span};
use crate::text::digest::is_hex;

pub(crate) type Edit = (Span, String);

/// A string that JSON and YAML read alike.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` in place of the scalar at `span`, in the same quotes.
pub(crate) fn scalar(file: &Source, span: Span, text: &str) -> Edit {
    let old = file.slice(span);
    // YAML reads `1234567`, `1234e56` and `0b10101` as numbers.
    let may_be_bare = is_hex(old)
        && is_hex(text)
        && text.contains(['a', 'c', 'd', 'f'])
        && !file.path.ends_with(".json");
    match old.chars().next() {
        Some('\'') => (span, format!("'{}'", text.replace('\'', "''"))),
        Some(_) if may_be_bare => (span, text.to_owned()),
        _ => (span, quoted(text)),
    }
}

/// Gives each key of `record` its value, and removes those with none.
pub(crate) fn set(record: &Record, values: &[(&str, Option<String>)]) -> Vec<Edit> {
    let (file, map) = (&*record.file, &record.fields);
    let (mut edits, mut added, mut gone) = (Vec::new(), Vec::new(), Vec::new());
    for (key, value) in values {
        match (map.field(key), value) {
            (Some(field), Some(value)) if field.value.as_text() == Some(value) => {}
            (Some(field), Some(value)) => edits.push(replaced(file, field, value)),
            (Some(field), None) => gone.push(field),
            (None, Some(value)) => added.push((*key, value.as_str())),
            (None, None) => {}
        }
    }
    match gone[..] {
        // New keys are laid out beside an old one. If the only one goes, they take its place.
        [only] if map.fields().len() == 1 && !added.is_empty() => {
            let (text, _) = laid_out(file, map, only, &added);
            edits.push((only.span(), text));
        }
        _ => {
            edits.extend(gone.iter().map(|field| removed(file, map, field)));
            edits.extend((!added.is_empty()).then(|| inserted(file, map, &added)));
        }
    }
    edits
}

/// Adds keys to the `metadata` of a frontmatter. `None` if it has no place for them.
pub(crate) fn add_to_frontmatter(
    file: &Source,
    block: &Frontmatter,
    values: &[(&str, &str)],
) -> Option<Edit> {
    let newline = file.newline();
    let lines = || {
        values
            .iter()
            .map(|(key, value)| format!("{newline}  {key}: {}", quoted(value)))
            .collect::<String>()
    };
    match block.fields.as_ref()?.field("metadata") {
        Some(field) if field.value.is_map() => Some(inserted(file, &field.value, values)),
        Some(field) if is_blank(file, &field.value) => {
            Some((Span::point(file.line_at(field.key_span.start).end), lines()))
        }
        Some(_) => None,
        None => Some((
            Span::point(block.closing?.start),
            format!("metadata:{}{newline}", lines()),
        )),
    }
}

fn is_blank(file: &Source, value: &Node) -> bool {
    value.is_null() && !matches!(file.slice(value.span), "null" | "Null" | "NULL" | "~")
}

fn is_flow(file: &Source, map: &Node) -> bool {
    file.slice(map.span).starts_with('{')
}

fn replaced(file: &Source, field: &Field, value: &str) -> Edit {
    if !is_blank(file, &field.value) {
        return scalar(file, field.value.span, value);
    }
    let colon = file.text[field.key_span.end..]
        .find(':')
        .unwrap_or_default();
    (
        Span::point(field.key_span.end + colon + 1),
        format!(" {}", quoted(value)),
    )
}

fn removed(file: &Source, map: &Node, field: &Field) -> Edit {
    let span = field.span();
    let others = || map.fields().iter().map(Field::span);
    let span = match (
        others().rfind(|other| other.end <= span.start),
        others().find(|other| other.start >= span.end),
    ) {
        _ if !is_flow(file, map) => Span::new(
            file.line(file.line_of(span.start) - 1).end,
            file.line_at(span.end).end,
        ),
        (Some(before), _) => Span::new(before.end, span.end),
        (None, Some(after)) => Span::new(span.start, after.start),
        (None, None) => span,
    };
    (span, String::new())
}

/// After the commit, or else before the first key, laid out as that key is.
fn inserted(file: &Source, map: &Node, values: &[(&str, &str)]) -> Edit {
    let commit = map.field(COMMIT);
    let Some(model) = commit.or(map.fields().first()) else {
        return (
            Span::point(map.span.start + 1),
            pairs(file, values).join(", "),
        );
    };
    let (text, between) = laid_out(file, map, model, values);
    match commit {
        Some(commit) if is_flow(file, map) => (Span::point(commit.span().end), between + &text),
        Some(commit) => (
            Span::point(file.line_at(commit.key_span.start).end),
            between + &text,
        ),
        None => (Span::point(model.key_span.start), text + &between),
    }
}

/// `values` in the layout of `model`, and what stands between two fields there.
fn laid_out(file: &Source, map: &Node, model: &Field, values: &[(&str, &str)]) -> (String, String) {
    let lead = Span::new(
        file.line_at(model.key_span.start).start,
        model.key_span.start,
    );
    let indent = file.slice(lead);
    let space = if indent.trim().is_empty() {
        format!("{}{indent}", file.newline())
    } else {
        " ".to_owned()
    };
    let between = if is_flow(file, map) {
        format!(",{space}")
    } else {
        space
    };
    (pairs(file, values).join(&between), between)
}

fn pairs(file: &Source, values: &[(&str, &str)]) -> Vec<String> {
    let is_json = file.path.ends_with(".json");
    let pair = |(key, value): &(&str, &str)| {
        format!(
            "{}: {}",
            if is_json {
                quoted(key)
            } else {
                (*key).to_owned()
            },
            quoted(value)
        )
    };
    values.iter().map(pair).collect()
}

/// Makes `citation` cite `lines`, and `path` if there is a new one.
pub(crate) fn recite(citation: &Citation, path: Option<&str>, lines: Option<Lines>) -> Vec<Edit> {
    const IN_LINKS: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'(')
        .add(b')')
        .add(b'#')
        .add(b'?')
        .add(b'%')
        .add(b'\'');
    let mut edits = Vec::new();
    if let Some(path) = path {
        edits.push(match (citation.path_span, citation.form) {
            (Some(span), Form::Entry) => (span, quoted(path)),
            (Some(span), Form::Permalink(_)) => {
                (span, utf8_percent_encode(path, IN_LINKS).to_string())
            }
            (Some(span), _) => (span, path.to_owned()),
            (None, _) => (Span::point(citation.span.start + 1), format!("SRC:{path}")),
        });
    }
    if let Some(lines) = lines {
        let spans = citation
            .line_spans
            .into_iter()
            .chain(citation.label_spans());
        let numbers = spans.zip([lines.first, lines.last].into_iter().cycle());
        edits.extend(numbers.filter_map(|(span, number)| Some((span?, number.to_string()))));
    }
    edits
}
