use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::script::faults;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "script/syntax-error",
    Level::Warning,
    include_str!("syntax_error.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some((unit, before)) = unit.zip(context.before) else {
        return;
    };
    let change = before.change;
    let mut seen = FxHashSet::default();
    let named = super::of_its_plugin(unit, context.files);
    for source in code_of(unit)
        .chain(&named)
        .filter(|it| change.file(&it.path).is_some() && seen.insert(&it.path))
    {
        // A repository may have one script in a copy for each of a dozen hosts.
        let content = format!("{} {}", source.checksum(), paths::name(&source.path));
        let known = context.files.memo().of(&content, || faults::first(source));
        let Some(fault) = &*known else { continue };
        if fault.past_limit {
            let reason = format!(
                "the syntax of {} is not checked, since {}",
                code(&source.path),
                fault.message
            );
            report.gap(Gap::lasting("unparsed-script", reason).at(&source.path));
            continue;
        }
        // What did not parse before is a template, or has syntax that the grammar lacks.
        let gone = change.files().iter().filter(|it| it.after.is_none());
        let mut old_paths = gone
            .map(|it| it.path.as_str())
            .filter(|it| change.renamed_to(it) == Some(&source.path));
        let old = change
            .base()
            .text(&source.path)
            .ok()
            .or_else(|| change.base().text(old_paths.next()?).ok());
        if old.is_some_and(|old| faults::first(&old).is_some()) {
            continue;
        }
        let name = paths::name(&source.path);
        report
            .at(
                source,
                fault.span,
                format!(
                    "After this change {} has a syntax error, so it cannot run: {}.",
                    code(name),
                    fault.message
                ),
            )
            .subject(name)
            .help(match faults::checker(source) {
                Some(checker) => format!(
                    "Fix it. {} shows the interpreter's own message.",
                    code(checker)
                ),
                None => "Fix it.".to_owned(),
            });
    }
}

/// The scripts that the unit's commands run, and those that a skill has for the agent to run.
fn code_of(unit: &Unit) -> impl Iterator<Item = &Arc<Source>> {
    let bundled = unit.skill().into_iter().flat_map(|skill| {
        let sources = skill.scripts.iter().map(|it| &it.source);
        sources.filter(move |it| {
            let inside = paths::below(skill.dir(), &it.path).unwrap_or_default();
            let is_shown = ["assets/", "evals/", "reference/", "references/"]
                .iter()
                .any(|folder| inside.starts_with(folder));
            !is_shown
                && !super::is_sample(skill, &it.path)
                && !super::is_test_or_bundle(skill, &it.path)
                && (!inside.contains("template")
                    || super::is_named_by(skill, &it.path) && !inside.contains(".template"))
        })
    });
    let programs = unit
        .grants()
        .filter_map(|it| it.program.as_ref()?.source.as_ref());
    unit.scripts
        .iter()
        .filter(|it| it.is_run)
        .map(|it| &it.source)
        .chain(programs)
        .chain(bundled)
}
