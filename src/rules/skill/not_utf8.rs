use super::{WITHOUT_FRONTMATTER, audience};
use crate::finding::Level;
use crate::formats::skill::Skill;
use crate::formats::{Encoding, Span};
use crate::host::Host::{ClaudeCode, Codex, Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller};
use crate::rules::frontmatter::{self, Effect, Fault};
use crate::rules::{Check, Context, Reporter, Rule};

pub(super) const RULE: Rule =
    Rule::new("skill/not-utf8", Level::Error, include_str!("not_utf8.md"), Check::Skill(check));

const STRAY_BYTE_EFFECTS: &[Effect] = &[
    Effect::loss(&[Codex], "drop[s] the skill"),
    Effect::doubt(
        &[ClaudeCode, Copilot, GeminiCli, Opencode, Openclaw, SkillsInstaller],
        "lose[s] such characters",
    ),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let (span, what, effects) = match skill.entry.encoding {
        Encoding::Utf8 => return,
        Encoding::Utf16Le | Encoding::Utf16Be => {
            let what = "The file is UTF-16, and read as UTF-8 it has no frontmatter.";
            (frontmatter::top(&skill.entry, &skill.frontmatter), what, WITHOUT_FRONTMATTER)
        }
        Encoding::Latin1 { first } => {
            let span = Span::new(first, skill.entry.text.ceil_char_boundary(first + 1));
            (span, "This character is not saved as UTF-8.", STRAY_BYTE_EFFECTS)
        }
    };
    let fault = Fault::new(span, what, "Save the file as UTF-8.");
    fault.report(report, &skill.entry, audience(skill, context), effects, Level::Warning);
}
