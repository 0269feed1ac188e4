//! JSON to a [`Node`] tree. It is built straight from the tokens, so that a large lock file is held only once.

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Field, Node, Source, Span, SyntaxError, Value, limits};

const STRICT_TOKENS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const UNQUOTED: &str = "this is no value, and text must stand in double quotes";

/// Strict JSON. A byte-order mark is passed over.
pub(crate) fn parse(source: &Source) -> Result<Node, SyntaxError> {
    Parser::new(source, Leniency::None).document()
}

/// JSON that may have comments and trailing commas.
pub(crate) fn parse_with_comments(source: &Source) -> Result<Node, SyntaxError> {
    parse_with(source, Leniency::CommentsAndCommas)
}

pub(crate) fn parse_with(source: &Source, leniency: Leniency) -> Result<Node, SyntaxError> {
    Parser::new(source, leniency).document()
}

/// What a parser takes beyond JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leniency {
    None,
    Comments,
    CommentsAndCommas,
}

struct Parser<'a> {
    source: &'a Source,
    scanner: Scanner<'a>,
    leniency: Leniency,
    /// Where the scanner's text starts in the source.
    offset: usize,
    /// Of the last token.
    span: Span,
    /// The fields of all the maps that are open, so that each map is allocated once, at its size.
    fields: Vec<Field>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, leniency: Leniency) -> Self {
        let content = source.content();
        let scanner = Scanner::new(source.slice(content), &STRICT_TOKENS);
        let (offset, span) = (content.start, Span::point(content.start));
        Self {
            source,
            scanner,
            leniency,
            offset,
            span,
            fields: Vec::new(),
        }
    }

    fn document(mut self) -> Result<Node, SyntaxError> {
        let Some(first) = self.next()? else {
            return Err(SyntaxError::new(
                Span::point(self.offset),
                "the file holds no value",
            ));
        };
        let node = self.value(first, 0)?;
        match self.next()? {
            None => Ok(node),
            Some(_) => Err(self.error("there is more text after the end of the value")),
        }
    }

    fn value(&mut self, first: Token<'a>, depth: usize) -> Result<Node, SyntaxError> {
        let start = self.span.start;
        let value = match first {
            Token::String(text) => Value::String(text.into()),
            Token::Number(text) => Value::Number(text.into()),
            Token::Boolean(value) => Value::Bool(value),
            Token::Null => Value::Null,
            Token::OpenBrace | Token::OpenBracket if depth == limits::NESTING => {
                return Err(SyntaxError::too_deep(self.span));
            }
            Token::OpenBrace => self.map(depth + 1)?,
            Token::OpenBracket => self.list(depth + 1)?,
            Token::Word(_) => return Err(self.error(UNQUOTED)),
            _ => return Err(self.error("a value is missing here")),
        };
        Ok(Node {
            span: Span::new(start, self.span.end),
            value,
        })
    }

    fn list(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let (opening, mut items) = (self.span, Vec::new());
        while let Some(first) = self.member(opening, items.is_empty())? {
            items.push(self.value(first, depth)?);
        }
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        let (opening, before) = (self.span, self.fields.len());
        while let Some(first) = self.member(opening, self.fields.len() == before)? {
            let (Token::String(key), key_span) = (first, self.span) else {
                return Err(self.error("a key in double quotes is missing here"));
            };
            if !matches!(self.inside(opening)?, Token::Colon) {
                return Err(SyntaxError::new(
                    key_span,
                    "a colon is missing after this key",
                ));
            }
            let first = self.inside(opening)?;
            let value = self.value(first, depth)?;
            self.fields.push(Field {
                key: key.into(),
                key_span,
                value,
            });
        }
        Ok(Value::Map(self.fields.drain(before..).collect()))
    }

    /// The first token of the next member of the list or map at `opening`; `None` once that is closed.
    fn member(&mut self, opening: Span, is_first: bool) -> Result<Option<Token<'a>>, SyntaxError> {
        let is_map = self.source.text.as_bytes()[opening.start] == b'{';
        let previous_end = self.span.end;
        let mut token = self.inside(opening)?;
        let comma = (!is_first && matches!(token, Token::Comma)).then_some(self.span);
        if comma.is_some() {
            token = self.inside(opening)?;
        }
        match (token, comma) {
            (Token::CloseBrace, _) if !is_map => Err(self.error("a list must be closed with `]`")),
            (Token::CloseBracket, _) if is_map => {
                Err(self.error("an object must be closed with `}`"))
            }
            (Token::CloseBrace | Token::CloseBracket, Some(comma))
                if self.leniency != Leniency::CommentsAndCommas =>
            {
                Err(SyntaxError::new(comma, "trailing commas are not allowed"))
            }
            (Token::CloseBrace | Token::CloseBracket, _) => Ok(None),
            (_, None) if !is_first => Err(SyntaxError::new(
                Span::point(previous_end),
                "a comma is missing",
            )),
            (token, _) => Ok(Some(token)),
        }
    }

    fn inside(&mut self, opening: Span) -> Result<Token<'a>, SyntaxError> {
        self.next()?
            .ok_or_else(|| SyntaxError::new(opening, "this bracket is never closed"))
    }

    #[inline(always)]
    fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        loop {
            let token = self.scanner.scan().map_err(|error| {
                let span = Span::new(error.range().start, error.range().end).shifted(self.offset);
                match error.kind() {
                    ParseErrorKind::UnexpectedToken => SyntaxError::new(span, UNQUOTED),
                    kind => SyntaxError::new(span, lower_first(&kind.to_string())),
                }
            })?;
            let before = self.span.end;
            self.span = Span::new(self.scanner.token_start(), self.scanner.token_end())
                .shifted(self.offset);
            // The scanner lets two things through that a host's parser refuses.
            let bytes = self.source.text.as_bytes();
            let is_odd = |found, byte: &u8| found | matches!(byte, 0x0b | 0x0c | 0x80..);
            if self.leniency != Leniency::CommentsAndCommas
                && bytes[before..self.span.start].iter().fold(false, is_odd)
            {
                return Err(self.error("the space before this is not a plain one"));
            }
            let is_control = |found, &byte: &u8| found | (byte < b' ');
            match token {
                Some(Token::String(_))
                    if bytes[self.span.range()].iter().fold(false, is_control) =>
                {
                    return Err(
                        self.error(r"a line break or tab in a string must be written `\n` or `\t`")
                    );
                }
                Some(Token::CommentLine(_) | Token::CommentBlock(_))
                    if self.leniency == Leniency::None =>
                {
                    return Err(self.error("comments are not allowed"));
                }
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                token => return Ok(token),
            }
        }
    }

    fn error(&self, message: &str) -> SyntaxError {
        SyntaxError::new(self.span, message)
    }
}

fn lower_first(text: &str) -> String {
    let mut chars = text.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(chars)
        .collect()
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
    fn each_slip_is_named_where_it_is() {
        for (text, marked, message) in [
            ("{\"a\": 1 \"b\": 2}", "", "a comma is missing"),
            ("{\"a\" 1}", "\"a\"", "a colon is missing"),
            ("{a: 1}", "a", "a key in double quotes"),
            ("{\"a\": }", "}", "a value is missing"),
            ("[yes]", "yes", "double quotes"),
            ("[1}", "}", "closed with `]`"),
            ("{\"a\": [1, 2", "[", "never closed"),
            ("{} []", "[", "more text"),
            ("[1 /* b */]", "/* b */", "comments"),
            ("[\"a\nb\"]", "\"a\nb\"", "a line break"),
            ("[\u{a0}1]", "1", "not a plain one"),
            ("[\x0c1]", "1", "not a plain one"),
        ] {
            let source = Source::new("a", text);
            let error = parse(&source).unwrap_err();
            assert_eq!(source.slice(error.span), marked, "{text}");
            assert!(error.message.contains(message), "{text}: {}", error.message);
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn it_takes_what_serde_takes(text in r#"(\[|\]|\{|\}|,|:|"a"|"a":|1|null| ){0,9}"#) {
            let by_serde = serde_json::from_str::<serde_json::Value>(&text);
            assert_eq!(parse(&Source::new("a", &text)).is_ok(), by_serde.is_ok());
        }
    }

    #[test]
    fn deep_nesting_is_refused_as_a_limit() {
        for depth in [129, 100_000] {
            let source = Source::new("a", "[".repeat(depth) + &"]".repeat(depth));
            assert!(parse(&source).unwrap_err().past_limit);
        }
    }
}
