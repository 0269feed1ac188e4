//! The part of the summary that says who accepted which gains, and how the rest can be accepted.

use serde_json::Value;

use super::Context;
use crate::checks::{self, Rule};
use crate::model::approvals::{ACCEPTED_BY, AWAITED};
use crate::model::finding::{Finding, Level};
use crate::model::report::{Report, Verdict};
use crate::text::markdown::escape::{code, inline};
use crate::text::markdown::section::Section;
use crate::text::phrase::{count, short_list};

/// How many people are named.
const NAMED: usize = 10;

pub(super) fn section(report: &Report, context: &Context) -> Section {
    let mut findings = report.worst_first();
    findings.retain(|finding| {
        finding.data.contains_key(AWAITED)
            && checks::find(finding.rule).is_some_and(Rule::can_be_accepted)
    });
    let open: Vec<_> = findings
        .iter()
        .filter(|finding| finding.level > Level::Note)
        .collect();
    // With no error in it, a report fails only where warnings do.
    let blocks = |finding: &&Finding| {
        finding.level == Level::Error
            || (report.verdict == Verdict::Fail && report.count(Level::Error) == 0)
    };

    let mut items = Vec::new();
    if let Some(first) = open.first() {
        let what = format!("{} about powers or the gate", count(open.len(), "finding"));
        match people(first, AWAITED) {
            Some(approvers) => items.push(format!(
                "To accept {what}, one of the approvers ({approvers}), other than the author, approves the current \
                 head, and this check runs again. A later push voids the approval."
            )),
            None if blocks(first) => items.push(format!(
                "Nobody can accept {what}, because no `approvers` are configured. Name them in the base branch's \
                 `skillwire.toml`, in a pull request of its own; an approving review by one of them then does."
            )),
            None => {}
        }
    }
    for finding in findings {
        if let Some(people) = people(finding, ACCEPTED_BY) {
            let place = context.place(&finding.path, Some(finding.region.line));
            items.push(format!(
                "Accepted by {people}, in {place}: {}",
                inline(&finding.message)
            ));
        }
    }
    Section::list("Approval", items)
}

/// `None` if the list at `key` is empty.
fn people(finding: &Finding, key: &str) -> Option<String> {
    let names = finding
        .data
        .get(key)?
        .as_array()
        .filter(|names| !names.is_empty())?;
    Some(short_list(
        names.iter().filter_map(Value::as_str).map(code),
        NAMED,
    ))
}
