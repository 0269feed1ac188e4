//! The body of the review comment for one finding.

use super::COMMENT_BYTES;
use crate::model::finding::Finding;
use crate::model::fix::Suggestion;
use crate::model::report::Report;
use crate::report::wording::fix_command;
use crate::text::markdown::escape::{fenced, inline};
use crate::text::phrase::sentence;

/// Pass `suggestion` only when the comment is anchored to exactly the lines that it replaces.
pub(crate) fn review_comment(
    report: &Report,
    finding: &Finding,
    suggestion: Option<&Suggestion>,
) -> String {
    let mut body = format!(
        "**{}:** {}",
        finding.level.name(),
        inline(&sentence(&finding.message))
    );
    if let Some(help) = &finding.help {
        body.push_str(&format!(" {}", inline(&sentence(help))));
    }
    body.push_str("\n\n");
    let footer = format!("<sub>`{0}` · `skillwire explain {0}`</sub>\n", finding.rule);
    let block = suggestion.map(|suggestion| fenced("suggestion", &suggestion.lines) + "\n");
    // A suggestion that is cut would damage the file, so it is whole or absent.
    match block.filter(|block| body.len() + block.len() + footer.len() <= COMMENT_BYTES) {
        Some(block) => body.push_str(&block),
        None if finding.fix.as_ref().is_some_and(|fix| fix.safe) => {
            body.push_str(&format!(
                "{} clears this.\n\n",
                inline(&fix_command(report))
            ));
        }
        None => {}
    }
    body + &footer
}
