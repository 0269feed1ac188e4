use super::{subject, texts};
use crate::checks::content::formats::secret::GOOGLE_API_KEY;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "content/secret",
    Level::Error,
    include_str!("secret.md"),
    Check::Unit(check),
)
.security(9.0);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for source in texts(unit) {
        for secret in &source.signs().secrets {
            let message = format!(
                "This is {}. Whoever installs or reads this file can use it.",
                secret.kind
            );
            report
                .at(source, secret.span, message)
                .level(if secret.kind == GOOGLE_API_KEY { Level::Warning } else { Level::Error })
                .subject(subject(source.slice(secret.value)))
                .help("Revoke it, since git's history keeps it. Read the new one from an environment variable.")
                .data("kind", secret.kind.split_once(' ').map(|(_, kind)| kind));
        }
    }
}
