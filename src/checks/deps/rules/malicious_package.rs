use super::subject::{self, Advise};
use crate::checks::deps::formats::Project;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/malicious-package",
    Level::Error,
    include_str!("malicious_package.md"),
    Check::Project(check),
)
.protected()
.security(9.8);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    for subject in subject::examined(project, context) {
        for advisory in subject
            .known
            .advisories
            .iter()
            .filter(|advisory| advisory.malicious)
        {
            let predicate = format!(
                "is known malware ({}). Any machine that installed it is compromised.",
                code(&advisory.id)
            );
            subject
                .report_advisory(report, advisory, &predicate)
                // Another release of malware is another attack, however old the first is.
                .subject(format!("{} {}", subject.dependency.label(), advisory.id))
                .advise(
                    "Rotate the secrets that it could reach, and remove it",
                    subject::remedy(&subject.commands(), advisory),
                );
        }
    }
}
