//! The page that lists every rule.

use std::fmt::Write;

use super::NOTICE;
use crate::checks;
use crate::commands::manual::{self, Entry};

const INTRODUCTION: &str = "\
`skillwire explain RULE` prints a rule's text with an example that it reports and one that it accepts.

| Mark | Meaning |
|---|---|
| error | A host drops or misreads the file, a declared gate is crossed, or it is a security fact |
| warning | A maintainer would want to act |
| note | Advice, which is never posted inline |
| protected | A pull request cannot silence it with a comment of its own |
| opt-in | It runs only when `[rules]` gives it a level |
";
/// The headings at which a page's examples start.
const EXAMPLES: [&str; 2] = ["\n## Before\n", "\n## Reported\n"];

pub(super) fn markdown() -> String {
    let entries = manual::rules();
    let mut page = format!("<!-- {NOTICE} -->\n# Rules\n\n{INTRODUCTION}");
    for members in entries.chunk_by(|a, b| family(a) == family(b)) {
        let _ = write!(
            page,
            "\n## {}/\n\n| Rule | Level | Finds |\n|---|---|---|\n",
            family(&members[0])
        );
        for rule in members {
            let (anchor, summary) = (rule.id.replace('/', ""), rule.summary.replace('|', r"\|"));
            let _ = writeln!(
                page,
                "| [`{}`](#{anchor}) | {} | {summary} |",
                rule.id,
                rule.traits()
            );
        }
        for rule in members.iter().filter_map(|entry| checks::find(entry.id)) {
            let end = EXAMPLES
                .iter()
                .filter_map(|heading| rule.doc.find(heading))
                .min();
            let prose = rule.doc[..end.unwrap_or(rule.doc.len())].replace("\n## ", "\n#### ");
            let _ = write!(page, "\n### {}\n\n{}\n", rule.id, prose.trim_end());
        }
    }
    page
}

fn family(rule: &Entry) -> &'static str {
    rule.id.split('/').next().unwrap_or_default()
}
