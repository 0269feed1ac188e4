use super::subject::{self, Advise, Subject};
use crate::checks::deps::formats::advisory::{Advisory, Severity};
use crate::checks::deps::formats::{Project, Scope, version};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::Span;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/advisory",
    Level::Error,
    include_str!("advisory.md"),
    Check::Project(check),
)
.protected()
.security_by_band();

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let policy = &context.run.config.deps;
    for subject in subject::examined(project, context) {
        let has_its_own_rule = |advisory: &Advisory| {
            advisory.malicious || advisory.informational.as_deref() == Some("unmaintained")
        };
        let fixes = subject
            .known
            .advisories
            .iter()
            .filter_map(|advisory| advisory.fixed.as_deref());
        let highest_fix = fixes.max_by(|a, b| version::compare(project.ecosystem(), a, b));
        for advisory in subject
            .known
            .advisories
            .iter()
            .filter(|advisory| !has_its_own_rule(advisory))
        {
            let scope = subject.dependency.scope;
            let level = match advisory.severity {
                Severity::Info => Level::Note,
                severity
                    if severity >= policy.fail_on_severity
                        && policy.fail_on_scopes.contains(&scope) =>
                {
                    Level::Error
                }
                _ => Level::Warning,
            };
            let kind = match (&advisory.informational, advisory.severity) {
                (Some(_), _) | (_, Severity::Info) => "an informational".to_owned(),
                (_, Severity::Unrated) => "an unrated".to_owned(),
                (_, severity) => format!("a {}-severity", severity.name()),
            };
            let summary = advisory.summary.trim_end_matches('.');
            let summary = if summary.is_empty() {
                String::new()
            } else {
                format!(": {summary}")
            };
            let aside = if scope == Scope::Development {
                " Only development needs it."
            } else {
                ""
            };
            let advice = match &advisory.fixed {
                Some(fixed) => advice(&subject, fixed),
                None => {
                    "No version is known to fix it, so replace it or the package that depends on it"
                        .to_owned()
                }
            };
            subject
                .report_advisory(
                    report,
                    advisory,
                    &format!(
                        "has {kind} advisory, {}{summary}.{aside}",
                        code(&advisory.id)
                    ),
                )
                .level(level)
                .data(
                    "command_for_all",
                    highest_fix.map(|fixed| subject.commands().upgrade(fixed)),
                )
                .advise(&advice, subject::remedy(&subject.commands(), advisory))
                .fix(upgrade(&subject, advisory));
        }
    }
}

fn advice(subject: &Subject<'_>, fixed: &str) -> String {
    let declared = subject.project.requirement(subject.dependency);
    match declared
        .filter(|declared| !declared.allows(fixed) && !subject.commands().rewrites_range())
    {
        Some(declared) => format!(
            "Change {} here to allow {}, which fixes it, then install it",
            code(&declared.range),
            code(fixed)
        ),
        None => format!("Move to {}, which fixes it", code(fixed)),
    }
}

/// An edit of the pinned version, where no lock file or hash would have to follow it.
fn upgrade(subject: &Subject<'_>, advisory: &Advisory) -> Option<Fix> {
    let (version, fixed) = (
        subject.dependency.version.as_deref()?,
        advisory.fixed.as_deref()?,
    );
    let is_plain = fixed
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || ".+-".contains(c));
    let is_written = subject
        .project
        .requirement(subject.dependency)?
        .range
        .contains(version);
    let line = subject.source.slice(subject.span);
    let is_hashed = line.contains("--hash")
        || subject
            .source
            .slice(subject.source.line_at(subject.span.start))
            .ends_with('\\');
    let mut places = line.match_indices(version);
    let at = places
        .next()
        .filter(|_| is_plain && is_written && places.next().is_none())?
        .0;
    let span = Span::new(at, at + version.len()).shifted(subject.span.start);
    (!subject.project.locked && !is_hashed)
        .then(|| Fix::suggested(format!("move to {fixed}"), span, fixed))
}
