use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::checks::install::commands::{self, PLUGIN_ROOT};
use crate::checks::install::own_script;
use crate::checks::pages::{Pages, Search};
use crate::checks::prose::{Usage, is_script};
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
    "install/personal-copy",
    Level::Warning,
    include_str!("personal_copy.md"),
    Check::Unit(check),
);

const HOMES: [&str; 5] = ["~", "$HOME", "${HOME}", "\"$HOME\"", "\"${HOME}\""];
const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";
const FOLDER: &str = "/.claude/";

/// A path is read up to this many bytes.
const LONGEST: usize = 512;

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let prepared = OnceCell::new();
    for (command, root) in commands::of_plugin(unit, context) {
        let line = &command.line;
        // With both paths, one is there for when the other is missing.
        if command.trigger == Trigger::Expansion || line.contains(PLUGIN_ROOT) {
            continue;
        }
        let mut places = line.match_indices(FOLDER);
        let Some(copy) = places.find_map(|(at, _)| PersonalCopy::at(context.files, root, line, at))
        else {
            continue;
        };
        let written = &line[copy.span.range()];
        let prepared = prepared.get_or_init(|| prepared_copies(unit, context.files, root));
        // A second mention is a test of whether it is there.
        if line.matches(written).count() > 1 || prepared.contains(copy.inside) {
            continue;
        }
        let right = format!("${{{PLUGIN_ROOT}}}/{}", copy.inside);
        let fix = own_script::fix_to(&right).only_if(false);
        report
            .at(&command.source, command.span, message(written))
            .subject(copy.inside)
            .help(format!("Write {}.", code(&right)))
            .data("reference", written)
            .data("target", paths::join(root, copy.inside))
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(commands::with_word(fix, command, written, &right));
    }
    if let Some(pages) = Pages::of(unit).filter(|it| !it.is_exhibit())
        && let Some(root) = pages.plugin
        && pages.entry.text.contains(FOLDER)
        && context.run.config.is_for(Host::ClaudeCode)
        && plugins::is_at(context.files, root)
    {
        in_text(&pages, root, context.files, report);
    }
}

/// The copies that a command names beside the plugin's own directory, as one that makes them does.
fn prepared_copies<'a>(unit: &'a Unit, files: &dyn Files, root: &str) -> BTreeSet<&'a str> {
    let lines = unit.commands().map(|it| it.line.as_str());
    let mut found = BTreeSet::new();
    for line in lines.filter(|it| it.contains(PLUGIN_ROOT)) {
        let places = line.match_indices(FOLDER);
        let copies = places.filter_map(|(at, _)| PersonalCopy::at(files, root, line, at));
        found.extend(copies.map(|it| it.inside));
    }
    found
}

fn in_text(pages: &Pages<'_>, root: &str, files: &dyn Files, report: &mut Reporter) {
    let page = Search::new(pages.entry, pages.body(pages.entry));
    let text = &page.source.text;
    // Such a page knows of both ways to install.
    if text.contains(PLUGIN_ROOT) || text.contains(SKILL_DIR) {
        return;
    }
    let (mut found, mut excused) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    let copies = page
        .offsets(FOLDER)
        .filter_map(|at| PersonalCopy::at(files, root, text, at));
    // A plugin's set-up often puts other scripts there, such as that of a status line.
    for copy in copies.filter(|it| it.inside.starts_with("skills/")) {
        let word = page.word(copy.span);
        let passage = page.passage(&word);
        if passage.usage() == Some(Usage::Written) || passage.speaks_of_a_copy_by_hand() {
            excused.insert(copy.inside);
        } else if passage.is_run() && !passage.is_in_data() && !passage.warns_against_it() {
            found.entry(copy.inside).or_default().push(copy.span);
        }
    }
    if found.is_empty() || !pages.instructs(page.source) {
        return;
    }
    let in_place = run_in_place(pages, &page);
    found.retain(|it, _| !excused.contains(it) && !in_place.contains(&paths::join(root, it)));
    for (&inside, spans) in &found {
        let (written, target) = (page.source.slice(spans[0]), paths::join(root, inside));
        let right = match pages.skill().and_then(|_| paths::below(pages.dir, &target)) {
            Some(own) => format!("${{{SKILL_DIR}}}/{own}"),
            None => format!("${{{PLUGIN_ROOT}}}/{inside}"),
        };
        // The command may be one for a terminal or a crontab, where no host fills the variable in.
        let fix = own_script::fix_to(&right).only_if(false);
        report
            .at(page.source, spans[0], message(written))
            .subject(inside)
            .help(format!("Write {}.", code(&right)))
            .data("reference", written)
            .data("target", target)
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(own_script::quoted_at(fix, page.source, spans, &right));
    }
}

/// The skill's scripts that the page also runs from the skill's folder, as paths in the repository.
fn run_in_place(pages: &Pages<'_>, page: &Search<'_>) -> BTreeSet<String> {
    let mentions = page.scripts();
    let run = mentions.iter().filter(|it| page.passage(it).is_run());
    run.filter_map(|it| paths::normalise(pages.dir, &it.path))
        .collect()
}

fn message(written: &str) -> String {
    format!(
        "{} is there only for those who copy it by hand. `claude-code` installs a plugin in a folder of its own, so the command fails for the plugin's users.",
        code(written)
    )
}

/// A path in the user's `.claude` folder that ends as one of the plugin's scripts does.
struct PersonalCopy<'a> {
    span: Span,
    /// From the plugin's directory.
    inside: &'a str,
}

impl<'a> PersonalCopy<'a> {
    /// `FOLDER` stands at the offset `at` of `text`.
    fn at(files: &dyn Files, root: &str, text: &'a str, at: usize) -> Option<Self> {
        let home = HOMES.iter().find(|it| text[..at].ends_with(**it))?;
        let start = at + FOLDER.len();
        let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
        let path = rest.split(|c| !commands::is_plain_character(c)).next()?;
        let inside = path.trim_end_matches('.');
        let is_own = is_script(inside)
            && !inside.contains("..")
            && files.file_at(&paths::join(root, inside)).is_ok();
        is_own.then(|| Self {
            span: Span::new(at - home.len(), start + inside.len()),
            inside,
        })
    }
}
