use super::{WITHOUT_FRONTMATTER, audience};
use crate::checks::frontmatter::{self, Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{
    ClaudeCode, Codex, Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller,
};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::{Encoding, Span};

pub(super) const RULE: Rule = Rule::new(
    "skill/not-utf8",
    Level::Error,
    include_str!("not_utf8.md"),
    Check::Skill(check),
);

const STRAY_BYTE_EFFECTS: &[Effect] = &[
    Effect::loss(Lost::Unit, &[Codex], "drop[s] the skill"),
    Effect::doubt(
        &[
            ClaudeCode,
            Copilot,
            GeminiCli,
            Opencode,
            Openclaw,
            SkillsInstaller,
        ],
        "lose[s] such characters",
    )
    .certainly(Lost::Part),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let (fault, effects) = if let Encoding::Latin1 { first } = skill.entry.encoding {
        let span = Span::new(first, skill.entry.text.ceil_char_boundary(first + 1));
        (
            Violation::new(
                span,
                "This character is not saved as UTF-8.",
                "Save the file as UTF-8.",
            ),
            STRAY_BYTE_EFFECTS,
        )
    } else if let Some(fault) = frontmatter::utf16(&skill.entry, &skill.frontmatter) {
        (fault, WITHOUT_FRONTMATTER)
    } else {
        return;
    };
    fault.report(
        report,
        &skill.entry,
        audience(skill, context),
        effects,
        Level::Warning,
    );
}
