use super::subject::{self, Advise};
use crate::checks::deps::formats::{Ecosystem, Project};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/unmaintained",
    Level::Note,
    include_str!("unmaintained.md"),
    Check::Project(check),
);

/// Packages whose own makers call them finished, with what to use instead.
const FINISHED: &[(Ecosystem, &str, &str)] = &[
    (Ecosystem::Npm, "moment", "date-fns or Day.js"),
    (Ecosystem::Npm, "node-sass", "sass"),
    (Ecosystem::Npm, "request", "the built-in `fetch`"),
    (Ecosystem::Npm, "tslint", "typescript-eslint"),
    (Ecosystem::PyPi, "pycrypto", "cryptography or pycryptodome"),
    (Ecosystem::PyPi, "pypdf2", "pypdf"),
];

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    for subject in subject::examined(project, context)
        .filter(|subject| subject.dependency.origin.is_registry())
    {
        let (dependency, known) = (subject.dependency, subject.known);
        let notice = known
            .advisories
            .iter()
            .find(|advisory| advisory.informational.as_deref() == Some("unmaintained"));
        let finished = FINISHED.iter().find(|&&(ecosystem, name, _)| {
            (ecosystem, name) == (project.ecosystem(), &dependency.name)
        });
        let found = match (
            notice,
            known.deprecated.as_deref(),
            finished.filter(|_| dependency.direct && !known.private),
        ) {
            (Some(notice), ..) => subject.report_advisory(
                report,
                notice,
                &format!("is unmaintained, says {}.", code(&notice.id)),
            ),
            (_, _, Some((.., instead))) => subject.report(
                report,
                &format!("is in maintenance mode. Use {instead} instead."),
            ),
            (_, Some(""), _) => subject.report(report, "is deprecated."),
            (_, Some(reason), _) => {
                subject.report(report, &format!("is deprecated: {}.", code(reason)))
            }
            _ => continue,
        };
        found.advise(
            "Plan its replacement, starting from what needs it",
            subject.commands().explain(),
        );
    }
}
