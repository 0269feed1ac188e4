//! Examples that import the repository's own package, and ask it for what it no longer has.
//!
//! Each use is followed on both sides, through re-exports. It is stale if the base has every step of it up to one
//! that the head surely lacks.

mod javascript;
mod python;
mod walk;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::walk::{Packages, Step, Walk};
use super::{Claimed, Search};
use crate::checks::stale::formats::definitions;
use crate::checks::stale::formats::examples::{self, Ecosystem, Use};
use crate::checks::stale::formats::modules::Module;
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::removal::Removal;
use crate::checks::stale::trees::{Side, Trees, is_auxiliary};
use crate::hosts::common::package;
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::lists;

/// With more changed modules than this, reading the pages costs less than learning whether any lost a name.
const MOST_COMPARED: usize = 16;
/// Packages that any project may have, so that a shipped page means its user's.
const COMMON_PACKAGES: &str = "agent agents api app apps backend client common config core frontend helpers lib main models \
    scripts server services settings shared src tests tools ui utils web";

const EXPORT: &str = "export";
const KEYWORD: &str = "keyword";

pub(super) struct Imports<'a> {
    trees: &'a Trees<'a>,
    /// For each ecosystem that may have lost something, its packages in the base and in the head.
    packages: Vec<(Ecosystem, BothSides<'a>)>,
}

type BothSides<'a> = [Box<dyn Packages + 'a>; 2];

/// Why a use that worked no longer does.
struct Breakage {
    /// The first of its parts that is gone.
    part: usize,
    loss: Arc<Loss>,
    /// What to write for that part.
    rewrite: Option<Rewrite>,
    /// The base's file for the module that it imports.
    entry: String,
}

impl<'a> Imports<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let mut packages = Vec::new();
        if may_lose(trees, |path| path.ends_with(".py")) {
            let of = |side| Box::new(python::Roots::new(trees, side)) as Box<dyn Packages>;
            packages.push((Ecosystem::Python, [Side::Base, Side::Head].map(of)));
        }
        if may_lose(trees, javascript::is_module) || javascript::may_lose_an_entry(trees) {
            let of = |side| Box::new(javascript::Workspace::new(trees, side)) as Box<dyn Packages>;
            packages.push((Ecosystem::JavaScript, [Side::Base, Side::Head].map(of)));
        }
        Self { trees, packages }
    }

    fn judge(
        &self,
        page: &Page<'_>,
        used: &Use,
        ecosystem: Ecosystem,
        sides: &BothSides<'a>,
    ) -> Option<StaleMention> {
        let parts: Vec<_> = used.parts().map(|part| &part.text).collect();
        let key = format!("{ecosystem:?} {parts:?} {}", used.names.len());
        let broken = self.trees.memo.of(&key, || self.breakage(used, sides));
        let broken =
            Option::as_ref(&broken).filter(|it| self.is_the_pages(page.owner, used, &it.entry))?;
        let written = used.parts().nth(broken.part)?;
        let mut rewrite = broken
            .rewrite
            .clone()
            .filter(|_| page.source.slice(written.span) == written.text);
        if let Some(new) = rewrite
            .as_mut()
            .filter(|_| used.is_shorthand && broken.part > 0)
        {
            new.text = format!("{}: {}", written.text, new.text);
        }
        let claim = if broken.part > used.names.len() {
            "still passes it"
        } else {
            "still imports it"
        };
        Some(
            page.stale(&broken.loss, written.span, claim)
                .rewritten(rewrite),
        )
    }

    fn breakage(&self, used: &Use, [base, head]: &BothSides<'a>) -> Option<Breakage> {
        let part = Walk::of(&**head, used).failed?;
        let Walk {
            held: before,
            failed: None,
        } = Walk::of(&**base, used)
        else {
            return None;
        };
        let (trail, written) = (before.get(part)?, &used.parts().nth(part)?.text);
        let mut removal = self.removal(trail, &before[0])?;
        let is_module = matches!(trail.last(), Some(Step::File(_)));
        if let Some(new) = removal.successor.as_mut().filter(|_| is_module) {
            let module = head.specifier_for(written, &new.text);
            let own_name = module.rsplit('.').next().filter(|_| part > 0);
            new.text = own_name.unwrap_or(&module).to_owned();
        }
        // The new name counts only if the example works with it, and did not before.
        removal.successor.take_if(|new| {
            let renamed = used.with_part(part, &new.text);
            let holds = |packages: &dyn Packages| Walk::of(packages, &renamed).held.len();
            holds(&**head) < before.len() || holds(&**base) > part
        });
        let rewrite = removal.successor.clone();
        let above: Vec<_> = used.parts().take(part).map(|it| it.text.as_str()).collect();
        let loss = if is_module {
            // `from acme import core` and `import acme.core` lose one thing.
            let in_full = |name: &str| [&above[..], &[name]].concat().join(".");
            if let Some(new) = &mut removal.successor {
                new.text = in_full(&new.text);
            }
            Loss::new(Kind::Import, &in_full(written), removal).of("module", None)
        } else {
            let noun = if part > used.names.len() {
                KEYWORD
            } else {
                EXPORT
            };
            Loss::new(Kind::Import, written, removal).of(noun, above.last().copied())
        };
        Some(Breakage {
            part,
            loss: Arc::new(loss),
            rewrite,
            entry: before.first()?.last()?.path().to_owned(),
        })
    }

    /// Whether the page means this package, and not one of its reader's that has the same name.
    fn is_the_pages(&self, owner: &Owner, used: &Use, path: &str) -> bool {
        let top = used
            .module
            .text
            .split(['.', '/'])
            .next()
            .unwrap_or_default();
        match package::is_inside_one(self.trees.files(Side::Base), path)
            && !is_a_library(self.trees, path)
        {
            true => owner.bundles(path),
            false => owner.is_local || !lists(COMMON_PACKAGES, top),
        }
    }

    /// What broke `trail`, which is the base's way to the missing thing. `entry` is the way into its package.
    fn removal(&self, trail: &[Step], entry: &[Step]) -> Option<Removal> {
        let is_changed = |step: &&Step| self.trees.change.touches(step.path());
        let is_lost = |step: &&Step| match step {
            Step::File(path) => self.trees.is_gone(path),
            Step::Binding { module, key, .. } => {
                let now = self
                    .trees
                    .successor(&module.source.path)
                    .and_then(|path| walk::module(self.trees, Side::Head, path));
                now.is_none_or(|now| !now.bindings.contains_key(key))
            }
            Step::Declaration(source, span) => {
                let (written, quoted) =
                    (source.slice(*span), format!("\"{}\"", source.slice(*span)));
                let whole = if source.text.contains(&quoted) {
                    &quoted
                } else {
                    written
                };
                self.trees
                    .text(Side::Head, &source.path)
                    .is_none_or(|now| !now.text.contains(whole))
            }
        };
        let mut changed = trail.iter().filter(is_changed);
        let step = changed
            .clone()
            .rfind(is_lost)
            .or(changed.next())
            .or(entry.iter().find(is_changed))?;
        Some(match step {
            Step::File(path) if is_lost(&step) => self.trees.removal_of_path(path),
            Step::File(path) => self
                .trees
                .removal_of_name(&*self.trees.text(Side::Base, path)?, Span::default()),
            Step::Binding { module, span, .. } => self.trees.removal_of_name(&module.source, *span),
            Step::Declaration(source, span) => self.trees.removal_of_name(source, *span),
        })
    }
}

/// Whether the skill that holds `path` is a `SKILL.md` among a package's source, and not a bundle of scripts.
fn is_a_library(trees: &Trees<'_>, path: &str) -> bool {
    let base = trees.files(Side::Base);
    package::holding(base, path).is_some_and(|entry| {
        !paths::parent(&entry)
            .split('/')
            .any(|folder| folder == "skills")
    })
}

/// Whether the change may take an importable name from one of the modules that `is_module` picks.
fn may_lose(trees: &Trees<'_>, is_module: fn(&str) -> bool) -> bool {
    let modules: Vec<_> = trees
        .altered()
        .filter(|path| is_module(path) && !is_auxiliary(path))
        .collect();
    let keeps_all = |path: &&str| {
        let new: Option<Arc<Module>> = walk::module(trees, Side::Head, path);
        new.is_some_and(|new| {
            walk::module(trees, Side::Base, path).is_none_or(|old| new.keeps_all_of(&old))
        })
    };
    modules.len() > MOST_COMPARED || !modules.iter().all(keeps_all)
}

impl Search for Imports<'_> {
    fn keywords(&self) -> Vec<String> {
        self.packages
            .iter()
            .flat_map(|(_, [base, _])| base.keywords())
            .collect()
    }

    fn concerns(&self, _: &Owner) -> bool {
        true
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let mut mentions = Vec::new();
        for (ecosystem, sides) in &self.packages {
            let mut uses = examples::uses(page, *ecosystem);
            if *ecosystem == Ecosystem::Python {
                uses.extend(python::dotted_modules(page, &*sides[0], &*sides[1]));
            }
            mentions.extend(
                uses.iter()
                    .filter_map(|used| self.judge(page, used, *ecosystem, sides)),
            );
        }
        doubt_taken_names(page, &mut mentions);
        mentions.extend(in_code_spans(page, &mentions));
        mentions
    }
}

/// A new name that an example already has for something else would clash with that.
fn doubt_taken_names(page: &Page<'_>, mentions: &mut [StaleMention]) {
    let blocks = page
        .code()
        .filter(|code| code.language.is_some() && !mentions.is_empty());
    let code: Vec<_> = blocks.map(|code| page.source.slice(code.span)).collect();
    let assigned = code
        .iter()
        .flat_map(|code| code.lines())
        .filter_map(|line| definitions::words(line.split_once(" = ")?.0).last());
    let assigned: FxHashSet<_> = assigned.collect();
    for mention in mentions
        .iter_mut()
        .filter(|it| it.loss.noun != Some(KEYWORD))
    {
        let is_taken = mention
            .loss
            .successor()
            .is_some_and(|new| assigned.contains(new));
        mention
            .rewrite
            .iter_mut()
            .for_each(|rewrite| rewrite.is_certain &= !is_taken);
    }
}

/// A page whose example imports a name means the same one in its prose.
fn in_code_spans(page: &Page<'_>, imported: &[StaleMention]) -> Vec<StaleMention> {
    let is_renamed = |it: &&StaleMention| {
        matches!(
            it.rewrite,
            Some(Rewrite {
                is_certain: true,
                ..
            })
        ) && it.loss.noun == Some(EXPORT)
    };
    let renamed = imported
        .iter()
        .filter(is_renamed)
        .filter(|it| definitions::is_compound(&it.loss.name));
    let losses: FxHashMap<_, _> = renamed
        .map(|it| (it.loss.name.as_str(), &it.loss))
        .collect();
    let words = page
        .code_spans()
        .flat_map(|span| definitions::words(page.source.slice(span)));
    let stale = |word| {
        Some(page.stale(
            losses.get(word)?,
            Span::of(word, &page.source.text),
            "still names it",
        ))
    };
    words.filter_map(stale).collect()
}
