//! TOML to a [`Node`] tree. A date is a string.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Field, Node, Source, Span, SyntaxError, Value, nesting};

pub(crate) fn parse(source: &Source) -> Result<Node, SyntaxError> {
    let content = source.content();
    parse_text(source.slice(content), &|offset| offset + content.start)
}

/// TOML that is embedded in another file. `place` maps an offset of `text` to one of that file.
pub(crate) fn parse_text(text: &str, place: &dyn Fn(usize) -> usize) -> Result<Node, SyntaxError> {
    let converter = Converter { text, place };
    // The parser holds every token before it looks at any, so a part that may be too deep is tried alone.
    if let Some(at) = nesting::runaway(text).or_else(|| endless_key(text)) {
        let part = format!("{}a = 1", &text[..at]);
        if DeTable::parse(&part).is_err_and(|error| is_too_deep(&error)) {
            return Err(too_deep(converter.span(at..at + 1)));
        }
    }
    match DeTable::parse(text) {
        Ok(table) => Ok(Node {
            span: converter.span(0..text.len()),
            value: converter.table(table.into_inner()),
        }),
        Err(error) => {
            let span = converter.span(error.span().unwrap_or_default());
            Err(if is_too_deep(&error) {
                too_deep(span)
            } else {
                SyntaxError::new(span, error.message().trim())
            })
        }
    }
}

/// The parser bounds its own recursion, below the limit that the other formats have.
fn is_too_deep(error: &toml::de::Error) -> bool {
    error.message().contains("recurs")
}

fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::limit(
        span,
        "it is nested deeper than the limit of 80 levels for TOML",
    )
}

/// A dot far into what may be a dotted key.
fn endless_key(text: &str) -> Option<usize> {
    text.lines()
        .filter(|line| line.len() > nesting::MOST_OPEN)
        .find_map(|line| {
            let (at, _) = line
                .split(['=', '#'])
                .next()?
                .match_indices('.')
                .nth(nesting::MOST_OPEN)?;
            Some(Span::of(line, text).start + at)
        })
}

struct Converter<'a> {
    text: &'a str,
    place: &'a dyn Fn(usize) -> usize,
}

impl Converter<'_> {
    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span::new((self.place)(range.start), (self.place)(range.end))
    }

    fn table(&self, table: DeTable<'_>) -> Value {
        let fields = table.into_iter().map(|(key, value)| Field {
            key_span: self.span(key.span()),
            key: key.into_inner().into(),
            value: self.node(value),
        });
        Value::Map(fields.collect())
    }

    fn node(&self, value: Spanned<DeValue<'_>>) -> Node {
        let range = value.span();
        let written = || self.text.get(range.clone()).unwrap_or_default().into();
        let value = match value.into_inner() {
            DeValue::String(text) => Value::String(text.into()),
            DeValue::Integer(_) | DeValue::Float(_) => Value::Number(written()),
            DeValue::Boolean(value) => Value::Bool(value),
            DeValue::Datetime(_) => Value::String(written()),
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| self.node(item)).collect())
            }
            DeValue::Table(table) => self.table(table),
        };
        Node {
            span: self.span(range),
            value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_in_a_table_knows_where_it_is_written() {
        let source = Source::new("a", "\u{feff}[a]\r\nb = \"1\"\r\n");
        assert_eq!(
            source.slice(parse(&source).unwrap().at(&["a", "b"]).unwrap().span),
            "\"1\""
        );
    }

    #[test]
    fn deep_nesting_is_refused_as_a_limit() {
        let arrays = format!("a = {}{}", "[".repeat(200), "]".repeat(200));
        let keys = format!("{}a = 1", "a.".repeat(200));
        for text in [arrays, keys] {
            assert!(parse(&Source::new("a", text)).unwrap_err().past_limit);
        }
        // These are refused where the quick look stops, so the rest is never read.
        for (text, at) in [
            (format!("a = {}", "[".repeat(600_000)), 2004),
            ("a.".repeat(9000), 4001),
        ] {
            let error = parse(&Source::new("a", text)).unwrap_err();
            assert_eq!((error.past_limit, error.span.start), (true, at));
        }
        assert!(parse(&Source::new("a", format!("a = '{}'", "[".repeat(600_000)))).is_ok());
    }
}
