//! Python's syntax errors, from Ruff's parser.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer, parse_module};

use crate::syntax::{Span, SyntaxError, nesting};
use crate::text::phrase::{clipped, one_line};

pub(super) fn first(text: &str) -> Option<SyntaxError> {
    if is_too_deep(text) {
        return Some(super::too_deep());
    }
    let error = parse_module(text).err()?;
    let mut message = clipped(&one_line(&error.error.to_string()), 120);
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    Some(SyntaxError::new(
        Span::point(error.location.start().into()),
        message,
    ))
}

/// The parser and its tree recurse once for each level. A level takes a token, and a comma ends all within its brackets.
fn is_too_deep(text: &str) -> bool {
    let mut tokens = lexer::lex(text, Mode::Module);
    let (mut depth, mut lambdas, mut open) = (0, 0, Vec::<Nest>::new());
    loop {
        let start = open.last().map_or(0, |it| it.start);
        match tokens.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                depth += 1;
                open.push(Nest {
                    start: depth,
                    deepest: depth,
                });
            }
            // What follows a bracket may take all that is in it for its operand.
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                depth = open.pop().map_or(depth, |it| it.deepest)
            }
            TokenKind::Dedent => depth = open.pop().map_or(0, |it| it.start - 1),
            // Its parameters have commas that end nothing.
            TokenKind::Lambda => lambdas += 1,
            TokenKind::Comma => depth = start,
            TokenKind::Newline => (depth, lambdas) = (start, 0),
            TokenKind::Comment | TokenKind::NonLogicalNewline | TokenKind::String => {}
            _ => depth += 1,
        }
        if let Some(nest) = open.last_mut() {
            nest.deepest = nest.deepest.max(depth);
        }
        if depth + lambdas > nesting::MOST_OPEN {
            return true;
        }
    }
}

/// A bracket or a block that is open.
struct Nest {
    start: usize,
    deepest: usize,
}
