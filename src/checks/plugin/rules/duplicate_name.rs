use rustc_hash::FxHashSet;

use super::own_file;
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/duplicate-name",
    Level::Error,
    include_str!("duplicate_name.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let Some(file) = own_file(unit) else { return };
    let mut seen = FxHashSet::default();
    for node in file
        .plugins()
        .iter()
        .filter_map(|plugin| plugin.node.get("name"))
    {
        let Some(name) = node.as_str().filter(|name| !seen.insert(*name)) else {
            continue;
        };
        report
            .at(
                &file.source,
                node.span,
                format!(
                    "An earlier entry is also named {}, so only one of them can be installed.",
                    code(name)
                ),
            )
            .subject(name)
            .loses(ClaudeCode, Lost::Part)
            .help("Rename or remove one of the entries.");
    }
}
