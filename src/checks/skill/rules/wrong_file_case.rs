use super::audience;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::{
    ClaudeCode, Codex, Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller,
};
use crate::hosts::common::skill::{ENTRY_FILE, Skill};
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, shell_word};

pub(super) const RULE: Rule = Rule::new(
    "skill/wrong-file-case",
    Level::Error,
    include_str!("wrong_file_case.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[Effect::loss(
    Lost::Unit,
    &[
        ClaudeCode,
        Codex,
        Copilot,
        GeminiCli,
        Opencode,
        Openclaw,
        SkillsInstaller,
    ],
    "skip[s] the skill on Linux, with no message",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let name = paths::name(&skill.path);
    if name == ENTRY_FILE {
        return;
    }
    let right = paths::join(skill.dir(), ENTRY_FILE);
    let help = format!(
        "Run {}.",
        code(&format!(
            "git mv {} {}",
            shell_word(&skill.path),
            shell_word(&right)
        ))
    );
    let what = format!("The file is named {}, not `SKILL.md`.", code(name));
    Violation::new(skill.frontmatter.top(&skill.entry), what, help)
        .fixed_by(
            (skill.entry.path == skill.path)
                .then(|| Fix::rename("Rename the file to `SKILL.md`", right)),
        )
        .with(EFFECTS)
        .report(
            report,
            &skill.entry,
            audience(skill, context),
            Level::Warning,
        );
}
