//! The flags that a page passes to a script which comes with it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Claimed, Search};
use crate::checks::stale::formats::arguments::Parser;
use crate::checks::stale::formats::{commands, definitions};
use crate::checks::stale::loss::{Kind, Loss, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees};
use crate::hosts::common::package;
use crate::model::files::Files;
use crate::syntax::mentions::{self, Anchor, Form};
use crate::syntax::shell::{Invocation, Purpose, Word};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// Words that turn a flag round, so that one with another of them is no new name for it.
const NEGATIONS: [&str; 6] = [
    "-no-", "-disable", "-skip", "-exclude", "-without", "-ignore",
];

/// How many of the places that read a flag's value are compared.
const MOST_USES: usize = 100;

pub(crate) struct Passed {
    /// The path of the script.
    pub(crate) script: String,
    pub(crate) flag: String,
    pub(crate) span: Span,
}

/// A quick test that spares most pages a parse.
pub(crate) fn may_pass_one(text: &str) -> bool {
    (text.contains(".py") || text.contains(" -m ")) && (text.contains(" -") || text.contains("[-"))
}

pub(crate) fn passed(page: &Page<'_>, files: &dyn Files) -> Vec<Passed> {
    let mut found = Vec::new();
    for command in commands::shown(page, may_pass_one) {
        let operands = Invocation::of(&command.words).operands;
        let run = operands.iter().find_map(|operand| match operand.purpose {
            Purpose::Module => Some((
                operand.word.text.replace('.', "/") + ".py",
                operand.word.span,
            )),
            Purpose::Program | Purpose::Script if operand.word.text.ends_with(".py") => {
                Some((operand.word.text.clone(), operand.word.span))
            }
            _ => None,
        });
        let Some((script, at)) =
            run.and_then(|(written, at)| Some((bundled(page, files, &written)?, at)))
        else {
            continue;
        };
        let arguments = command
            .words
            .iter()
            .filter(|word| word.span.start >= at.end);
        for (flag, span) in arguments
            .take_while(|word| word.text != "--")
            .filter_map(|word| flag(page, word))
        {
            let (script, flag) = (script.clone(), flag.to_owned());
            found.push(Passed { script, flag, span });
        }
    }
    found
}

fn flag<'a>(page: &'a Page<'_>, word: &Word) -> Option<(&'a str, Span)> {
    let name = page.source.slice(word.span).split('=').next()?;
    let letters = name.strip_prefix("--").or(name.strip_prefix('-'))?;
    let is_plain = letters.starts_with(char::is_alphabetic)
        && !letters.ends_with('-')
        && letters
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c));
    is_plain.then(|| (name, Span::of(name, &page.source.text)))
}

/// The script that a command calls `written`, if it is a skill's or comes with the page's plugin.
fn bundled(page: &Page<'_>, files: &dyn Files, written: &str) -> Option<String> {
    let owner = page.owner;
    let word = Source::new("", written);
    let mention = mentions::mention(&word, word.content(), Form::Fenced);
    let starts = mention.iter().flat_map(|it| {
        page.starts(it)
            .into_iter()
            .map(|start| paths::join(start, &it.path))
    });
    // Wherever the skill is said to be installed, what follows its name is inside it.
    let in_skill = owner.skill.iter().filter_map(|dir| {
        match written.rsplit_once(&format!("/{}/", paths::name(dir))) {
            Some((_, inside)) => Some(paths::join(dir, inside)),
            None => {
                (!written.contains('/')).then(|| paths::join(dir, &format!("scripts/{written}")))
            }
        }
    });
    let script = starts
        .chain(in_skill)
        .find_map(|path| files.file_at(&path).ok())?;
    let is_from_the_plugin = mention.is_some_and(|it| it.anchor == Some(Anchor::Plugin));
    (is_from_the_plugin || owner.ships(&script) || package::is_inside_one(files, &script))
        .then_some(script)
}

pub(super) struct Flags<'a> {
    trees: &'a Trees<'a>,
    /// The base's and the head's parser of each script that may take less now.
    narrowed: FxHashMap<&'a str, [Parser; 2]>,
}

impl<'a> Flags<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let scripts: Vec<_> = trees
            .altered()
            .filter(|path| path.ends_with(".py"))
            .collect();
        let narrowed = scripts.par_iter().filter_map(|path| {
            let parser = |side| Parser::read(trees.text(side, path)?);
            let (new, old) = (parser(Side::Head)?, parser(Side::Base)?);
            (!new.covers(&old)).then_some((*path, [old, new]))
        });
        Self {
            trees,
            narrowed: narrowed.collect(),
        }
    }

    fn judge(&self, page: &Page<'_>, passed: &Passed) -> Option<StaleMention> {
        let [old, new] = self.narrowed.get(&*passed.script)?;
        if !old.accepts(&passed.flag) || new.accepts(&passed.flag) {
            return None;
        }
        let loss = self
            .trees
            .memo
            .of(&format!("{} {}", passed.script, passed.flag), || {
                self.loss(passed, old, new)
            });
        Some(page.stale(&loss, passed.span, "still passes it"))
    }

    fn loss(&self, passed: &Passed, old: &Parser, new: &Parser) -> Loss {
        let (name, span) = old
            .meant_by(&passed.flag)
            .map_or((&passed.flag, old.span), |(name, flag)| (name, flag.span));
        let mut removal = self.trees.removal_of_name(&old.source, span);
        removal
            .successor
            .take_if(|it| !new.flags.contains_key(&it.text) || old.flags.contains_key(&it.text));
        if let Some(successor) = removal.successor.as_mut().filter(|it| it.is_certain) {
            let keeps_its_sense = NEGATIONS
                .iter()
                .all(|word| name.contains(word) == successor.text.contains(word));
            successor.is_certain = keeps_its_sense
                && name.starts_with(&passed.flag)
                && is_used_alike(&old.source, name, &new.source, &successor.text);
        }
        Loss::new(Kind::Flag, name, removal).of("flag", Some(paths::name(&passed.script)))
    }
}

/// Whether each line that reads the old flag's value reads the new one's in just that way. `--dry-run` may become `--apply`.
fn is_used_alike(old: &Source, old_flag: &str, new: &Source, new_flag: &str) -> bool {
    let [was, is] = [old_flag, new_flag].map(|flag| flag.trim_start_matches('-').replace('-', "_"));
    let lines = old
        .text
        .match_indices(&was)
        .map(|(at, _)| old.slice(old.line_at(at)))
        .take(MOST_USES);
    let mut uses = lines.filter(|line| {
        !line.contains(old_flag) && definitions::words(line).any(|word| word == was)
    });
    uses.all(|line| new.text.contains(line) || new.text.contains(&line.replace(&was, &is)))
}

impl Search for Flags<'_> {
    fn keywords(&self) -> Vec<String> {
        self.narrowed
            .keys()
            .map(|path| paths::stem_and_extension(path).0.to_owned())
            .collect()
    }

    fn concerns(&self, _: &Owner) -> bool {
        true
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let all = passed(page, self.trees.files(Side::Head));
        all.iter()
            .filter_map(|passed| self.judge(page, passed))
            .collect()
    }
}
