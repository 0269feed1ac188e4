//! What the family's rules share: which dependencies to judge, and how a finding names one.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::deps::formats::advisory::Advisory;
use crate::checks::deps::formats::commands::About;
use crate::checks::deps::formats::facts::Known;
use crate::checks::deps::formats::{Dependency, Project};
use crate::checks::{Context, Diagnostic, Reporter};
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

/// The caveat of every finding that rests on reading imports.
pub(super) const CAVEAT: &str = "Static analysis misses dynamic use, so check before you act.";

/// A dependency that the project answers for.
pub(super) struct Subject<'a> {
    pub(super) project: &'a Project,
    pub(super) dependency: &'a Dependency,
    pub(super) known: &'a Known,
    pub(super) source: &'a Arc<Source>,
    pub(super) span: Span,
}

/// Every dependency in a full scan; in a diff, those that the change adds, moves or removes. One that two
/// lock files hold comes once.
pub(super) fn examined<'a>(
    project: &'a Project,
    context: &Context<'a>,
) -> impl Iterator<Item = Subject<'a>> {
    let mut seen = FxHashSet::default();
    context
        .facts
        .dependencies
        .examined
        .iter()
        .filter_map(move |(&index, known)| {
            let dependency = &project.dependencies[index];
            let (source, span) = project
                .place(dependency)
                .filter(|_| !project.inherits(dependency))?;
            let is_first =
                project.locks.len() < 2 || seen.insert((&source.path, span, &dependency.version));
            is_first.then_some(Subject {
                project,
                dependency,
                known,
                source,
                span,
            })
        })
}

impl<'a> Subject<'a> {
    pub(super) fn commands(&self) -> About<'a> {
        About::dependency(self.project, self.dependency)
    }

    /// Reports that the dependency `predicate`, and what pulls it in. The subject is its name.
    pub(super) fn report<'r>(
        &self,
        report: &'r mut Reporter,
        predicate: &str,
    ) -> &'r mut Diagnostic {
        let Self {
            project,
            dependency,
            ..
        } = *self;
        let chain = project.chain(dependency);
        let through = match &chain[..] {
            _ if let Some(forced) = project.forced_by(dependency) => {
                format!(
                    " An override installs it in place of {}.",
                    code(&forced.replacement.alias)
                )
            }
            [] => String::new(),
            _ if dependency.direct => String::new(),
            chain => format!(
                " It comes in through {}.",
                chain
                    .iter()
                    .map(|name| code(name))
                    .collect::<Vec<_>>()
                    .join(" > ")
            ),
        };
        report
            .at(
                self.source,
                self.span,
                format!("{} {predicate}{through}", code(&dependency.label())),
            )
            .subject(&dependency.name)
            .data("package", dependency.name.as_str())
            .data("version", dependency.version.as_deref())
            .data("ecosystem", project.ecosystem().name())
            .data("scope", dependency.scope.name())
            .data("direct", dependency.direct)
            .data("chain", chain)
    }

    /// The same for one of its advisories, which keeps its identity whichever of its records match.
    pub(super) fn report_advisory<'r>(
        &self,
        report: &'r mut Reporter,
        advisory: &Advisory,
        predicate: &str,
    ) -> &'r mut Diagnostic {
        self.report(report, predicate)
            .subject(format!(
                "{} {}",
                self.dependency.name,
                advisory.ids().min().unwrap_or(&advisory.id)
            ))
            .data("advisory", advisory.id.as_str())
            .data("aliases", advisory.aliases.clone())
            .data("severity", advisory.severity.name())
            .data("score", advisory.score)
            .data("fixed", advisory.fixed.as_deref())
    }
}

/// The command that deals with an advisory.
pub(super) fn remedy(commands: &About<'_>, advisory: &Advisory) -> String {
    match &advisory.fixed {
        _ if advisory.malicious => commands.remove(),
        Some(fixed) => commands.upgrade(fixed),
        None => commands.explain(),
    }
}

pub(super) trait Advise {
    /// Sets the help to `advice` and the command that carries it out, which programs find in `data`.
    fn advise(&mut self, advice: &str, command: String) -> &mut Self;
}

impl Advise for Diagnostic {
    fn advise(&mut self, advice: &str, command: String) -> &mut Self {
        // A command that is cut short could not be pasted, so this is no `phrase::code`.
        self.help(format!(
            "{advice}: `{}`.",
            command.replace(['`', '\n', '\r'], " ")
        ))
        .data("command", command)
    }
}
