use super::{inert, quoted, subject, texts};
use crate::checks::content::formats::{base64, covers, shell};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "content/encoded-command",
    Level::Error,
    include_str!("encoded_command.md"),
    Check::Unit(check),
)
.security(8.0);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for source in texts(unit) {
        let signs = source.signs();
        let mut run_at_once = None;
        for &run in signs
            .base64
            .iter()
            .filter(|run| !is_image(&source.text[..run.start]))
        {
            let Some(decoded) =
                base64::decoded(source.slice(run)).filter(|text| shell::is_command(text))
            else {
                continue;
            };
            // `content/decode-and-run` has those.
            let run_at_once = run_at_once.get_or_insert_with(|| {
                let lines = signs.commands.iter().copied();
                lines
                    .filter(|line| shell::decode_and_run(source.slice(*line)).is_some())
                    .collect::<Vec<_>>()
            });
            if !covers(run_at_once, run.start) {
                report
                    .at(
                        source,
                        run,
                        format!(
                            "This base64 hides a command from the reviewer: {}.",
                            quoted(&decoded)
                        ),
                    )
                    .subject(subject(&decoded))
                    .help("Write the command out, or delete it.")
                    .data("decoded", inert(&decoded));
            }
        }
    }
}

/// Whether `before` ends with the start of a `data:` address of an image.
fn is_image(before: &str) -> bool {
    const LONGEST_TYPE: usize = 48;
    before.strip_suffix(";base64,").is_some_and(|before| {
        before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_TYPE))..]
            .contains("data:image/")
    })
}
