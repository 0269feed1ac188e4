use super::toll;
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::paths;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-json",
    Level::Error,
    include_str!("invalid_json.md"),
    Check::Unit(check),
)
.protected();

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Json]);
    for file in unit
        .config()
        .into_iter()
        .flat_map(|manifest| manifest.files())
    {
        let Some(error) = file.tree.as_ref().err().filter(|error| !error.past_limit) else {
            continue;
        };
        report
            .at(
                &file.source,
                error.span,
                format!(
                    "This is not valid JSON: {}. {}",
                    error.message,
                    toll::of_file(file)
                ),
            )
            .subject(paths::name(&file.source.path))
            .loses(ClaudeCode, toll::lost_with(unit, file))
            .help("Check the commas, quotes and brackets here. JSON has no comments.")
            // No other rule can see what an edit to it grants.
            .always_new(context.before.is_some_and(|before| {
                let old = before.unit.and_then(Unit::config);
                old.is_none_or(|old| old.files().all(|old| old.source.text != file.source.text))
            }));
    }
}
