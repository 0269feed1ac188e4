//! Paths that lead nowhere, whatever the change did.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::lookalike::{self, Lookalike};
use super::{Page, elsewhere, respell};
use crate::checks::Reporter;
use crate::checks::pages::examples;
use crate::checks::prose::{Intent, Passage, is_script};
use crate::hosts::claude_code::plugins;
use crate::hosts::common::references;
use crate::model::files::EntryKind;
use crate::model::finding::Level;
use crate::syntax::mentions::{Anchor, Form, Mention};
use crate::text::paths;
use crate::text::phrase::code;

/// Folders that only a skill has, so that a path into one is the skill's even if the folder is missing.
const OWN_FOLDERS: [&str; 2] = ["reference", "references"];
/// Folders that the reader's project may have as well.
const COMMON_FOLDERS: [&str; 3] = ["examples", "scripts", "templates"];

pub(super) fn report(
    page: &Page<'_>,
    report: &mut Reporter,
    mention: &Mention,
    repeats: &[Mention],
) {
    let files = page.context.files;
    if !may_be_meant(page, mention) || !page.origins.is_missing(files, mention) {
        return;
    }
    let passage = page.passage(mention);
    let intent = passage.intent_knowing(mention.anchor.is_some());
    let lookalike = lookalike::find(files, &page.origins, mention);
    let is_counted_on = match mention.form {
        Form::Link => is_a_real_link(page, mention, intent, lookalike.is_some()),
        Form::Fenced => is_a_real_command(page, mention, &passage, intent),
        _ => is_a_real_path(page, mention, &passage, intent),
    };
    let is_left_out_of_git = || {
        folder(mention).is_some_and(|folder| holds_what_ships(folder) && has_folder(page, folder))
            && elsewhere::is_of_an_ignored_type(page, mention)
    };
    let is_excused = || {
        elsewhere::is_ignored(page, mention) && !is_left_out_of_git()
            || lookalike.is_none() && elsewhere::is_made_by_a_run(page, mention)
            || elsewhere::is_a_siblings(page, &passage, mention)
            || elsewhere::is_cut_short(page, mention)
    };
    if !is_counted_on || is_excused() {
        return;
    }

    let named = code(&mention.path);
    // A page that the skill has through a link counts as lying at its top.
    let inside = paths::below(page.pages.dir, &page.source.path).unwrap_or_default();
    // A page that is copied from a project's manual keeps its links into the rest of that.
    let is_from_a_manual = !Arc::ptr_eq(page.source, page.pages.entry)
        && folder(mention)
            .is_some_and(|folder| !holds_what_ships(folder) && !has_folder(page, folder));
    let is_own = mention.anchor.is_some()
        || !is_from_a_manual && paths::normalise(paths::parent(inside), &mention.path).is_some();
    // An agent finds the page whose link only leaves out `.md`, or the way to a skill that the sentence names.
    let is_found_anyway = || match &lookalike {
        Some(found) => {
            matches!(found, Lookalike::Extension(_)) && paths::extension(&mention.path).is_none()
        }
        None => {
            !mention.path.starts_with("../") && elsewhere::names_its_owner(page, &passage, mention)
        }
    };
    let level = match page.level(intent, is_own) {
        Level::Error if lookalike.is_none() && may_be_the_readers(mention, &passage) => {
            Level::Warning
        }
        Level::Error if mention.form == Form::Link && is_found_anyway() => Level::Warning,
        level => level,
    };
    match lookalike {
        Some(Lookalike::Case(right)) => {
            let fault = match right.nfc().eq(mention.path.trim_start_matches("./").nfc()) {
                true => "has its accents in another Unicode form",
                false => "has the wrong case",
            };
            let message = format!(
                "{named} {fault}: the file is {}. On Linux no host finds it.",
                code(&right)
            );
            let finding = page.report(report, mention, level, message);
            respell::offer(page, finding, repeats, &right, true);
        }
        Some(Lookalike::Extension(right)) => {
            let message = format!(
                "{named} does not exist, so no host finds it, but {} does.",
                code(&right)
            );
            let finding = page.report(report, mention, level, message);
            respell::offer(page, finding, repeats, &right, false);
        }
        None => {
            let help = match folder(mention).filter(|folder| !has_folder(page, folder)) {
                Some(folder) if mention.form != Form::Link && mention.anchor.is_none() => format!(
                    "The skill has no {} folder. Add the file, or remove the mention of it.",
                    code(folder)
                ),
                _ if is_left_out_of_git() => "`.gitignore` covers every file of this type. If you have the file, add it with `git add --force`.".to_owned(),
                _ => "Add the file, or correct the path.".to_owned(),
            };
            let message = format!("{named} does not exist, so no host finds it.");
            page.report(report, mention, level, message).help(help);
        }
    }
}

/// The tests that need no prose, which is costly to read.
fn may_be_meant(page: &Page<'_>, mention: &Mention) -> bool {
    let is_skill = page.pages.skill().is_some();
    let may_be_the_skills = |folder: &str| {
        let is_usual = OWN_FOLDERS.contains(&folder) || COMMON_FOLDERS.contains(&folder);
        match is_skill {
            true => is_usual || folder == "assets" || has_folder(page, folder),
            // An agent's bare paths are those of the project that it works on.
            false => is_usual && page.pages.is_for_this_project() && has_folder(page, folder),
        }
    };
    if !is_skill && plugins::is_generated(&mention.path) {
        return false;
    }
    match (mention.anchor, mention.form) {
        (_, Form::Fenced) if !is_script(&mention.path) => false,
        (None, Form::Link) => !examples::is_sample_link(page.pages, page.source, mention),
        (None, Form::CodeSpan | Form::Word | Form::Fenced) => {
            super::trusts_paths(page.pages, page.source)
                && folder(mention).is_some_and(may_be_the_skills)
        }
        (Some(Anchor::Skill | Anchor::Plugin), _) => !page.pages.teaches_authoring(),
        (Some(_), _) => false,
    }
}

fn is_a_real_link(page: &Page<'_>, mention: &Mention, intent: Intent, has_lookalike: bool) -> bool {
    let is_in_package = || folder(mention).is_some_and(|folder| has_folder(page, folder));
    match intent {
        Intent::Record => false,
        _ if has_lookalike => true,
        Intent::Output => false,
        // An agent that is published may link to what its user's project has.
        _ if page.pages.skill().is_none() && !page.pages.is_for_this_project() => {
            page.pages.plugin.is_some()
                && intent != Intent::Example
                && leads_into_the_plugin(page, mention)
        }
        Intent::Example => is_in_package(),
        _ => !examples::is_in_a_project(&mention.path) || is_in_package(),
    }
}

/// Whether the link of a plugin's agent climbs and stays in the plugin, or starts at a folder that is for what ships.
fn leads_into_the_plugin(page: &Page<'_>, mention: &Mention) -> bool {
    if !mention.path.starts_with("../") {
        return folder(mention).is_some_and(holds_what_ships);
    }
    let target = paths::normalise(paths::parent(&page.source.path), &mention.path);
    target.is_some_and(|it| {
        paths::below(page.pages.dir, &it).is_some_and(|inside| !references::is_common_file(inside))
    })
}

/// Whether a code block runs a script that the skill should have.
fn is_a_real_command(
    page: &Page<'_>,
    mention: &Mention,
    passage: &Passage<'_>,
    intent: Intent,
) -> bool {
    // Samples of a hook start from the plugin too, in a folder that only the reader's plugin has.
    let top = match mention.anchor {
        Some(Anchor::Plugin) => page.pages.plugin,
        _ => Some(page.pages.dir),
    };
    let has_its_folder = || {
        let folder = top
            .zip(folder(mention))
            .map(|(top, folder)| paths::join(top, folder));
        folder.is_some_and(|folder| page.context.files.exists(&folder))
    };
    intent == Intent::Needed
        && super::trusts_paths(page.pages, page.source)
        && !examples::is_placeholder(&mention.path)
        && !passage.is_in_data()
        && (mention.anchor == Some(Anchor::Skill) || has_its_folder() && !passage.follows_a_cd())
}

/// Whether the project that the agent works on may have the file.
fn may_be_the_readers(mention: &Mention, passage: &Passage<'_>) -> bool {
    match (mention.anchor, mention.form) {
        (Some(_), _) => false,
        (None, Form::Link) => references::is_common_file(&mention.path),
        (None, _) => {
            folder(mention).is_some_and(|folder| !OWN_FOLDERS.contains(&folder))
                && passage.speaks_of_a_project()
        }
    }
}

/// Whether a path that is no link names a file that the skill should have.
fn is_a_real_path(
    page: &Page<'_>,
    mention: &Mention,
    passage: &Passage<'_>,
    intent: Intent,
) -> bool {
    if !matches!(intent, Intent::Needed | Intent::Consulted | Intent::Named)
        || passage.is_link_text()
        || passage.is_drawn()
        || passage.is_superseded()
        || passage.hints_at_an_example()
        || examples::is_placeholder(&mention.path)
    {
        return false;
    }
    let Some(folder) = folder(mention).filter(|_| mention.anchor.is_none()) else {
        return true;
    };
    let is_offered = passage.is_entry();
    if has_folder(page, folder) {
        mention.form == Form::CodeSpan || is_offered || OWN_FOLDERS.contains(&folder)
    } else if OWN_FOLDERS.contains(&folder) {
        is_offered || intent != Intent::Named
    } else if COMMON_FOLDERS.contains(&folder) {
        is_offered && passage.is_among_resources()
    } else {
        let is_in_a_list_of_files = passage.is_among_resources()
            || passage.is_under(&["assets", "files", "references", "templates"]);
        is_offered
            && folder == "assets"
            && (is_in_a_list_of_files || !passage.is_labelled() && !passage.speaks_of_a_project())
    }
}

/// The folder that the path of a file starts with.
fn folder(mention: &Mention) -> Option<&str> {
    let (first, _) = mention.path.trim_start_matches("./").split_once('/')?;
    (first != ".." && paths::extension(&mention.path).is_some()).then_some(first)
}

/// Whether a folder of this name is for what comes with a skill, as opposed to what a run leaves.
fn holds_what_ships(folder: &str) -> bool {
    [
        "asset",
        "example",
        "image",
        "reference",
        "script",
        "template",
    ]
    .iter()
    .any(|word| folder.contains(word))
}

fn has_folder(page: &Page<'_>, folder: &str) -> bool {
    let found = page
        .context
        .files
        .resolve(&paths::join(page.pages.dir, folder));
    found.is_ok_and(|found| found.kind == EntryKind::Directory)
}
