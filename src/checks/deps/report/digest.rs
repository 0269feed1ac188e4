//! The audit for a terminal.

use crate::model::dependencies::Audit;
use crate::text::inert::log_text;

/// Recommendations that a bounded report shows.
const SHOWN: usize = 10;

/// The summary, then the first recommendations with their commands. No line starts with a user's text.
pub(crate) fn audit_text(audit: &Audit, limit: Option<usize>) -> String {
    let all = &audit.prioritized_recommendations;
    let most = limit.map_or(all.len(), |limit| limit.min(SHOWN));
    let mut blocks = vec![log_text(&audit.summary)];
    blocks.extend(all.iter().take(most).map(|item| {
        let [file, finding, rationale, command] =
            [&item.file, &item.finding, &item.rationale, &item.command].map(|text| log_text(text));
        format!(
            "{}. {} {file}:{} [{}]\n   > {finding}\n   {rationale}\n   $ {command}",
            item.priority, item.severity, item.line, item.rule
        )
    }));
    blocks.extend((all.len() > most).then(|| {
        format!(
            "{} more; `--limit 0` lists every recommendation.",
            all.len() - most
        )
    }));
    blocks.join("\n\n")
}
