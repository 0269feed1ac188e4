//! The part of the summary that says who accepted which gains, and how the rest can be accepted.

use serde_json::Value;

use super::Context;
use crate::checks::{self, Rule};
use crate::model::approvals::{ACCEPTED_BY, AWAITED, normal_name};
use crate::model::finding::{Finding, Level};
use crate::model::report::{Report, Verdict};
use crate::text::markdown::escape::{code, inline};
use crate::text::markdown::section::Section;
use crate::text::phrase::short_list;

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
        let subject = match open.iter().all(|finding| finding.family() == "power") {
            true => "what agents can do",
            false => "what agents can do or to skillwire's checks",
        };
        let (what, them) = match open.len() {
            1 => (format!("this change to {subject}"), "it"),
            many => (format!("these {many} changes to {subject}"), "them"),
        };
        match people(first, AWAITED) {
            Some(author) if awaits_only(first, context.author) => items.push(format!(
                "Nobody can accept {what}: the only approver, {author}, is the author. Add another to `approvers` in \
                 the base branch's `skillwire.toml`, or have someone else open the pull request."
            )),
            Some(approvers) => items.push(format!(
                "To accept {what}, get an approving review from one of the approvers ({approvers}), other than the \
                 author. This check must then run again, and a later push voids the approval."
            )),
            None if blocks(first) => items.push(format!(
                "Nobody can accept {what}, because no `approvers` are configured. Name some in `skillwire.toml`, in a \
                 pull request of its own. Once that is merged, their approving review accepts {them}."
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

fn awaits_only(finding: &Finding, author: Option<&str>) -> bool {
    let names = finding.data.get(AWAITED).and_then(Value::as_array);
    let is_author = |name: &Value| name.as_str().map(normal_name) == author.map(normal_name);
    names.is_some_and(|names| names.iter().all(is_author))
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
