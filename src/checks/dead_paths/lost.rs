//! Paths whose target the change deletes or renames.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Page, elsewhere, respell};
use crate::checks::Reporter;
use crate::checks::ignored;
use crate::checks::pages::examples;
use crate::checks::prose::{Intent, Passage, is_script};
use crate::hosts::common::references::{self, Lost};
use crate::hosts::common::skill::Skill;
use crate::hosts::loadout;
use crate::model::change::Changes;
use crate::model::files::EntryKind;
use crate::syntax::mentions::{Form, Mention};
use crate::text::paths;
use crate::text::phrase::code;

/// What a change takes away from one skill.
pub(super) struct Losses<'a> {
    change: &'a dyn Changes,
    old: &'a Skill,
    /// The bundled scripts that are gone, by file name and by Python module name.
    scripts: FxHashMap<String, &'a str>,
    /// The names of the files that the skill has now.
    kept: FxHashSet<&'a str>,
    old_lines: OnceCell<FxHashSet<&'a str>>,
}

/// Where the files at or below a deleted path went.
struct Moves {
    /// Its new path, if they all went to one.
    whole: Option<String>,
    has_any: bool,
}

/// What became of a target.
enum Fate {
    Deleted,
    /// A directory whose files went to several places.
    Scattered,
    Moved(String),
    /// It stays, and the skill moves away from it.
    LeftBehind,
}

impl<'a> Losses<'a> {
    pub(super) fn new(change: &'a dyn Changes, old: &'a Skill, new: &'a Skill) -> Self {
        let kept: FxHashSet<_> = new
            .bundled
            .iter()
            .map(|source| paths::name(&source.path))
            .collect();
        let mut scripts = FxHashMap::default();
        for path in old
            .bundled
            .iter()
            .map(|source| source.path.as_str())
            .filter(|path| is_script(path))
        {
            if !kept.contains(paths::name(path)) {
                let module =
                    paths::below(old.dir(), path).and_then(|inside| inside.strip_suffix(".py"));
                scripts.extend(module.map(|module| (module.replace('/', "."), path)));
                scripts.insert(paths::name(path).to_owned(), path);
            }
        }
        Self {
            change,
            old,
            scripts,
            kept,
            old_lines: OnceCell::new(),
        }
    }

    /// Settles `mention` if the change leaves it dangling, and says whether it does.
    pub(super) fn report(
        &self,
        page: &Page<'_>,
        report: &mut Reporter,
        mention: &Mention,
        repeats: &[Mention],
    ) -> bool {
        let by_path = references::lost(self.change, self.old, &page.origins, mention);
        let is_by_name = by_path.is_none();
        let Some(lost) = by_path.or_else(|| self.by_name(page, mention)) else {
            return false;
        };
        let passage = page.passage(mention);
        let is_own = paths::within(self.old.dir(), &lost.target);
        let intent = passage.intent_knowing(is_own);
        let fate = self.fate(&lost.target);
        // A bare path that only the repository's root has may mean a file of the user's project.
        let is_outside = mention.anchor.is_none() && lost.origin.is_empty() && !is_own;
        let is_old_line = self.had_line(page, mention);
        let is_stale = match intent {
            Intent::Record => false,
            _ if mention.form == Form::Link => true,
            _ if !is_old_line && passage.tells_of_its_end() => false,
            _ if is_outside && (self.is_the_readers(page, &lost) || passage.is_a_usual_place()) => {
                false
            }
            _ if self.is_only_a_name(mention, &passage, intent) => false,
            Intent::Output => is_own && matches!(fate, Fate::Moved(_)),
            Intent::Example => !is_outside,
            Intent::Needed | Intent::Consulted | Intent::Named => true,
        };
        let is_generated_now = || {
            matches!(fate, Fate::Deleted)
                && ignored::by_git(self.change.head(), &lost.target)
                && !ignored::by_git(self.change.base(), &lost.target)
        };
        if !is_stale || elsewhere::is_a_siblings(page, &passage, mention) || is_generated_now() {
            return true;
        }

        let new_place = match &fate {
            Fate::Moved(path) => Some(path),
            Fate::LeftBehind => Some(&lost.target),
            Fate::Deleted | Fate::Scattered => None,
        };
        let right = new_place.map(|path| paths::relative(&lost.origin, path));
        let message = self.message(page, mention, intent, &lost, &fate);
        let finding = page
            .report(report, mention, page.level(intent, is_own), message)
            .data("target", lost.target.as_str())
            .always_new(true);
        let Some((new_place, right)) = new_place.zip(right) else {
            finding.help("Restore it, or stop naming it.");
            return true;
        };
        let plugin = page.pages.plugin;
        let is_in_another = plugin
            .zip(self.plugin_holding(new_place))
            .is_some_and(|(own, holder)| !paths::within(holder, own));
        if is_in_another {
            finding.help("It is in another plugin now, and plugins are installed separately. Keep a copy in this one, or stop naming it.");
        } else if is_by_name {
            finding.help(format!("Name {} instead.", code(&right)));
        } else {
            let leaves_plugin = plugin.is_some_and(|root| !paths::within(root, new_place));
            // A listing in a code block may be laid out by hand, or be relative to a line above.
            let is_listed = mention.form == Form::Fenced
                && !matches!(intent, Intent::Needed | Intent::Consulted);
            let is_sure = mention.form == Form::Link
                || (is_old_line && (!is_outside || page.pages.is_for_this_project()) && !is_listed);
            respell::offer(page, finding, repeats, &right, is_sure && !leaves_plugin);
        }
        true
    }

    fn fate(&self, target: &str) -> Fate {
        let head = self.change.head();
        if head.exists(target) {
            return Fate::LeftBehind;
        }
        // Many mentions may name one large directory.
        let moves = head.memo().of(target, || Moves {
            whole: self.change.moved_to(target),
            has_any: (self.change.below(target).iter())
                .any(|file| self.change.renamed_to(&file.path).is_some()),
        });
        match &moves.whole {
            Some(path) => Fate::Moved(path.clone()),
            None if moves.has_any => Fate::Scattered,
            None => Fate::Deleted,
        }
    }

    /// Whether the mention is a bare name that is still right, or the text of a link.
    fn is_only_a_name(&self, mention: &Mention, passage: &Passage<'_>, intent: Intent) -> bool {
        let is_still_a_name = mention.anchor.is_none()
            && !mention.path.contains('/')
            && self.kept.contains(mention.path.as_str());
        let is_a_path = matches!(intent, Intent::Needed | Intent::Consulted)
            && !passage.is_entry()
            && !passage.follows_a_cd();
        passage.is_link_text() || (is_still_a_name && !is_a_path)
    }

    /// Whether a skill that is installed elsewhere names a place that this repository merely had as well.
    fn is_the_readers(&self, page: &Page<'_>, lost: &Lost) -> bool {
        !page.pages.is_for_this_project() && examples::is_conventional(&lost.target)
    }

    fn plugin_holding<'p>(&self, path: &'p str) -> Option<&'p str> {
        paths::upwards(path).find(|dir| loadout::is_plugin(self.change.head(), dir))
    }

    fn message(
        &self,
        page: &Page<'_>,
        mention: &Mention,
        intent: Intent,
        lost: &Lost,
        fate: &Fate,
    ) -> String {
        let (named, page) = (code(&mention.path), code(paths::name(&page.source.path)));
        let verb = match (mention.form, intent) {
            (Form::Link, _) => "links to",
            (Form::Fenced, Intent::Needed | Intent::Consulted) => "tells the agent to use",
            _ => "names",
        };
        match fate {
            Fate::LeftBehind => format!(
                "After this change {named} no longer leads to {}.",
                code(&lost.target)
            ),
            Fate::Moved(path) => {
                let is_directory =
                    self.change.base().kind(&lost.target) == Some(EntryKind::Directory);
                format!(
                    "This change {} {named} to {}, but {page} still {verb} the old path.",
                    if is_directory { "moves" } else { "renames" },
                    code(&paths::relative(&lost.origin, path))
                )
            }
            Fate::Scattered => {
                format!("This change moves the files out of {named}, which {page} still {verb}.")
            }
            Fate::Deleted => format!("This change deletes {named}, which {page} still {verb}."),
        }
    }

    /// A script that is named without its directory, as after `cd scripts`, or as a module.
    fn by_name(&self, page: &Page<'_>, mention: &Mention) -> Option<Lost> {
        let target = self
            .scripts
            .get(mention.path.trim_start_matches("./"))
            .filter(|_| mention.form != Form::Link)?;
        let is_missing = page.origins.is_missing(self.change.head(), mention);
        is_missing.then(|| Lost {
            target: (*target).to_owned(),
            origin: page.pages.dir.to_owned(),
        })
    }

    fn had_line(&self, page: &Page<'_>, mention: &Mention) -> bool {
        let old_lines = self.old_lines.get_or_init(|| {
            self.old
                .documents()
                .flat_map(|page| page.text.lines())
                .map(start)
                .collect()
        });
        old_lines.contains(start(
            page.source.slice(page.source.line_at(mention.span.start)),
        ))
    }
}

/// Enough of a line to know it by, however long it is.
fn start(line: &str) -> &str {
    &line[..line.floor_char_boundary(1000)]
}
