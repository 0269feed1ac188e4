//! The page of the files that are read for each host. The README repeats its first table.

use std::fmt::Write;

use super::NOTICE;
use crate::hosts::Host;
use crate::hosts::coverage::CoveredPath;
use crate::model::unit::Kind;

const COLUMNS: [(&str, &[Kind]); 9] = [
    ("Skills", &[Kind::Skill]),
    ("Instructions", &[Kind::Instructions]),
    ("Settings", &[Kind::Settings]),
    ("Hooks", &[Kind::Hooks, Kind::Monitors]),
    ("Servers", &[Kind::Mcp, Kind::Lsp]),
    ("Agents", &[Kind::Agent]),
    ("Commands", &[Kind::Command]),
    ("Plugins", &[Kind::Plugin, Kind::Marketplace, Kind::Program]),
    ("Workflows", &[Kind::Workflow]),
];

pub(super) fn markdown() -> String {
    let mut page = format!(
        "<!-- {NOTICE} -->\n# Files of each host\n\n{}\nA path starts at a project, which is the repository or [a directory in it](loadouts.md), or at a plugin. \
         A file that is \"not read\" is [a gap](loadouts.md#files-that-no-rule-reads), unless another row has it. \
         † marks a file that is known only at second hand, so that no fault in it is an error.\n",
        overview()
    );
    for host in Host::ALL {
        let _ = write!(
            page,
            "\n## {}\n\n| Path | Read for |\n|---|---|\n",
            title(*host)
        );
        let paths = host.covered_paths();
        for alike in paths.chunk_by(|a, b| (a.in_plugin, purposes(a)) == (b.in_plugin, purposes(b)))
        {
            let shown = |it: &CoveredPath| {
                format!("`{}`{}", it.path, if it.is_unconfirmed { "†" } else { "" })
            };
            let place = if alike[0].in_plugin {
                "In a plugin: "
            } else {
                ""
            };
            let listed: Vec<_> = alike.iter().map(shown).collect();
            let _ = writeln!(
                page,
                "| {place}{} | {} |",
                listed.join(", "),
                purposes(&alike[0])
            );
        }
    }
    page
}

fn overview() -> String {
    let titles = COLUMNS.map(|(title, _)| title).join(" | ");
    let mut table = format!(
        "| Host | {titles} | Tested |\n|---|{}\n",
        ":-:|".repeat(COLUMNS.len() + 1)
    );
    for host in Host::ALL {
        let paths = host.covered_paths();
        let read = COLUMNS.map(|(_, kinds)| paths.iter().any(|path| is_for(path, kinds)));
        let marks = read.into_iter().chain([host.is_tested()]);
        let cells: String = marks.map(|has| if has { " ✓ |" } else { " |" }).collect();
        let _ = writeln!(table, "| {} |{cells}", title(*host));
    }
    table
}

fn is_for(path: &CoveredPath, kinds: &[Kind]) -> bool {
    path.kinds.iter().any(|kind| kinds.contains(kind))
}

fn purposes(path: &CoveredPath) -> String {
    let columns = COLUMNS.iter().filter(|(_, kinds)| is_for(path, kinds));
    let titles: Vec<_> = columns.map(|(title, _)| title.to_lowercase()).collect();
    if titles.is_empty() {
        "not read".to_owned()
    } else {
        titles.join(", ")
    }
}

fn title(host: Host) -> &'static str {
    host.title().trim_start_matches("the ")
}
