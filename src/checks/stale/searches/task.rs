//! Package scripts, and targets of Make and just, that a page still runs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Claimed, Search};
use crate::checks::stale::formats::commands;
use crate::checks::stale::formats::tasks::{self, Manifest, Run, Runner};
use crate::checks::stale::loss::{Kind, Loss, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees, is_auxiliary};
use crate::syntax::shell::Invocation;
use crate::syntax::{Source, Span};
use crate::text::paths;

pub(super) struct Tasks<'a> {
    trees: &'a Trees<'a>,
    /// The declarations that the change takes from a manifest, by the task's name.
    lost: FxHashMap<String, Vec<Declaration>>,
}

struct Declaration {
    runner: Runner,
    source: Arc<Source>,
    span: Span,
}

/// The head's manifests for one runner, by path. One that cannot be read is `None`.
struct Manifests<'a>(Vec<(&'a str, Arc<Option<Manifest>>)>);

impl<'a> Tasks<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let mut lost: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for path in trees.altered().filter(|path| !is_auxiliary(path)) {
            let Some((runner, source)) =
                Runner::of_file(path).and_then(|it| Some((it, trees.text(Side::Base, path)?)))
            else {
                continue;
            };
            let kept = manifest(trees, runner, path);
            for (name, span) in Manifest::read(runner, &source).unwrap_or_default().tasks {
                if !Option::as_ref(&kept).is_some_and(|kept| kept.tasks.contains_key(&name)) {
                    let source = Arc::clone(&source);
                    lost.entry(name).or_default().push(Declaration {
                        runner,
                        source,
                        span,
                    });
                }
            }
        }
        Self { trees, lost }
    }

    fn manifests(&self, runner: Runner) -> Manifests<'a> {
        struct Paths(Vec<usize>);
        let all = self.trees.paths(Side::Head);
        let is_one = |at: &usize| {
            Runner::of_file(&all[*at]) == Some(runner) && !all[*at].contains("node_modules/")
        };
        let found = self.trees.memo.of(runner.noun(), || {
            Paths((0..all.len()).filter(is_one).collect())
        });
        Manifests(
            found
                .0
                .iter()
                .map(|&at| (&*all[at], manifest(self.trees, runner, &all[at])))
                .collect(),
        )
    }

    /// The declaration that `run` used, if the command fails without it.
    fn missed(&self, page: &Page<'_>, run: &Run<'_>, follows_a_cd: bool) -> Option<&Declaration> {
        let lost = self.lost.get(&run.task.text)?;
        let mut lost = lost.iter().filter(|it| it.runner == run.runner);
        let first = lost.clone().next()?;
        let Manifests(all) = self.manifests(run.runner);
        let may_answer =
            |(path, manifest): &&(&str, Arc<Option<Manifest>>)| match Option::as_ref(manifest) {
                Some(manifest) => {
                    manifest.answers(run)
                        || manifest.is_open && self.still_lists(path, &run.task.text)
                }
                None => !is_auxiliary(path),
            };
        let answering: Vec<_> = all
            .iter()
            .filter(may_answer)
            .map(|(path, _)| *path)
            .collect();
        let at_the_top = lost.find(|it| !it.source.path.contains('/'));
        if answering.is_empty() {
            return Some(at_the_top.unwrap_or(first));
        }
        // Another package of a workspace has the task, so it is stale only where the command surely runs at the top.
        let is_at_the_top = |path: &&str| !path.contains('/');
        let is_nearer = |(path, _): &(&str, _)| {
            !is_at_the_top(path) && paths::within(paths::parent(path), &page.source.path)
        };
        let takes_from_others = all.iter().any(|(path, it)| {
            is_at_the_top(path) && Option::as_ref(it).is_none_or(|it| it.is_open)
        });
        let is_named = |path: &&str| {
            !is_at_the_top(path)
                && page.leads_in_with(run.task.span, paths::name(paths::parent(path)))
        };
        let may_run_elsewhere = answering.iter().any(is_named)
            || follows_a_cd
            || run.is_directed
            || takes_from_others
            || all.iter().any(is_nearer);
        at_the_top.filter(|_| !may_run_elsewhere && !answering.iter().any(is_at_the_top))
    }

    /// Whether a manifest that works out its tasks has the word `name`, which may then be one of them.
    fn still_lists(&self, path: &str, name: &str) -> bool {
        self.trees.text(Side::Head, path).is_some_and(|source| {
            let mut lines = source
                .text
                .lines()
                .filter(|line| !line.starts_with(['#', '.', '\t']));
            lines.any(|line| line.split([' ', '=']).any(|word| word == name))
        })
    }
}

fn manifest(trees: &Trees<'_>, runner: Runner, path: &str) -> Arc<Option<Manifest>> {
    trees.memo.of(path, || {
        Manifest::read(runner, &*trees.text(Side::Head, path)?)
    })
}

impl Search for Tasks<'_> {
    fn keywords(&self) -> Vec<String> {
        self.lost.keys().map(|name| format!(" {name}")).collect()
    }

    fn concerns(&self, owner: &Owner) -> bool {
        owner.is_local
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let names_one = |line: &str| {
            line.split([' ', '\r', '\n', ';', ')'])
                .any(|word| self.lost.contains_key(word))
        };
        let mut mentions = Vec::new();
        for command in commands::shown(page, names_one) {
            let starts_a_runner = |at: &usize| !tasks::runs(&command.words[*at..]).is_empty();
            // The runner may stand behind `env` or the like, and is itself one that `Invocation` looks past.
            let wrapped = command.words.len() - Invocation::of(&command.words).words.len();
            let Some(start) = (0..=wrapped).find(starts_a_runner) else {
                continue;
            };
            for run in tasks::runs(&command.words[start..]) {
                let Some(Declaration {
                    runner,
                    source,
                    span,
                }) = self.missed(page, &run, command.follows_a_cd)
                else {
                    continue;
                };
                let removal = match self.trees.files(Side::Head).kind(&source.path) {
                    Some(_) => self.trees.removal_of_name(source, *span),
                    None => self.trees.removal_with_file(&source.path),
                };
                let loss = Loss::new(Kind::Task, &run.task.text, removal)
                    .of(runner.noun(), Some(&source.path));
                let mut mention = page.stale(&Arc::new(loss), run.task.span, "still runs it");
                if let Some(rewrite) = &mut mention.rewrite {
                    rewrite.text = run.spelling(&rewrite.text);
                }
                mentions.push(mention);
            }
        }
        mentions
    }
}
