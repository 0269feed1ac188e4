//! The syntaxes that only hosts' files have: Starlark, `.env`, imports and approving expressions.

use super::{accepted, assert_apart, assert_spans, decode};
use crate::hosts;
use crate::syntax::{dotenv, imports, starlark};

pub fn hosts(data: &[u8]) {
    let source = decode("a", data);
    if let Some(program) = accepted(&source, starlark::parse(&source)) {
        assert_spans(&source, program.unread.iter().copied());
        for call in &program.calls {
            assert_eq!(source.slice(call.span), call.name);
            let named = call.named.fields().iter().map(|field| &field.value);
            assert_spans(
                &source,
                call.positional.iter().chain(named).map(|value| value.span),
            );
        }
    }

    let variables = dotenv::parse(&source);
    assert_apart(
        &source,
        variables.fields().iter().map(|field| field.key_span),
    );

    let found = imports::find(&source);
    assert_spans(&source, found.iter().map(|import| import.span));
    assert!(
        found
            .iter()
            .all(|import| source.text[..import.span.start].ends_with('@'))
    );

    for line in source.text.lines().take(4) {
        assert!(
            hosts::fuzz::commands_of(line)
                .iter()
                .all(|it| it.tool == "Bash")
        );
    }
}
