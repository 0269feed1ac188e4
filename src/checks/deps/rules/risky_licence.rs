use rustc_hash::FxHashSet;

use super::subject::{self, Advise};
use crate::checks::deps::formats::licence::{self, Class};
use crate::checks::deps::formats::{Origin, Project};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/risky-licence",
    Level::Warning,
    include_str!("risky_licence.md"),
    Check::Project(check),
);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let (policy, usage) = (&context.run.config.deps, &context.facts.dependencies.usage);
    let (imported, unused): (FxHashSet<_>, FxHashSet<_>) = (
        usage.imported.iter().collect(),
        usage.unused.iter().collect(),
    );
    for subject in subject::examined(project, context) {
        let (dependency, known) = (subject.dependency, subject.known);
        let is_exempt = policy
            .allow_dependencies_licenses
            .contains(project.ecosystem(), dependency);
        if is_exempt
            || known.private
            || dependency.origin == Origin::Local
            || !policy.fail_on_scopes.contains(&dependency.scope)
        {
            continue;
        }
        let text = known.licence.as_deref().unwrap_or_default();
        let class = licence::class(text);
        let under = format!("is under {}", code(text));
        let (level, predicate) = match class {
            Class::Unknown if !known.licence_looked_up => continue,
            Class::Unknown if text.is_empty() => (
                Level::Warning,
                "has no known licence, so nothing shows that it may be used.".to_owned(),
            ),
            _ if licence::is_within(text, &policy.allow_licenses) => continue,
            Class::Unknown => (
                Level::Warning,
                format!("{under}, which is no recognised licence, so its terms are unknown."),
            ),
            _ if !policy.allow_licenses.is_empty() => (
                Level::Error,
                format!("{under}, which `allow-licenses` does not list."),
            ),
            Class::Permissive => continue,
            Class::WeakCopyleft => (
                Level::Note,
                format!(
                    "{under}. That is fine for a library, and matters if its source is copied in."
                ),
            ),
            Class::StrongCopyleft => (
                Level::Warning,
                format!("{under}, whose copyleft can extend to the code that ships with it."),
            ),
            Class::Proprietary => (
                Level::Warning,
                format!("{under}, which is not open source and needs a legal review."),
            ),
        };
        let is_imported = dependency.declared.and_then(|at| {
            imported
                .contains(&at)
                .then_some(true)
                .or(unused.contains(&at).then_some(false))
        });
        subject
            .report(report, &predicate)
            .subject(format!("{} {text}", dependency.name))
            .level(level)
            .data("license", known.licence.as_deref())
            .data("class", class.name())
            .data("imported", is_imported)
            .advise(
                "Have a maintainer allow it under `[deps]` in `skillwire.toml`, or see what needs it",
                subject.commands().explain(),
            );
    }
}
