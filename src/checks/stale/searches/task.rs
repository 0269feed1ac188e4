//! Package scripts, and targets of Make and just, that a page still runs.

use std::collections::BTreeSet;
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

/// How many packages' names are looked for in the text above a command.
const MOST_NAMED: usize = 100;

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

/// The head's manifests for one runner.
struct Manifests {
    /// With their paths. One that cannot be read is `None`.
    all: Vec<(String, Arc<Option<Manifest>>)>,
    dirs: BTreeSet<String>,
    is_open_at_the_top: bool,
}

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

    fn manifests(&self, runner: Runner) -> Arc<Manifests> {
        self.trees.memo.of(runner.noun(), || {
            let is_one = |path: &&String| {
                Runner::of_file(path) == Some(runner) && !path.contains("node_modules/")
            };
            let paths = self.trees.paths(Side::Head).iter().filter(is_one);
            let all: Vec<_> = paths
                .map(|path| (path.clone(), manifest(self.trees, runner, path)))
                .collect();
            let is_open =
                |manifest: &Option<Manifest>| manifest.as_ref().is_none_or(|it| it.is_open);
            Manifests {
                dirs: all
                    .iter()
                    .map(|(path, _)| paths::parent(path).to_owned())
                    .collect(),
                is_open_at_the_top: all
                    .iter()
                    .any(|(path, it)| !path.contains('/') && is_open(it)),
                all,
            }
        })
    }

    /// The directories of the head's manifests that may have the task.
    fn answering(&self, run: &Run<'_>) -> Arc<BTreeSet<String>> {
        let key = format!(
            "{:?} {} {}",
            run.runner, run.may_be_a_program, run.task.text
        );
        self.trees.memo.of(&key, || {
            let manifests = self.manifests(run.runner);
            let answering = manifests.all.iter().filter(|(path, manifest)| {
                Option::as_ref(manifest).map_or(!is_auxiliary(path), |it| it.answers(run))
            });
            answering
                .map(|(path, _)| paths::parent(path).to_owned())
                .collect()
        })
    }

    /// The declaration that `run` used, if the command fails without it.
    fn missed(&self, page: &Page<'_>, run: &Run<'_>, follows_a_cd: bool) -> Option<&Declaration> {
        let mut lost = self
            .lost
            .get(&run.task.text)?
            .iter()
            .filter(|it| it.runner == run.runner);
        let first = lost.clone().next()?;
        let at_the_top = lost.find(|it| !it.source.path.contains('/'));
        let answering = self.answering(run);
        if answering.is_empty() {
            return Some(at_the_top.unwrap_or(first));
        }
        // Another package of a workspace has the task, so it is stale only where the command surely runs at the top.
        let manifests = self.manifests(run.runner);
        let has_a_nearer_one = paths::ancestors(&page.source.path)
            .any(|dir| !dir.is_empty() && manifests.dirs.contains(dir));
        let is_named = |dir: &String| page.leads_in_with(run.task.span, paths::name(dir));
        let may_work = answering.contains("")
            || manifests.is_open_at_the_top
            || follows_a_cd
            || run.is_directed
            || has_a_nearer_one
            || answering.iter().take(MOST_NAMED).any(is_named);
        at_the_top.filter(|_| !may_work)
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
