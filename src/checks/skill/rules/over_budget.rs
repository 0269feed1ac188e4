use rustc_hash::FxHashMap;

use crate::checks::{Before, Check, Context, Reporter, Rule};
use crate::hosts::Host;
use crate::hosts::common::skill::Skill;
use crate::hosts::loadout::{self, Budget, SkillList};
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::Unit;
use crate::text::phrase::{code, count};

pub(super) const RULE: Rule = Rule::new(
    "skill/over-budget",
    Level::Note,
    include_str!("over_budget.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    // The base's side of a change has nothing to say: only the crossing is news.
    let is_the_base = context.run.change.is_some() && context.before.is_none();
    let Some(skill) = unit.skill().filter(|_| !is_the_base) else {
        return;
    };
    for host in skill
        .placement
        .readers
        .home
        .iter()
        .filter(|&host| context.run.config.is_for(host))
    {
        let roots = skill
            .placement
            .roots
            .iter()
            .filter(|(hosts, _)| hosts.contains(host));
        for (_, root) in roots {
            let Some(budget) = Budget::of(context.files, host, root) else {
                continue;
            };
            if context
                .before
                .is_some_and(|before| !has_grown(skill, before, host))
            {
                continue;
            }
            let list = loadout::skill_list(context.files, host, root, budget);
            if list.is_over && culprit(&list, host, root, context) == Some(&skill.path) {
                tell(skill, host, &list, report);
            }
        }
    }
}

/// This spares an edit to a skill's text the reading of any other skill.
fn has_grown(skill: &Skill, before: Before<'_>, host: Host) -> bool {
    let size = |skill: &Skill| {
        let description = skill.verdict(host)?.description.as_ref()?;
        Some((
            description.len(),
            skill.frontmatter.get("disable-model-invocation").is_none(),
        ))
    };
    before.unit.and_then(Unit::skill).is_none_or(|old| {
        let grows = |(was, is): ((usize, bool), (usize, bool))| is.0 > was.0 || (is.1 && !was.1);
        // A project that moves as a whole has the list that it had.
        let is_newly_listed = old.path != skill.path || !old.placement.readers.home.contains(host);
        (is_newly_listed && !(before.is_in_new_root && old.path != skill.path))
            || size(old).zip(size(skill)).is_none_or(grows)
    })
}

/// The one skill at which it is told: in a change the first that grew, and else the first that does not fit.
fn culprit<'a>(
    list: &'a SkillList,
    host: Host,
    root: &Root,
    context: &Context<'_>,
) -> Option<&'a String> {
    let Some(before) = context.before else {
        return list.skills.last().map(|(path, _)| path);
    };
    let (change, budget) = (before.change, list.budget);
    let old = loadout::skill_list(change.base(), host, root, budget);
    if old.is_over {
        return None;
    }
    let shares: FxHashMap<_, _> = old
        .skills
        .iter()
        .map(|(path, share)| (path, *share))
        .collect();
    let mut all = list.skills.iter().map(|(path, _)| path).chain(&list.rest);
    all.find(|path| {
        let was = shares.get(path).copied();
        (was.is_none() || change.file(path).is_some())
            && budget.share(change.head(), host, root, path) > was.unwrap_or(0)
    })
}

fn tell(skill: &Skill, host: Host, list: &SkillList, report: &mut Reporter) {
    let span = skill
        .meant("description")
        .map_or(skill.frontmatter.top(&skill.entry), |field| field.key_span);
    let message = format!(
        "The list of these {} is longer than the {} characters that {} allows for it, so {}.",
        count(list.skills.len() + list.rest.len(), "skill"),
        list.budget.size,
        code(host.name()),
        list.budget.past_it
    );
    report
        .at(&skill.entry, span, message)
        .subject(host.name())
        .help("Shorten the longest descriptions, or split the skills up. Each user's own skills count towards the same limit.")
        .data("hosts", vec![host.name()])
        .data("budget", list.budget.size);
}
