use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::Host;
use crate::hosts::claude_code::json_files::PLUGIN_FILE;
use crate::hosts::claude_code::plugins::{self, Misplacement};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/misplaced-skill",
    Level::Warning,
    include_str!("misplaced_skill.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(root) = &skill.placement.plugin_root else {
        return;
    };
    let Some(misplacement) = plugins::misplacement(context.files, root, skill.dir()) else {
        return;
    };
    // A link may lead to it from where a host does look.
    let is_linked = skill.placement.seen_dir != skill.dir();
    if is_linked || skill.is_exhibit() || !context.run.config.is_for(Host::ClaudeCode) {
        return;
    }
    let name = skill
        .frontmatter
        .get("name")
        .and_then(|it| it.as_str())
        .or(skill.dir_name());
    let home = paths::join(root, &format!("skills/{}", name.unwrap_or("NAME")));
    let move_it = format!(
        "Move the skill to {}, or list its folder under `skills` in {}.",
        code(&home),
        code(PLUGIN_FILE)
    );
    let (message, help) = match misplacement {
        Misplacement::InManifestFolder => (
            "This skill lies inside `.claude-plugin`, where `claude-code` looks for none, so the plugin does not offer it.",
            move_it,
        ),
        Misplacement::BesideSkills => (
            "This skill lies outside the plugin's `skills`, so `claude-code` does not load it.",
            move_it,
        ),
        Misplacement::AtTheTop => (
            "`claude-code` loads a `SKILL.md` at the top of a plugin only if the plugin has no other skills, so it does not load this one.",
            move_it,
        ),
        Misplacement::LeavesNoRoom => (
            "`claude-code` loads this `SKILL.md` directly in `skills`, but it will load no skill that is added beside it.",
            format!("Move it to a folder of its own, such as {}.", code(&home)),
        ),
        Misplacement::HidesOthers => (
            "With this `SKILL.md` directly in `skills`, `claude-code` takes that folder for one skill, and loads none of those in it.",
            format!("Move it to a folder of its own, such as {}.", code(&home)),
        ),
    };
    // The installer takes a skill from the top of a repository, and that may be all that it is for.
    let is_for_the_installer = misplacement == Misplacement::AtTheTop && root.is_empty();
    let finding = report
        .at(&skill.entry, skill.frontmatter.top(&skill.entry), message)
        .help(help);
    if misplacement == Misplacement::LeavesNoRoom {
        finding.level(Level::Note).harms_no_host();
    } else {
        let level = if is_for_the_installer {
            Level::Note
        } else {
            Level::Warning
        };
        finding
            .level(level)
            .data("hosts", [Host::ClaudeCode.name()]);
    }
}
