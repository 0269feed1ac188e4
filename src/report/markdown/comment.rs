//! The body of the review comment for one finding.

use super::COMMENT_BYTES;
use crate::model::finding::Finding;
use crate::model::fix::Suggestion;
use crate::model::report::Report;
use crate::report::wording::{fix_command, further_places};
use crate::text::markdown::escape::{fenced, inline};
use crate::text::markdown::link;
use crate::text::phrase::{count, sentence};

const PLACES_BYTES: usize = COMMENT_BYTES / 2;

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
    body.push_str(&places(finding));
    let footer = format!("<sub>`{0}` · `skillwire explain {0}`</sub>\n", finding.rule);
    let block = suggestion.map(|suggestion| fenced("suggestion", &suggestion.lines) + "\n");
    // A suggestion that is cut would damage the file, so it is whole or absent.
    match block.filter(|block| body.len() + block.len() + footer.len() <= COMMENT_BYTES) {
        Some(block) => body.push_str(&block),
        None if let Some(fix) = finding.fix.as_ref().filter(|fix| fix.safe) => {
            let effect = match fix.is_partial {
                true => "rewrites the places whose new name is certain",
                false => "clears this",
            };
            body.push_str(&format!("{} {effect}.\n\n", inline(&fix_command(report))));
        }
        None => {}
    }
    body + &footer
}

/// A folded list of the places that the message has no room for.
fn places(finding: &Finding) -> String {
    let further = further_places(finding);
    if further.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "<details><summary>{}</summary>\n\n",
        count(further.len(), "more place")
    );
    for (shown, place) in further.iter().enumerate() {
        if text.len() > PLACES_BYTES {
            text.push_str(&format!("- and {} more\n", further.len() - shown));
            break;
        }
        text.push_str(&format!(
            "- {}\n",
            link::file(None, &place.path, Some(place.number))
        ));
    }
    text + "\n</details>\n\n"
}
