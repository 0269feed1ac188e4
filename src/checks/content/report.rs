//! What a dry run would do to a file.

use super::formats::Mask;
use crate::model::change::LineMap;
use crate::syntax::Source;
use crate::text::inert;

/// A unified diff with no context, for reading: invisible characters are spelt out, and secrets masked.
pub(crate) fn masked_diff(old: &Source, new: &Source, lines: &LineMap) -> String {
    let mut shown = vec![format!("--- {}", old.path), format!("+++ {}", new.path)];
    for hunk in &lines.hunks {
        let [from, to] = [&hunk.old, &hunk.new].map(|range| {
            format!(
                "{},{}",
                range.start - usize::from(range.is_empty()),
                range.len()
            )
        });
        shown.push(format!("@@ -{from} +{to} @@"));
        for (sign, source, range) in [('-', old, &hunk.old), ('+', new, &hunk.new)] {
            shown.extend(
                range
                    .clone()
                    .map(|number| format!("{sign}{}", Mask::slice(source, source.line(number)))),
            );
        }
    }
    shown
        .iter()
        .map(|line| inert::log_text(line) + "\n")
        .collect()
}
