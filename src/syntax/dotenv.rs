//! A `.env` file to a map of its variables. A line that is no assignment is passed over, as programs do.

use super::{Field, Node, Source, Span, Value};

pub(crate) fn parse(source: &Source) -> Node {
    let fields = source.lines().filter_map(|(_, line)| {
        let line = line.trim_start();
        let (key, value) = line
            .strip_prefix("export ")
            .unwrap_or(line)
            .split_once(['=', ':'])?;
        let (key, value) = (key.trim(), value.trim());
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        (!key.is_empty() && key.chars().all(is_name)).then(|| Field {
            key: key.into(),
            key_span: Span::of(key, &source.text),
            value: Node {
                span: Span::of(value, &source.text),
                value: Value::String(unquoted(value).into()),
            },
        })
    });
    Node {
        span: source.content(),
        value: Value::Map(fields.collect()),
    }
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| Some(value.strip_prefix(quote)?.split_once(quote)?.0);
    let bare = || value.split('#').next().unwrap_or(value).trim_end();
    ['"', '\'', '`']
        .into_iter()
        .find_map(inside)
        .unwrap_or_else(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_comments_and_export_are_no_part_of_a_variable() {
        let source = Source::new(
            "a",
            "\u{feff}export A=\"x # y\"\r\n# B=1\nC = z # w\nnot one\n",
        );
        let tree = parse(&source);
        let read: Vec<_> = tree
            .fields()
            .iter()
            .map(|it| (&*it.key, it.value.as_text().unwrap()))
            .collect();
        assert_eq!(read, [("A", "x # y"), ("C", "z")]);
    }
}
