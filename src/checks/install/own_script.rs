//! How a page should name a script that is installed with it.

use super::commands::PLUGIN_ROOT;
use crate::checks::Fix;
use crate::checks::pages::{Pages, Search};
use crate::syntax::Span;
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
    let mut fix = Fix::titled(title).only_if(is_sure);
    for &span in spans {
        let before = page.source.just_before(span.start, 1);
        fix = match in_skill.is_some() || before.ends_with(['"', '\'']) {
            true => fix.and(span, &right),
            false => fix.and(span, format!("\"{right}\"")),
        };
    }
    Remedy { help, fix }
}
