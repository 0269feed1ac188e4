//! Paths that led to a file or a directory in the base, and lead nowhere now.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::prose::{Intent, Passage};
use crate::checks::stale::formats::definitions;
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees};
use crate::checks::{ignored, respelling};
use crate::hosts::common::references;
use crate::model::files::{EntryKind, ReadError};
use crate::syntax::Span;
use crate::syntax::mentions::{self, Depth, Form, Mention};
use crate::text::phrase::lists;
use crate::text::{paths, uri};

/// Files that a run writes as often as a person does.
const DATA: &str = "csv db json jsonl lock log sqlite txt";
/// The blocks whose every path counts. In any other, only imports and comments do.
const PLAIN_BLOCKS: &str = " ! bash console plaintext powershell sh shell text tree txt zsh";
/// The last segments of paths that any project may have for its tools.
const HOSTS_OWN: &str = "agents commands hooks instructions plugins prompts rules settings.json settings.local.json skills workflows";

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
        for file in trees.altered() {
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
        let is_bare = !written.contains('/') && !is_tied;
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
        let counts = !is_tied && is_telling && (page.owner.is_local || is_own);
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
        let intent = passage.intent_knowing(is_own);
        if intent == Intent::Record || ignored::by_git(self.trees.files(Side::Head), &target.path) {
            return false;
        }
        if mention.form == Form::Link {
            return true;
        }
        let is_file = self.trees.files(Side::Base).kind(&target.path) == Some(EntryKind::File);
        let is_data = is_file && paths::extension(&target.path).is_some_and(|it| lists(DATA, it));
        let is_shown = matches!(intent, Intent::Output | Intent::Example)
            || passage.is_a_usual_place()
            || passage.is_superseded();
        let is_elsewhere =
            passage.follows_a_cd() && self.namesakes(paths::name(&target.path)).next().is_some();
        !(is_conventional(&mention.path)
            || is_data && !is_own
            || is_shown
            || is_elsewhere
            || is_in_foreign_code(page, mention))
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
                is_certain: !is_listed
                    && respelling::stays_a_path(&right, mention, passage.is_link_text()),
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
        let judged = all
            .iter()
            .filter_map(|it| Some((it, self.judge(page, it, is_claimed)?)));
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
        links
            .into_iter()
            .chain(others)
            .map(|(_, stale)| stale)
            .collect()
    }
}

/// How the page would write the path `new`.
fn spelling(page: &Page<'_>, mention: &Mention, target: &Target<'_>, new: &str) -> Option<String> {
    let is_relative = mention.form == Form::Link || mention.path.starts_with("../");
    let written = mention.path.trim_end_matches('/');
    if target.is_suffix && !written.contains('/') {
        Some(paths::name(new).to_owned())
    } else if paths::within(target.start, new) || is_relative && mention.anchor.is_none() {
        Some(paths::relative(target.start, new))
    } else {
        (page.owner.is_local && mention.anchor.is_none()).then(|| new.to_owned())
    }
}

/// Whether any project may have something at `path`, so that the text means the kind and not this one.
fn is_conventional(path: &str) -> bool {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    references::is_common_file(path)
        || path.starts_with('.')
            && path.split('/').count() == 2
            && lists(HOSTS_OWN, paths::name(path))
}

fn is_in_foreign_code(page: &Page<'_>, mention: &Mention) -> bool {
    let at = mention.span.start;
    if page
        .language_at(at)
        .is_none_or(|language| lists(PLAIN_BLOCKS, language))
    {
        return false;
    }
    let start = page
        .source
        .line_at(at)
        .start
        .max(page.source.text.ceil_char_boundary(at.saturating_sub(200)));
    let before = page.source.slice(Span::new(start, at));
    let lead = before.trim_end_matches(['"', '\'', '(', '<', ' ']);
    let is_imported = ["from", "import", "require", "#include"]
        .iter()
        .any(|word| lead.ends_with(word));
    !is_imported && !definitions::is_in_comment("", before)
}
