use std::collections::{BTreeMap, BTreeSet};

use crate::checks::install::commands::PLUGIN_ROOT;
use crate::checks::install::own_script;
use crate::checks::pages::{Pages, Search};
use crate::checks::prose::Intent;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::Host;
use crate::hosts::claude_code::plugins;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::grant::Trigger;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/repository-path",
    Level::Warning,
    include_str!("repository_path.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(pages) = Pages::of(unit).filter(is_installed_elsewhere) else {
        return;
    };
    let files = context.files;
    let claudes = pages.plugin.filter(|root| plugins::is_at(files, root));
    if claudes.is_none() && pages.skill().is_none_or(|it| it.scripts.is_empty()) {
        return;
    }
    // Some skills tell the agent to read such paths from where the host says that the skill lies.
    if pages.skill().is_some() && pages.entry.text.contains("base directory") {
        return;
    }
    let mut expansions: Vec<Span> = unit
        .commands()
        .filter(|it| it.trigger == Trigger::Expansion && it.is_in_plugin())
        .map(|it| it.span)
        .collect();
    expansions.sort();
    // Outside a plugin only a path through the skill's own folder counts, which spares most pages a search.
    let may_have_one =
        |page: &Search<'_>| claudes.is_some() || page.source.text.contains(pages.dir);
    for page in Search::all(&pages).filter(may_have_one) {
        // One finding for each script, whose fix mends each place.
        let mut found = BTreeMap::<_, Vec<_>>::new();
        let mut of_the_user = BTreeSet::new();
        for mention in page.scripts().iter().filter(|it| it.anchor.is_none()) {
            let Some(target) = target(
                files,
                &pages,
                claudes,
                page.source.path.as_str(),
                &mention.path,
            ) else {
                continue;
            };
            let at = mention.span.start;
            let next = expansions.get(expansions.partition_point(|it| it.end <= at));
            let is_expanded =
                page.source.path == pages.entry.path && next.is_some_and(|it| it.contains(at));
            let passage = page.passage(mention);
            let intent = passage.intent_knowing(true);
            // The user's project may have a script of this name too, unless the path goes through the unit's folder.
            let may_be_the_users = is_ambiguous(&pages, &mention.path);
            if may_be_the_users && (intent == Intent::Output || passage.is_the_projects()) {
                of_the_user.insert(target);
                continue;
            }
            let is_run = passage.is_run() || intent == Intent::Needed && !may_be_the_users;
            if is_expanded
                || !is_run
                || passage.follows_a_cd()
                || passage.is_in_data()
                || passage.speaks_of_a_checkout()
                || passage.warns_against_it()
            {
                continue;
            }
            found.entry(target).or_default().push(mention.span);
        }
        found.retain(|target, _| !of_the_user.contains(target));
        if !found.is_empty() && pages.instructs(page.source) {
            for (target, spans) in found {
                tell(&pages, &page, &target, &spans, report);
            }
        }
    }
}

fn is_ambiguous(pages: &Pages<'_>, written: &str) -> bool {
    let goes_through =
        |root: &str| !root.is_empty() && paths::within(root, written.trim_start_matches("./"));
    !written.contains("skills/")
        && !pages.plugin.is_some_and(goes_through)
        && !goes_through(pages.dir)
}

fn is_installed_elsewhere(pages: &Pages<'_>) -> bool {
    let is_offered = pages.skill().is_none_or(|skill| {
        let is_also_a_projects = skill
            .placement
            .roots
            .iter()
            .any(|(hosts, root)| !root.is_plugin && hosts.contains(Host::ClaudeCode));
        !skill.placement.readers.all.is_empty() && !is_also_a_projects && !skill.dir().is_empty()
    });
    is_offered && !pages.is_for_this_project()
}

/// The script that `written` stands for in the checkout, if an installed copy has it too and not by that path.
fn target(
    files: &dyn Files,
    pages: &Pages<'_>,
    plugin: Option<&str>,
    page: &str,
    written: &str,
) -> Option<String> {
    let is_file = |path: &String| files.file_at(path).is_ok();
    let from = |dir: &str| paths::normalise(dir, written).filter(is_file);
    if written.starts_with("../")
        || pages.skill().is_some()
            && from(pages.dir)
                .or_else(|| from(paths::parent(page)))
                .is_some()
    {
        return None;
    }
    // A skill that was a project's before it went into the plugin still names its old place.
    let from_a_project = || {
        let rest = written
            .trim_start_matches("./")
            .strip_prefix(".claude/")
            .filter(|it| it.starts_with("skills/"))?;
        paths::normalise(plugin?, rest).filter(is_file)
    };
    let target = from_a_project()
        .or_else(|| from(""))
        .or_else(|| from(plugin?))?;
    let is_own = pages.skill().is_some() && paths::within(pages.dir, &target);
    let is_the_plugins = plugin
        .and_then(|root| paths::below(root, &target))
        .is_some_and(|inside| {
            // A plugin at the top shares its directory with the repository's own tools and tests.
            plugin != Some("")
                || inside.starts_with("skills/")
                || inside.starts_with("scripts/") && !pages.teaches_authoring()
        });
    let is_left_behind = plugin.is_some_and(|root| !paths::within(root, &target));
    (is_own || is_the_plugins || is_left_behind).then_some(target)
}

fn tell(pages: &Pages<'_>, page: &Search<'_>, target: &str, spans: &[Span], report: &mut Reporter) {
    let written = page.source.slice(spans[0]);
    // It may as well be a script that the plugin expects of its user's project.
    if pages
        .plugin
        .is_some_and(|root| !paths::within(root, target))
        && !paths::within(pages.dir, target)
    {
        let message = format!(
            "{} is a script of this repository outside the plugin, so an install does not bring it.",
            code(written)
        );
        report
            .at(page.source, spans[0], message)
            .level(Level::Note)
            .subject(written)
            .help("Move it into the plugin, unless the user's project is meant to have it.")
            .data("reference", written)
            .data("target", target);
        return;
    }
    let message = format!(
        "{} is found only from this checkout. Once the {} is installed, the agent runs the command in the user's project, and it fails.",
        code(written),
        if pages.plugin.is_some() {
            "plugin"
        } else {
            "skill"
        }
    );
    let in_skill = pages.skill().and_then(|_| paths::below(pages.dir, target));
    let in_plugin = paths::below(pages.plugin.unwrap_or_default(), target).unwrap_or(target);
    let right = in_skill.map_or_else(|| format!("${{{PLUGIN_ROOT}}}/{in_plugin}"), str::to_owned);
    let fix = own_script::fix_to(&right).only_if(!own_script::is_in_frontmatter(pages, written));
    let (help, fix) = match in_skill {
        Some(path) => (
            format!(
                "Write {}, relative to the skill's own folder.",
                code(&right)
            ),
            spans
                .iter()
                .fold(fix, |fix, &span| fix.and(span, &right))
                .only_if(path.contains('/')),
        ),
        // The host replaces its variable in the entry file alone.
        None => (
            format!("Write {}.", code(&right)),
            own_script::quoted_at(fix, page.source, spans, &right)
                .only_if(page.source.path == pages.entry.path && !is_ambiguous(pages, written)),
        ),
    };
    report
        .at(page.source, spans[0], message)
        .subject(written)
        .help(help)
        .data("reference", written)
        .data("target", target)
        .fix(fix);
}
