//! What the fuzz targets reach of this family.

use std::sync::Arc;

use super::formats::arguments::Parser;
use super::formats::examples::{self, Ecosystem};
use super::formats::modules::Module;
use super::formats::tasks::{self, Manifest, Runner};
use super::formats::{commands, definitions, globs, headings, invocations};
use super::owner::Owner;
use super::page::Page;
use crate::syntax::{Source, Span};

/// Where `source` offers something, if it is read as code or as a manifest.
pub(crate) fn offers(source: &Arc<Source>) -> Vec<Span> {
    let mut spans = definitions::find(source);
    spans.extend(
        Module::read(Arc::clone(source))
            .bindings
            .values()
            .map(|it| it.span),
    );
    spans.extend(
        Parser::read(Arc::clone(source))
            .iter()
            .flat_map(|it| it.flags.values())
            .map(|it| it.span),
    );
    for runner in [Runner::Package, Runner::Make, Runner::Just] {
        spans.extend(
            Manifest::read(runner, source)
                .unwrap_or_default()
                .tasks
                .into_values(),
        );
    }
    spans
}

/// Where `source` asks for something, if it is read as a page.
pub(crate) fn requests(source: &Arc<Source>) -> Vec<Span> {
    let owner = Owner {
        is_local: true,
        skill: None,
        plugin: None,
        project: String::new(),
    };
    let page = Page::new(source, &owner);
    let mut spans: Vec<_> = headings::find(source).iter().map(|it| it.span).collect();
    for pattern in globs::find(source, source.content()) {
        globs::matcher(source.slice(pattern));
        globs::fixed_start(source.slice(pattern));
        spans.push(pattern);
    }
    spans.extend(invocations::find(source, source.content(), |_| true).map(|it| it.span));
    for command in commands::shown(&page, |_| true) {
        spans.extend(tasks::runs(&command.words).iter().map(|run| run.task.span));
    }
    for used in [Ecosystem::Python, Ecosystem::JavaScript]
        .into_iter()
        .flat_map(|it| examples::uses(&page, it))
    {
        spans.extend(used.parts().map(|it| it.span));
    }
    for &span in spans.iter().take(8) {
        page.is_not_meant(span);
        page.leads_in_with(span, "a");
    }
    spans
}
