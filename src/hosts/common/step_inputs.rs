//! The ways in which the inputs of an agent's step are written: lists, command-line options, JSON and expressions.

use std::sync::Arc;

use super::fields::Fields;
use super::file_reader::{FileReader, local_path};
use crate::model::grant::SettingItem;
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Location;
use crate::syntax::{Field, Node, Source, Span, Value, json, one_or_many};
use crate::text::phrase::code;

pub(super) fn field(key: &str, span: Span, value: Value) -> Field {
    Field {
        key: key.into(),
        key_span: span,
        value: Node { span, value },
    }
}

/// Where `part` stands in the text of `input`, or else where that starts.
fn span_in(source: &Source, input: &Node, part: &str) -> Span {
    // Each search is short, so that a long input of many parts stays linear.
    const REACH: usize = 16 * 1024;
    let written = source.slice(input.span);
    let at = written[..written.floor_char_boundary(REACH)]
        .find(part)
        .filter(|_| !part.is_empty());
    at.map_or(Span::point(input.span.start), |at| {
        Span::new(at, at + part.len()).shifted(input.span.start)
    })
}

/// Where the input `key` stands, or else the step.
pub(in crate::hosts) fn near(inputs: &Fields<'_>, key: &str) -> Span {
    match inputs.near(key) {
        Location::Text(_, span) => span,
        Location::File(_) => Span::default(),
    }
}

/// The entries of an input that has commas or line ends between them, or is a list in JSON.
pub(in crate::hosts) fn entries(inputs: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let Some(input) = inputs.get(key) else {
        return Vec::new();
    };
    let texts = one_or_many(input).iter().filter_map(Node::as_text);
    let parts = texts
        .flat_map(|text| text.split([',', '\n']))
        .map(|part| part.trim_matches([' ', '\r', '\t', '"']));
    let parts = parts.map(|part| {
        part.strip_prefix('[')
            .map_or(part, |rest| rest.trim_start_matches([' ', '"']))
    });
    let parts = parts.map(|part| {
        if part.contains('[') {
            part
        } else {
            part.trim_end_matches([']', '"', ' '])
        }
    });
    parts
        .filter(|part| !part.is_empty())
        .map(|part| inputs.item(span_in(inputs.source, input, part), part))
        .collect()
}

/// The command-line options in the input `key`, as a map from each to the list of its values. `aliases` has the
/// other spellings of an option.
pub(in crate::hosts) fn options(
    file: &mut FileReader<'_>,
    inputs: &Fields<'_>,
    key: &str,
    aliases: &[(&str, &str)],
) -> Node {
    let Some((input, text)) = inputs.get(key).zip(inputs.text(key)) else {
        return Node::EMPTY_MAP;
    };
    let words = serde_json::from_str(text)
        .ok()
        .or_else(|| shlex::split(&without_expressions(text, as_words)));
    let Some::<Vec<String>>(words) = words else {
        file.leave_unread(&format!("a quote in {} is never closed", code(key)));
        return Node::EMPTY_MAP;
    };
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    if before
        .zip(&words)
        .any(|(last, word)| word.starts_with("${{") && !last.starts_with('-'))
    {
        file.leave_unread(&format!(
            "an expression in {} may stand for any option",
            code(key)
        ));
    }
    let mut options: Vec<Field> = Vec::new();
    let mut current = None;
    for word in &words {
        let mut value = Some(word.as_str());
        if word.starts_with('-') {
            let (name, attached) = word
                .split_once('=')
                .map_or((&**word, None), |(name, rest)| (name, Some(rest)));
            let span = span_in(file.source, input, name);
            let name = aliases
                .iter()
                .find(|(alias, _)| *alias == name)
                .map_or(name, |(_, name)| name);
            current = aliases.iter().any(|(_, known)| *known == name).then(|| {
                options
                    .iter()
                    .position(|option| option.key == name)
                    .unwrap_or_else(|| {
                        options.push(field(name, span, Value::List(Vec::new())));
                        options.len() - 1
                    })
            });
            value = attached;
        }
        if let Some((index, value)) = current.zip(value)
            && let Value::List(values) = &mut options[index].value.value
        {
            values.push(Node {
                span: span_in(file.source, input, value),
                value: Value::String(value.into()),
            });
        }
    }
    // An option that is given one value is a plain key.
    for option in &mut options {
        if let [only] = option.value.items() {
            option.value = only.clone();
        }
    }
    Node {
        span: input.span,
        value: Value::Map(options),
    }
}

/// `text` with each `${{ … }}` replaced by what `stand_in` makes of its inside.
fn without_expressions(text: &str, mut stand_in: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split("${{");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let (inside, rest) = part.split_once("}}").unwrap_or(("", part));
        all + &stand_in(inside.trim()) + rest
    })
}

/// `text` with the values of the workflow's own `env`.
pub(super) fn with_variables<'n>(text: &str, variable: &dyn Fn(&str) -> Option<&'n str>) -> String {
    // So that a long value that is named often stays cheap.
    let mut room: usize = 16 * 1024;
    without_expressions(text, |inside| {
        let value = inside
            .strip_prefix("env.")
            .and_then(variable)
            .filter(|value| value.len() <= room);
        room -= value.map_or(0, str::len);
        value.map_or_else(|| format!("${{{{ {inside} }}}}"), str::to_owned)
    })
}

/// All the options that an expression chooses among, or else the expression as one word.
fn as_words(inside: &str) -> String {
    let quoted = inside.split('\'').skip(1).step_by(2);
    let options: Vec<_> = quoted
        .filter(|text| text.trim_start().starts_with("--"))
        .collect();
    let is_plain = |c: &char| c.is_alphanumeric() || "._-".contains(*c);
    match options.is_empty() {
        true => format!(
            "${{{{{}}}}}",
            inside.chars().filter(is_plain).collect::<String>()
        ),
        false => options.join(" "),
    }
}

/// The JSON that `input` holds or is the path of, with the file that has it.
pub(in crate::hosts) fn document(
    file: &mut FileReader<'_>,
    input: &Node,
) -> Option<(Arc<Source>, Node)> {
    let text = input.as_str()?.trim();
    if !text.starts_with('{') {
        let path = local_path("", text)?;
        file.unit.named_paths.push(path.clone());
        let source = file.attach(&path)?;
        return Some((
            Arc::clone(&source),
            json::parse_with_comments(&source).ok()?,
        ));
    }
    let mut texts = [
        text.to_owned(),
        without_expressions(text, |_| "0".to_owned()),
    ]
    .into_iter()
    .map(|text| Source::new("", text));
    let Some((inner, mut tree)) = texts.find_map(|inner| {
        json::parse_with_comments(&inner)
            .ok()
            .map(|tree| (inner, tree))
    }) else {
        if text.contains("${{") {
            file.leave_unread(
                "an input of an agent's step is not valid JSON without its expressions",
            );
        } else {
            let (span, loses) = (
                Span::point(input.span.start),
                Response::skips("receive[s] none of these settings"),
            );
            file.object(Ground::Json, span, "This input is not valid JSON.", loses)
                .help("Check the commas, quotes and brackets in it.")
                .footing(Footing::Unconfirmed);
        }
        return None;
    };
    tree.place(&|span| {
        span_in(
            file.source,
            input,
            inner.slice(span).lines().next().unwrap_or_default(),
        )
    });
    Some((Arc::clone(file.source), tree))
}
