//! Ways of writing a path that could be patterns or addresses. They are tried as they stand, which is safe only
//! because each has to be a path that the base had.

use crate::checks::stale::page::Page;
use crate::syntax::Span;
use crate::syntax::mentions::{Anchor, Form, Mention};

/// `app/[id]/page.tsx`, `a.py::name` and `src/api/*.ts` in code spans, and links to `/path` or `mdc:path`.
pub(super) fn unusual(page: &Page<'_>) -> Vec<Mention> {
    let text = &page.source.text;
    let mention = |path: &str, form, anchor| Mention {
        span: Span::of(path, text),
        path: path.to_owned(),
        anchor,
        form,
    };
    let mut found = Vec::new();
    for written in page.code_spans().map(|span| page.source.slice(span)) {
        let is_unusual =
            written.contains(['[', '(', '$', ':', '*']) && !written.starts_with(['$', '/']);
        let file = written.split(':').next().unwrap_or(written);
        let path = file
            .split_once('*')
            .map_or(file, |(start, _)| &start[..start.rfind('/').unwrap_or(0)]);
        if is_unusual && path.contains('/') && !written.contains(char::is_whitespace) {
            found.push(mention(path, Form::CodeSpan, None));
        }
    }
    let body = page.source.slice(page.body);
    for opener in ["](/", "](mdc:"]
        .into_iter()
        .filter(|_| page.owner.is_local)
    {
        for rest in body.split(opener).skip(1) {
            let path = rest
                .split([')', '#', '?', ' ', '\n'])
                .next()
                .unwrap_or(rest);
            if !path.is_empty() && page.outline().link_at(Span::of(path, text).start).is_some() {
                found.push(mention(path, Form::Link, Some(Anchor::Project)));
            }
        }
    }
    found
}
