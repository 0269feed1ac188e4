use rustc_hash::FxHashSet;

use crate::checks::install::commands::{self, PLUGIN_ROOT};
use crate::checks::install::hook_scripts;
use crate::checks::pages::{Pages, Search};
use crate::checks::prose::Intent;
use crate::checks::{Check, Context, Reporter, Rule, brain_first};
use crate::hosts::Host;
use crate::hosts::claude_code::plugins;
use crate::model::files::{EntryKind, Files};
use crate::model::finding::Level;
use crate::model::grant::Trigger;
use crate::model::unit::Unit;
use crate::syntax::mentions::{Form, Mention};
use crate::syntax::shell::{self, Surroundings};
use crate::text::paths;
use crate::text::phrase::{code, lists};

pub(super) const RULE: Rule = Rule::new(
    "install/outside-path",
    Level::Warning,
    include_str!("outside_path.md"),
    Check::Unit(check),
);

/// A link to one of these is for a person who browses the repository.
const NOTICES: &str = "changelog contributing licence license notice readme";

const COPY_IT: &str = "Move the file into the plugin, or put a symbolic link to it there, which `claude-code` turns into a copy.";

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    if let Some(pages) = Pages::of(unit).filter(|it| !it.is_exhibit() && !it.is_for_this_project())
    {
        in_text(&pages, context, report);
    }
    let commands = commands::of_plugin(unit, context);
    if let Some((_, root)) = commands.first() {
        in_scripts(unit, root, report);
    }
    for (command, _) in commands {
        if command.trigger == Trigger::Expansion || !command.line.contains("..") {
            continue;
        }
        // The plugin is set deep enough in a tree of its own that no path leaves the tree.
        let root = "1/2/3/4/5/6/7/plugin";
        let surroundings = Surroundings {
            variables: &[(PLUGIN_ROOT, root)],
            ..Surroundings::default()
        };
        let files = shell::named_files(&command.line, &surroundings);
        if let Some(file) = files
            .iter()
            .find(|it| !it.is_optional && !paths::within(root, &it.path))
        {
            let message = format!(
                "{} lies outside the plugin, and an install copies only the plugin's directory, so {} does not find it.",
                code(&file.written),
                command.trigger.runner()
            );
            report
                .at(&command.source, command.span, message)
                .subject(&file.written)
                .help(COPY_IT)
                .data("reference", file.written.as_str())
                .data("hosts", [Host::ClaudeCode.name()]);
        }
    }
}

fn in_scripts(unit: &Unit, root: &str, report: &mut Reporter) {
    for exit in hook_scripts::exits(unit, root) {
        let message = format!(
            "{} lies outside the plugin, and an install copies only the plugin's directory, so this script does not find it.",
            code(&exit.target)
        );
        report
            .at(exit.script, exit.span, message)
            .subject(paths::relative(root, &exit.target))
            .help(COPY_IT)
            .data("target", exit.target.as_str())
            .data("hosts", [Host::ClaudeCode.name()]);
    }
}

fn in_text(pages: &Pages<'_>, context: &Context<'_>, report: &mut Reporter) {
    let files = context.files;
    let plugin = pages
        .plugin
        .filter(|root| paths::within(root, &pages.entry.path));
    let is_offered = pages
        .skill()
        .is_some_and(|it| !it.placement.readers.all.is_empty() && !it.placement.is_sub_document);
    let Some(package) = plugin
        .or(is_offered.then_some(pages.dir))
        .filter(|dir| !dir.is_empty())
    else {
        return;
    };
    let mut told = FxHashSet::default();
    for page in Search::all(pages) {
        for mention in page.paths_with("../") {
            let Some(target) = outside(files, pages, &page, &mention, package) else {
                continue;
            };
            // The skills of one brain are installed together, with the page that they all have to link to.
            let is_shared = plugin.is_none() && target.ends_with(brain_first::CONVENTION_FILE);
            if is_shared || told.contains(&target) || !pages.instructs(page.source) {
                continue;
            }
            let is_meant = match page.passage(&mention).intent() {
                Intent::Needed | Intent::Consulted => true,
                Intent::Named => mention.form == Form::Link || mention.anchor.is_some(),
                Intent::Example | Intent::Output | Intent::Record => false,
            };
            if !is_meant {
                continue;
            }
            let named = code(&mention.path);
            let is_claudes = plugin.is_some_and(|root| plugins::is_at(files, root))
                && context.run.config.is_for(Host::ClaudeCode);
            let (message, help) = match plugin {
                Some(_) if is_claudes => (
                    format!(
                        "{named} lies outside the plugin, and an install copies only the plugin's directory, so the agent does not find it."
                    ),
                    COPY_IT,
                ),
                Some(_) => (
                    format!(
                        "{named} lies outside the plugin, so it is missing wherever the plugin is installed alone."
                    ),
                    "Move the file into the plugin.",
                ),
                None => (
                    format!(
                        "{named} lies outside the skill, so it is missing wherever `skills-installer` copies this skill alone."
                    ),
                    "Move the file into the skill, if the skill needs it.",
                ),
            };
            report
                .at(page.source, mention.span, message)
                .level(if is_claudes {
                    Level::Warning
                } else {
                    Level::Note
                })
                .subject(&mention.path)
                .help(help)
                .data("reference", mention.path.as_str())
                .data("target", target.as_str());
            told.insert(target);
        }
    }
}

/// What `mention` leads to, if that is there and lies outside `package`. What is not there is a broken reference.
fn outside(
    files: &dyn Files,
    pages: &Pages<'_>,
    page: &Search<'_>,
    mention: &Mention,
    package: &str,
) -> Option<String> {
    let origins = pages.origins(page.source);
    let inner = origins
        .for_mention(mention)
        .into_iter()
        .flatten()
        .filter(|dir| paths::within(package, dir));
    let mut targets = inner.filter_map(|dir| {
        let target = paths::normalise(dir, &mention.path)?;
        Some((files.resolve(&target).ok()?.kind, target))
    });
    let (kind, target) = targets.next()?;
    let is_a_notice = lists(
        NOTICES,
        &paths::stem_and_extension(&target).0.to_lowercase(),
    );
    let is_vague =
        kind != EntryKind::File && (mention.form != Form::Link || paths::within(&target, package));
    let is_inside =
        paths::within(package, &target) || targets.any(|(_, it)| paths::within(package, &it));
    (!is_a_notice && !is_vague && !is_inside).then_some(target)
}
