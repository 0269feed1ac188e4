//! Workflow commands: annotations for the log, and the lines of `GITHUB_OUTPUT`.

use super::wording;
use crate::model::describe;
use crate::model::finding::{Finding, Level};
use crate::model::gap::Gap;
use crate::model::report::Report;
use crate::text::phrase::clipped;
use crate::text::{digest, inert};

/// The runner cuts a message at 4,096 UTF-16 units, and a character takes at most two.
const MESSAGE_CHARS: usize = 2_000;

/// The report for a workflow's log, worst first because GitHub shows only the first ten of each level.
pub(super) fn render(report: &Report, limit: Option<usize>) -> String {
    let findings = report.worst_first();
    let (shown, left_out) = findings.split_at(limit.unwrap_or(usize::MAX).min(findings.len()));
    let mut out = String::new();
    for finding in shown {
        out.push_str(&match finding.level {
            Level::Note => {
                let Finding {
                    rule, path, region, ..
                } = finding;
                plain(&format!(
                    "note[{rule}]: {path}:{}: {}",
                    region.line,
                    wording::with_help(finding)
                ))
            }
            Level::Warning | Level::Error => annotation(finding),
        });
    }
    out.extend(report.gaps.iter().map(gap));
    if !left_out.is_empty() {
        out.push_str(&plain(&format!(
            "Left out: {}.",
            wording::levels(left_out.iter().map(|&f| (f, 1)))
        )));
    }
    let verdict = report.verdict.name();
    out + &plain(&format!(
        "{verdict}: {}. {}",
        wording::outcome(report),
        wording::coverage(report)
    ))
}

/// The line that shows `finding` on its file.
pub(crate) fn annotation(finding: &Finding) -> String {
    let region = finding.region;
    let mut properties = vec![
        ("file", finding.path.clone()),
        ("line", region.line.to_string()),
        ("endLine", region.end_line.to_string()),
    ];
    if region.line == region.end_line && region.column < region.end_column {
        properties.extend([
            ("col", region.column.to_string()),
            ("endColumn", region.end_column.to_string()),
        ]);
    }
    properties.push(("title", finding.rule.to_owned()));
    command(finding.level, &properties, &wording::with_help(finding))
}

/// The line that shows `gap` on the run's page.
pub(crate) fn gap(gap: &Gap) -> String {
    notice(
        if gap.transient {
            Level::Warning
        } else {
            Level::Note
        },
        &describe::whole_gap(gap),
    )
}

/// The line that shows `message`, which is about no file, on the run's page.
pub(crate) fn notice(level: Level, message: &str) -> String {
    command(level, &[("title", "skillwire".to_owned())], message)
}

/// The Action's outputs, to append to `GITHUB_OUTPUT`. A file that was not written is the empty string.
pub(crate) fn outputs(report: &Report, sarif_file: &str, json_file: &str) -> String {
    [
        output("verdict", report.verdict.name()),
        output("errors", &report.count(Level::Error).to_string()),
        output("warnings", &report.count(Level::Warning).to_string()),
        output("gaps", &report.gaps.len().to_string()),
        output("sarif-file", sarif_file),
        output("json-file", json_file),
    ]
    .concat()
}

fn output(name: &str, value: &str) -> String {
    if !value.contains(['\n', '\r']) {
        return format!("{name}={value}\n");
    }
    // No text holds its own digest, so the value cannot end the block.
    let delimiter = digest::sha256([value]);
    format!("{name}<<{delimiter}\n{value}\n{delimiter}\n")
}

fn command(level: Level, properties: &[(&str, String)], message: &str) -> String {
    let name = if level == Level::Note {
        "notice"
    } else {
        level.name()
    };
    let property = |(key, value): &(&str, String)| {
        format!(
            "{key}={}",
            escape(value).replace(':', "%3A").replace(',', "%2C")
        )
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!(
        "::{name} {}::{}\n",
        properties.join(","),
        escape(&clipped(message, MESSAGE_CHARS))
    )
}

/// Line breaks are already spelt out when `%` is escaped, so nothing decodes to one.
fn escape(text: &str) -> String {
    inert::log_text(text).replace('%', "%25")
}

fn plain(line: &str) -> String {
    inert::log_text(line) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_with_a_line_break_sets_no_other_output() {
        let written = output("json-file", "a\nverdict=pass");
        let lines: Vec<_> = written.lines().collect();
        assert_eq!(lines[0].strip_prefix("json-file<<"), Some(lines[3]));
        assert_eq!(lines[1..3], ["a", "verdict=pass"]);
    }
}
