//! How a page should name a script that is installed with it.

use super::commands::PLUGIN_ROOT;
use crate::checks::Fix;
use crate::checks::pages::{Pages, Search};
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) struct Remedy {
    pub(super) help: String,
    pub(super) fix: Fix,
}

/// Names `target` at each of `spans`: from the skill's folder if it lies there, and else from the plugin's.
/// The second is a safe fix only if the script is `surely_the_plugins`.
pub(super) fn remedy(
    pages: &Pages<'_>,
    page: &Search<'_>,
    target: &str,
    spans: &[Span],
    surely_the_plugins: bool,
) -> Remedy {
    let in_skill = pages.skill().and_then(|_| paths::below(pages.dir, target));
    let in_plugin = paths::below(pages.plugin.unwrap_or_default(), target).unwrap_or(target);
    let right = in_skill.map_or_else(|| format!("${{{PLUGIN_ROOT}}}/{in_plugin}"), str::to_owned);
    let title = format!("Write {}", code(&right));
    let (help, is_sure) = match in_skill {
        Some(path) => (
            format!("{title}, from the skill's own folder."),
            path.contains('/'),
        ),
        // The host replaces its variable in the entry file alone.
        None => (
            format!("{title}."),
            surely_the_plugins && page.source.path == pages.entry.path,
        ),
    };
    let is_approved = is_in_frontmatter(pages, page.source.slice(spans[0]));
    let fix = Fix::titled(title).only_if(is_sure && !is_approved);
    let fix = match in_skill {
        Some(_) => spans.iter().fold(fix, |fix, &span| fix.and(span, &right)),
        None => quoted_at(fix, page.source, spans, &right),
    };
    Remedy { help, fix }
}

/// If so, an approval in `allowed-tools` has to change with the path.
pub(super) fn is_in_frontmatter(pages: &Pages<'_>, path: &str) -> bool {
    pages.entry.text[..pages.body(pages.entry).start].contains(path)
}

/// Writes `path`, which starts with a variable, at each of `spans`.
pub(super) fn quoted_at(mut fix: Fix, source: &Source, spans: &[Span], path: &str) -> Fix {
    for &span in spans {
        fix = match source.just_before(span.start, 1).ends_with(['"', '\'']) {
            true => fix.and(span, path),
            false => fix.and(span, format!("\"{path}\"")),
        };
    }
    fix
}
