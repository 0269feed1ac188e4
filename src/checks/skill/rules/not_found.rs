use crate::checks::frontmatter::{Audience, Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::claude_code::plugins;
use crate::hosts::common::placement::Placement;
use crate::hosts::common::skill::Skill;
use crate::hosts::loadout::{Miss, Missed};
use crate::hosts::{Host, Readers};
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, lists};

pub(super) const RULE: Rule = Rule::new(
    "skill/not-found",
    Level::Warning,
    include_str!("not_found.md"),
    Check::Skill(check),
);

/// Folders in which people keep the skills that they do not want loaded.
const SHELVES: &str = "archive archived backup deprecated disabled draft drafts in-progress old template templates wip";

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Placement {
        readers, missed, ..
    } = &skill.placement;
    let chosen = context.run.config.hosts.as_deref().unwrap_or_default();
    let minds = |miss: &&Missed| {
        if chosen.is_empty() {
            miss.is_home
        } else {
            chosen.contains(&miss.host)
        }
    };
    let Some(why) = missed.iter().filter(minds).map(|miss| miss.why).min() else {
        return;
    };
    let hosts: Vec<_> = missed.iter().filter(minds).map(|miss| miss.host).collect();
    let dir = code(skill.dir());
    let (what, help) = match why {
        Miss::Depth(_) => (
            format!("{dir} is nested too deep in its skills directory."),
            "Move it up, so that it is directly in that directory. A plugin may also list it in `skills`.",
        ),
        Miss::DotDirectory => (
            format!("A directory in the path {dir} starts with a dot."),
            "Rename the directory.",
        ),
        Miss::ReservedDirectory => (
            format!("A directory in the path {dir} has a reserved name."),
            "Rename the directory.",
        ),
        Miss::LinkedDirectory => (
            format!("The skills directory has only a symbolic link to {dir}."),
            "Move the skill into the skills directory, and put the link in its old place.",
        ),
        Miss::LinkedFile => (
            "`SKILL.md` is a link to a file.".to_owned(),
            "Link the skill's whole directory instead.",
        ),
    };
    let fault = Violation::new(skill.frontmatter.top(&skill.entry), what, help)
        .with([Effect::loss(Lost::Unit, &hosts, "never find[s] the skill")]);
    let audience = Audience::new(context.run.config, Readers::new(&hosts, &[]));
    let finding = fault.report(report, &skill.entry, audience, Level::Note);
    // Unless the configuration names the hosts, a layout that suits one of them may be all that the author needs.
    // A plugin for Claude Code names its host, unless it also says which skills it offers.
    let is_in_its_plugin = hosts.contains(&Host::ClaudeCode)
        && skill
            .placement
            .plugin_root
            .as_ref()
            .is_some_and(|root| plugins::takes_all_skills(context.files, root));
    let suits_another = why != Miss::LinkedFile && !readers.home.is_empty() && !is_in_its_plugin;
    let most = if is_put_aside(skill, why) || (chosen.is_empty() && suits_another) {
        Level::Note
    } else if chosen.is_empty() {
        Level::Warning
    } else {
        Level::Error
    };
    finding.level(finding.level.min(most));
}

fn is_put_aside(skill: &Skill, why: Miss) -> bool {
    let way = paths::below(&skill.placement.scope, skill.dir()).unwrap_or_default();
    let is_shelf = |name: &str| name.starts_with(['.', '_']) || lists(SHELVES, name);
    why == Miss::DotDirectory || skill.is_exhibit() || paths::parent(way).split('/').any(is_shelf)
}
