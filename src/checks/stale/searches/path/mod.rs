//! Paths that led to a file or a directory in the base, and lead nowhere now.

mod context;
mod written;

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::prose::{Intent, Passage, is_script};
use crate::checks::stale::formats::definitions;
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees};
use crate::checks::{ignored, respelling};
use crate::model::change::ChangedFile;
use crate::model::files::{EntryKind, ReadError};
use crate::syntax::Span;
use crate::syntax::mentions::{self, Depth, Form, Mention};
use crate::text::phrase::lists;
use crate::text::{paths, uri};

/// Files that a run writes as often as a person does.
const DATA: &str = "csv db json jsonl lock log sqlite txt";

pub(super) struct Paths<'a> {
    trees: &'a Trees<'a>,
    /// The files and directories that are gone, by their last segment.
    gone: FxHashMap<&'a str, Vec<&'a str>>,
    /// What the head has under those names.
    namesakes: OnceLock<FxHashMap<&'a str, FxHashSet<&'a str>>>,
}

/// What a mention led to.
struct Target<'a> {
    path: String,
    /// The directory that it was written from.
    start: &'a str,
    /// Whether it is only the end of the path, so that the agent has to search for it.
    is_suffix: bool,
}

impl<'a> Paths<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let mut gone: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let is_lost = |file: &&ChangedFile| file.before.is_some_and(|kind| kind != EntryKind::Link);
        for file in trees
            .change
            .files()
            .iter()
            .filter(is_lost)
            .map(|file| &file.path)
        {
            for path in
                paths::upwards(file).take_while(|path| seen.insert(*path) && trees.is_gone(path))
            {
                gone.entry(paths::name(path)).or_default().push(path);
            }
        }
        Self {
            trees,
            gone,
            namesakes: OnceLock::new(),
        }
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let all = self.namesakes.get_or_init(|| {
            let mut all: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
            for path in self
                .trees
                .paths(Side::Head)
                .iter()
                .flat_map(|path| paths::upwards(path))
            {
                if self.gone.contains_key(paths::name(path)) {
                    all.entry(paths::name(path)).or_default().insert(path);
                }
            }
            all
        });
        all.get(name).into_iter().flatten().copied()
    }

    fn target<'p>(&self, page: &Page<'p>, mention: &Mention) -> Option<Target<'p>>
    where
        'a: 'p,
    {
        let written = mention.path.trim_start_matches("./").trim_end_matches('/');
        let written = page
            .mount
            .and_then(|dir| paths::below(dir, written))
            .unwrap_or(written);
        let gone = self.gone.get(paths::name(written))?;
        let starts = page.starts(mention);
        let is_absent = |start: &&str| {
            let found = self
                .trees
                .files(Side::Head)
                .resolve(&paths::join(start, written));
            match found {
                Ok(found) => self.trees.is_gone(&found.path),
                Err(error) => matches!(error, ReadError::Missing | ReadError::Outside),
            }
        };
        if !starts.iter().all(is_absent) {
            return None;
        }
        let is_tied = mention.form == Form::Link || mention.anchor.is_some();
        let ends_so = |path: &str| {
            path.strip_suffix(written)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let is_from_here = mention.path.starts_with("./") || context::is_run(page, mention);
        let is_bare = !written.contains('/') && !is_tied && !is_from_here;
        if is_bare
            && (paths::extension(written).is_none()
                || written.starts_with('.')
                || self.namesakes(written).next().is_some())
        {
            return None;
        }
        // By text, so that a path through a link is none.
        let from = |start: &&'p str| {
            let path = paths::normalise(start, written)?;
            self.trees
                .files(Side::Base)
                .kind(&path)
                .map(|_| (*start, path))
        };
        if let Some((start, path)) = starts.iter().find_map(from) {
            let target = Target {
                path,
                start,
                is_suffix: false,
            };
            let is_gone = self.trees.is_gone(&target.path);
            return (is_gone && page.means(mention, start)).then_some(target);
        }
        let mut ending = gone.iter().filter(|path| ends_so(path));
        let (Some(path), None) = (ending.next(), ending.next()) else {
            return None;
        };
        let is_own = page.owner.bundles(path);
        let stem = paths::stem_and_extension(written).0;
        let is_compound = stem.contains(['-', '_', '.']) || definitions::is_compound(stem);
        let is_telling = !is_bare || is_compound && (is_own || mention.form != Form::Word);
        let counts = !is_tied
            && (!is_from_here || written.contains('/'))
            && is_telling
            && (page.owner.is_local || is_own);
        (counts && !self.namesakes(paths::name(written)).any(ends_so)).then(|| Target {
            path: (*path).to_owned(),
            start: path[..path.len() - written.len()].trim_end_matches('/'),
            is_suffix: true,
        })
    }

    /// Whether the text counts on this very file being there.
    fn is_relied_on(
        &self,
        page: &Page<'_>,
        mention: &Mention,
        passage: &Passage<'_>,
        target: &Target<'_>,
    ) -> bool {
        let is_own = page.owner.bundles(&target.path);
        let intent = passage.intent_knowing(is_own || page.owner.is_local);
        if intent == Intent::Record || ignored::by_git(self.trees.files(Side::Head), &target.path) {
            return false;
        }
        if mention.form == Form::Link {
            return true;
        }
        let is_file = self.trees.files(Side::Base).kind(&target.path) == Some(EntryKind::File);
        let is_data = is_file && paths::extension(&target.path).is_some_and(|it| lists(DATA, it));
        let is_elsewhere =
            passage.follows_a_cd() && self.namesakes(paths::name(&target.path)).next().is_some();
        !(is_data && !is_own
            || is_elsewhere
            || context::is_only_shown(page, mention, passage, intent))
    }

    fn judge(
        &self,
        page: &Page<'_>,
        mention: &Mention,
        is_claimed: Claimed<'_>,
    ) -> Option<StaleMention> {
        let target = self
            .target(page, mention)
            .filter(|_| !is_claimed(mention))?;
        let passage = Passage::around(page.source, page.outline(), mention);
        if !self.is_relied_on(page, mention, &passage, &target) {
            return None;
        }
        let removal = self.trees.removal_of_path(&target.path);
        let rewrite = removal.successor.as_ref().and_then(|new| {
            let right = spelling(page, mention, &target, &new.text)?;
            // A listing in a code block may be laid out by hand, or be relative to a line above.
            let is_listed =
                mention.form == Form::Fenced && (target.is_suffix || passage.is_drawn());
            Some(Rewrite {
                is_certain: new.is_certain
                    && !is_listed
                    && !context::is_run_on_loading(page, mention)
                    && respelling::stays_a_path(&right, mention.form, || passage.is_link_text()),
                text: respelling::written_like(page.source, mention, &right),
            })
        });
        let claim = if mention.form == Form::Link {
            "still links to it"
        } else {
            "still names it"
        };
        let loss = Arc::new(Loss::new(Kind::Path, &target.path, removal));
        Some(page.stale(&loss, mention.span, claim).rewritten(rewrite))
    }
}

impl Search for Paths<'_> {
    fn keywords(&self) -> Vec<String> {
        let names = self.gone.keys();
        names
            .flat_map(|name| [(*name).to_owned(), uri::encode(name)])
            .collect()
    }

    /// What a shipped skill finds from any of its directories is a matter for `skill/broken-reference`.
    fn concerns(&self, owner: &Owner) -> bool {
        owner.is_local
            || owner
                .skill
                .as_ref()
                .is_none_or(|dir| !self.trees.change.below(dir).is_empty())
    }

    fn find(&self, page: &Page<'_>, is_claimed: Claimed<'_>) -> Vec<StaleMention> {
        let all = mentions::find(page.source, page.body, Depth::Words);
        let link_at = |span: Span| page.outline().link_at(span.start).map(|link| link.span);
        let unusual = written::unusual(page);
        let usual = all
            .iter()
            .filter_map(|it| Some((it, self.judge(page, it, is_claimed)?)));
        // No other rule reads these, though in another repository a link is still the skill's own.
        let is_claimed: Claimed<'_> = &|mention| page.dir.is_none() && is_claimed(mention);
        let judged = usual.chain(
            unusual
                .iter()
                .filter_map(|it| Some((it, self.judge(page, it, is_claimed)?))),
        );
        let (links, others): (Vec<_>, Vec<_>) =
            judged.partition(|(mention, _)| mention.form == Form::Link);
        // A link's text may call its target anything, so it is stale only with that.
        let dead: FxHashSet<_> = links
            .iter()
            .filter_map(|(mention, _)| link_at(mention.span))
            .map(|it| it.start)
            .collect();
        let others = others.into_iter().filter(|(mention, _)| {
            link_at(mention.span).is_none_or(|link| dead.contains(&link.start))
        });
        let labels: Vec<_> = links
            .iter()
            .filter_map(|(mention, stale)| in_label(page, mention, stale))
            .collect();
        links
            .into_iter()
            .chain(others)
            .map(|(_, stale)| stale)
            .chain(labels)
            .collect()
    }
}

/// The text of a dead link, if that is the file's old name.
fn in_label(page: &Page<'_>, target: &Mention, stale: &StaleMention) -> Option<StaleMention> {
    let link = page
        .source
        .slice(page.outline().link_at(target.span.start)?.span);
    let label = link.strip_prefix('[')?.split(']').next()?.trim_matches('`');
    let (new, is_certain) = (
        paths::name(stale.loss.successor()?),
        stale.rewrite.as_ref()?.is_certain,
    );
    let rewrite = Rewrite {
        text: new.to_owned(),
        is_certain: is_certain && respelling::stays_a_path(new, Form::Word, || true),
    };
    (label == paths::name(&stale.loss.name) && label != new).then(|| {
        page.stale(
            &stale.loss,
            Span::of(label, &page.source.text),
            &stale.claim,
        )
        .rewritten(Some(rewrite))
    })
}

/// How the page would write the path `new`.
fn spelling(page: &Page<'_>, mention: &Mention, target: &Target<'_>, new: &str) -> Option<String> {
    let is_relative = mention.form == Form::Link || mention.path.starts_with("../");
    let written = mention.path.trim_end_matches('/');
    if target.is_suffix && !written.contains('/') {
        Some(paths::name(new).to_owned())
    } else if paths::within(target.start, new) || is_relative && mention.anchor.is_none() {
        let right = paths::relative(target.start, new);
        // A shell runs a script of this directory only by such a path.
        let needs_a_dot = is_script(&right)
            && !right.contains('/')
            && written.contains('/')
            && !is_relative
            && mention.anchor.is_none();
        Some(if needs_a_dot {
            format!("./{right}")
        } else {
            right
        })
    } else {
        (page.owner.is_local && mention.anchor.is_none()).then(|| new.to_owned())
    }
}
