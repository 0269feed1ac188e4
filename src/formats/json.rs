//! JSON to a [`Node`] tree.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::{Field, Node, Source, Span, SyntaxError, Value};
use crate::limits;

/// Strict JSON. A byte-order mark is passed over.
pub(crate) fn parse(source: &Source) -> Result<Node, SyntaxError> {
    parse_dialect(source, false)
}

/// JSON that may have comments and trailing commas.
pub(crate) fn parse_with_comments(source: &Source) -> Result<Node, SyntaxError> {
    parse_dialect(source, true)
}

fn parse_dialect(source: &Source, comments: bool) -> Result<Node, SyntaxError> {
    let options = ParseOptions {
        allow_comments: comments,
        allow_trailing_commas: comments,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let content = source.content();
    let text = source.slice(content);
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options) {
        Ok(parsed) => match parsed.value {
            Some(value) => convert(value, content.start, 0),
            None => Err(SyntaxError::new(Span::point(content.start), "the file holds no value")),
        },
        Err(error) => {
            let span = span(error.range(), content.start);
            Err(match error.kind() {
                jsonc_parser::errors::ParseErrorKind::NestingDepthExceeded => SyntaxError::too_deep(span),
                kind => SyntaxError::new(span, lower_first(&kind.to_string())),
            })
        }
    }
}

fn convert(value: ast::Value<'_>, offset: usize, depth: usize) -> Result<Node, SyntaxError> {
    let whole = span(value.range(), offset);
    let value = match value {
        ast::Value::Array(_) | ast::Value::Object(_) if depth == limits::NESTING => {
            return Err(SyntaxError::too_deep(whole));
        }
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::NumberLit(literal) => Value::Number(literal.value.into()),
        ast::Value::StringLit(literal) => Value::String(literal.value.into()),
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| convert(item, offset, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let fields = object.properties.into_iter().map(|property| {
                Ok(Field {
                    key_span: span(property.name.range(), offset),
                    key: property.name.into_string().into(),
                    value: convert(property.value, offset, depth + 1)?,
                })
            });
            Value::Map(fields.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { span: whole, value })
}

fn span(range: jsonc_parser::common::Range, offset: usize) -> Span {
    Span::new(range.start, range.end).shifted(offset)
}

fn lower_first(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_allow_for_a_byte_order_mark() {
        let source = Source::new("a", "\u{feff}{\"é\": [1.10]}");
        let item = &parse(&source).unwrap().get("é").unwrap().items()[0].clone();
        assert_eq!(source.slice(item.span), "1.10");
    }

    #[test]
    fn only_the_loose_dialect_takes_a_trailing_comma() {
        let source = Source::new("a", "[1,]");
        assert!(parse(&source).is_err());
        assert_eq!(parse_with_comments(&source).unwrap().items().len(), 1);
    }

    #[test]
    fn deep_nesting_is_refused_as_a_limit() {
        for depth in [129, 100_000] {
            let source = Source::new("a", "[".repeat(depth) + &"]".repeat(depth));
            assert!(parse(&source).unwrap_err().past_limit);
        }
    }
}
