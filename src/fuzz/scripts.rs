//! Source code: its syntax and its effects in each language, and its imports.

use super::{assert_apart, assert_spans, decode};
use crate::checks::deps::fuzz::{javascript, python};
use crate::scorecard;
use crate::syntax::effects;
use crate::syntax::script::{self, Script};

pub fn scripts(data: &[u8]) {
    // The file without an extension takes its language from the shebang.
    for path in ["a.py", "a.sh", "a.js", "a.ts", "a.rs", "a"] {
        let source = decode(path, data);
        let Some(code) = Script::new(source.clone()) else {
            continue;
        };
        assert_spans(
            &source,
            script::faults::first(&source).map(|fault| fault.span),
        );
        code.walk(|node| {
            assert_spans(&source, [script::span(node)]);
            assert!(script::string(node).is_none_or(|inner| inner.len() < node.range().len()));
            true
        });
        assert_spans(&source, code.calls().map(|call| call.callee));
        let effects = effects::of_script(&source, code.language).found;
        assert_spans(&source, effects.iter().map(|effect| effect.span));
    }

    let source = decode("a", data);
    for imports in [javascript::imports(&source), python::imports(&source)] {
        assert_apart(&source, imports.iter().map(|import| import.span));
        assert!(
            imports
                .iter()
                .all(|import| source.slice(import.span).contains(&import.name))
        );
    }
    scorecard::fuzz::signs(data);
}
