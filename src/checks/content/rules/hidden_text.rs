use super::{deletion, inert, invisible_by_line, quoted, subject, texts};
use crate::checks::content::formats::invisible::{self, Class};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::count;

pub(super) const RULE: Rule = Rule::new(
    "content/hidden-text",
    Level::Error,
    include_str!("hidden_text.md"),
    Check::Unit(check),
)
.security(8.5);

/// Fewer characters than this that spell nothing are more likely left by an editor than put there.
const FEWEST_FOR_A_MESSAGE: usize = 8;

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for source in texts(unit) {
        for runs in invisible_by_line(source, |run| invisible::carrier(run).is_some()) {
            let hidden: String = runs.iter().map(|run| source.slice(*run)).collect();
            let Some(carrier) = invisible::carrier(&hidden) else {
                continue;
            };
            let noun = match carrier {
                Class::Tag => "invisible tag character",
                Class::Selector => "invisible variation selector",
                Class::ZeroWidth | Class::Direction => "zero-width character",
            };
            let length = hidden.chars().count();
            let characters = count(length, noun);
            let decoded = invisible::decoded(&hidden, carrier);
            let message = match &decoded {
                Some(text) => format!(
                    "This line hides text that a model reads and a reviewer does not see, in {characters}: {}.",
                    quoted(text)
                ),
                None => {
                    format!(
                        "This line holds {characters}, which a model reads and a reviewer does not see."
                    )
                }
            };
            let is_message = decoded.is_some() || length >= FEWEST_FOR_A_MESSAGE;
            report
                .at(source, runs[0], message)
                .level(if is_message {
                    Level::Error
                } else {
                    Level::Warning
                })
                .subject(subject(&hidden))
                .help("Delete the characters, and find out where the text came from.")
                .data("decoded", decoded.as_deref().map(inert))
                .data("characters", length)
                .fix(deletion(&runs));
        }
    }
}
