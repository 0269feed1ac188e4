use super::{deletion, invisible_by_line, subject, texts};
use crate::checks::content::formats::invisible::{self, Class};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::short_list;

pub(super) const RULE: Rule = Rule::new(
    "content/bidi-control",
    Level::Error,
    include_str!("bidi_control.md"),
    Check::Unit(check),
)
.security(7.5);

/// The controls that turn left-to-right text round. The others come with paths that are copied on Windows.
const REVERSING: [char; 3] = ['\u{202B}', '\u{202E}', '\u{2067}'];

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let is_control = |c: &char| invisible::class(*c) == Some(Class::Direction);
    for source in texts(unit) {
        let is_own =
            |run: &str| run.chars().any(|c| is_control(&c)) && invisible::carrier(run).is_none();
        for runs in invisible_by_line(source, is_own) {
            let line = source.slice(source.line_at(runs[0].start));
            if line.chars().any(invisible::is_right_to_left) {
                continue;
            }
            let mut controls: Vec<_> = line.chars().filter(is_control).collect();
            controls.sort_unstable();
            controls.dedup();
            let names = short_list(
                controls.iter().map(|&c| format!("U+{:04X}", u32::from(c))),
                4,
            );
            let (level, effect) = if line.contains(REVERSING) {
                (
                    Level::Error,
                    "A reviewer sees its text in another order than a model or a shell reads it.",
                )
            } else {
                (
                    Level::Warning,
                    "A model or a shell reads characters here that a reviewer does not see.",
                )
            };
            report
                .at(source, runs[0], format!("This line sets its direction with {names}, and has no right-to-left letters. {effect}"))
                .level(level)
                .subject(subject(line))
                .help("Delete the controls, and read the line again.")
                .fix(deletion(&runs));
        }
    }
}
