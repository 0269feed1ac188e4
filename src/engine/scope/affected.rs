//! Which of the hosts' untouched units depend on something that a change did.
//!
//! Every unit is asked, so each test starts with what is cheapest: the change alone, then the listings, then a
//! look at the entry file's text. A unit is read in full only when those leave a doubt.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rayon::prelude::*;

use super::found_units::FoundUnits;
use super::importers::Importers;
use super::{submodule, touched};
use crate::checks::drift::{self, Pinning};
use crate::checks::finder::{Touched, Untouched};
use crate::checks::kept_texts;
use crate::hosts::claude_code::json_files::PLUGIN_FILE;
use crate::hosts::common::bundle::{self, Bundle};
use crate::hosts::common::references::{self, Origins};
use crate::hosts::common::skill::{effective_name, is_markdown};
use crate::hosts::common::tools;
use crate::hosts::loadout::{self, Found, LoadoutEntry};
use crate::model::files::{EntryKind, Files};
use crate::model::grant::Grants;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit, UnitId};
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::Depth;
use crate::text::{paths, uri};

/// What a look at the untouched units shows.
#[derive(Default)]
pub(super) struct Dependents {
    pub(super) affected: BTreeSet<UnitId>,
    /// The skills that are pinned to this repository, if the change is more than an edit of text.
    pub(super) pinned_here: BTreeMap<UnitId, String>,
}

/// Looks at the head's units other than `in_scope`.
pub(super) fn among(
    head: &FoundUnits<'_>,
    touched: &Touched<'_>,
    in_scope: &BTreeSet<UnitId>,
) -> Dependents {
    // What went with its directory is found by the name of that directory.
    let is_telling = |path: &&str| !touched.gone.contains(paths::parent(path));
    let facts = ChangeFacts {
        touched,
        head: head.reach.files,
        gone_names: search_for(touched.gone.iter().copied().filter(is_telling)),
        changed_names: search_for(touched.beyond_skill_text.iter().copied()),
        altered_agents: altered(touched, Kind::Agent),
        altered_skills: altered(touched, Kind::Skill),
        moved_names: touched
            .names
            .iter()
            .map(|identity| (identity.kind, identity.name.as_str()))
            .collect(),
        redeclared: submodule::redeclared(touched.change),
        edits_only_settings: edits_only_settings(touched),
        shifted_texts: shifted_texts(touched),
        importers: Importers::of(head, touched.change),
    };
    let untouched = head
        .loadouts
        .units
        .par_iter()
        .filter(|found| !in_scope.contains(&found.id));
    let judged = untouched.map(|found| {
        let unit = Untouched::new(facts.head, &found.id);
        let pinning = facts.pinning(found, &unit);
        let is_touched = |it: &Pinning| it.is_touched_by(touched.change, touched.is_home);
        let is_affected =
            pinning.as_ref().is_some_and(is_touched) || facts.is_affected(found, &unit);
        let root = pinning.and_then(|it| it.root_at_home(touched.is_home));
        (
            is_affected.then(|| found.id.clone()),
            root.map(|root| (found.id.clone(), root)),
        )
    });
    let (affected, pinned_here): (Vec<_>, Vec<_>) = judged.unzip();
    Dependents {
        affected: affected.into_iter().flatten().collect(),
        pinned_here: pinned_here.into_iter().flatten().collect(),
    }
}

/// What the change did, in the forms that the tests need.
struct ChangeFacts<'a> {
    touched: &'a Touched<'a>,
    head: &'a dyn Files,
    gone_names: Option<AhoCorasick>,
    changed_names: Option<AhoCorasick>,
    /// The names of those that go, move, take another name or get other tools.
    altered_agents: BTreeSet<&'a str>,
    altered_skills: BTreeSet<&'a str>,
    /// The names that some unit gained or lost.
    moved_names: BTreeSet<(Kind, &'a str)>,
    redeclared: BTreeSet<String>,
    edits_only_settings: bool,
    shifted_texts: BTreeSet<&'a str>,
    importers: Importers<'a>,
}

impl ChangeFacts<'_> {
    fn is_affected(&self, found: &Found, unit: &Untouched<'_>) -> bool {
        match found.id.kind {
            Kind::Submodule => self.redeclared.contains(&found.id.path),
            _ if self.is_link_to_a_change(&found.id.path) => true,
            _ if self.importers.may_include(found, unit)
                && self.importers.include(&self.load(found)) =>
            {
                true
            }
            Kind::Program => false,
            Kind::Skill => self.affects_prompt(found, unit) || self.affects_bundle(found, unit),
            Kind::Agent | Kind::Command if found.entries.iter().all(is_markdown_prompt) => {
                self.affects_prompt(found, unit)
            }
            Kind::Agent | Kind::Command => {
                self.affects_prompt(found, unit) || self.reaches_a_change(&self.load(found))
            }
            Kind::Instructions => {
                let unit = self.load(found);
                let mut texts = unit.sources.iter();
                self.reaches_a_change(&unit)
                    || texts.any(|text| self.shifted_texts.contains(&*text.path))
            }
            _ => self.affects_config(&self.load(found)),
        }
    }

    fn load(&self, found: &Found) -> Unit {
        loadout::load(self.head, found)
    }

    fn is_link_to_a_change(&self, path: &str) -> bool {
        self.head.kind(path) == Some(EntryKind::Link) && self.touched.reaches(path)
    }

    /// Whether the change does more than edit the Markdown of skills, agents and commands.
    fn moves_files(&self) -> bool {
        !self.touched.gone.is_empty() || !self.touched.beyond_skill_text.is_empty()
    }

    /// Whether the change edits or removes a script that the unit runs or imports, or a file of hooks that it names.
    fn reaches_a_change(&self, unit: &Unit) -> bool {
        let mut named = unit.named_paths.iter();
        named.any(|path| self.touched.reaches(path))
            || (unit.commands().next().is_some() && self.importers.include(unit))
    }

    fn affects_config(&self, unit: &Unit) -> bool {
        let (touched, base) = (self.touched, self.touched.change.base());
        let comes_or_goes =
            |path: &str| touched.reaches(path) && base.exists(path) != self.head.exists(path);
        let plugins = unit
            .config()
            .map(|config| config.file.plugins())
            .unwrap_or_default();
        let names_a_change = plugins.iter().any(|plugin| {
            let Some(root) = &plugin.root else {
                return false;
            };
            let mut components = plugin
                .paths()
                .into_iter()
                .filter_map(|(_, path)| plugin.locate(path));
            comes_or_goes(root)
                || touched.reaches(&paths::join(root, PLUGIN_FILE))
                || components.any(|path| comes_or_goes(&path))
        });
        names_a_change || self.reaches_a_change(unit)
    }

    /// A skill, an agent or a command may share a name with another, name one, or run a script.
    fn affects_prompt(&self, found: &Found, unit: &Untouched<'_>) -> bool {
        let kind = found.id.kind;
        let (key, targets) = match kind {
            Kind::Agent => ("skills", &self.altered_skills),
            _ => ("agent", &self.altered_agents),
        };
        let may_share_a_name = self
            .moved_names
            .range((kind, "")..)
            .next()
            .is_some_and(|(own, _)| *own == kind);
        if kind == Kind::Skill && self.edits_only_settings {
            return false;
        }
        if !may_share_a_name && targets.is_empty() && !self.moves_files() {
            return false;
        }
        let Some(entry) = unit.entry() else {
            return false;
        };
        (may_share_a_name && self.shares_a_name(found, entry))
            || names_one_of(entry, key, targets)
            || (self.may_reach_a_change(entry) && self.reaches_a_change(&self.load(found)))
            || self.names_a_changed_file(found, entry)
            || (kind != Kind::Skill && self.agent_loses_a_file(found, entry))
    }

    fn may_reach_a_change(&self, entry: &Source) -> bool {
        let may_import_one = || {
            self.changed_names
                .as_ref()
                .is_some_and(|names| has_whole_name(names, &entry.text))
        };
        self.moves_files() && (may_run_something(entry) || may_import_one())
    }

    /// Whether it sends the agent to a file of its plugin that the change edits.
    fn names_a_changed_file(&self, found: &Found, entry: &Source) -> bool {
        let may_name_one =
            |names| entry.text.contains("CLAUDE_PLUGIN_ROOT") && has_whole_name(names, &entry.text);
        self.changed_names.as_ref().is_some_and(may_name_one)
            && self.load(found).prompt().is_some_and(|prompt| {
                let named = prompt.plugin_files(self.head);
                named
                    .iter()
                    .any(|path| self.touched.change.file(path).is_some())
            })
    }

    fn shares_a_name(&self, found: &Found, entry: &Source) -> bool {
        // A skill's name is known without its bundle, and there may be very many skills.
        if found.id.kind == Kind::Skill {
            let frontmatter = Frontmatter::parse(entry);
            let mut dirs = found
                .entries
                .iter()
                .map(|entry| paths::parent(&entry.place.seen));
            let is_moved = |name: String| self.moved_names.contains(&(Kind::Skill, &name));
            if !dirs.any(|dir| effective_name(&frontmatter, dir).is_some_and(is_moved)) {
                return false;
            }
        }
        self.load(found)
            .identity()
            .is_some_and(|identity| self.touched.names.contains(&identity))
    }

    fn agent_loses_a_file(&self, found: &Found, entry: &Source) -> bool {
        if self.touched.gone.is_empty() || !entry.text.contains("CLAUDE_") {
            return false;
        }
        let unit = self.load(found);
        let Some(agent) = unit.agent() else {
            return false;
        };
        agent.mentions().iter().any(|mention| {
            let path = paths::join(&agent.location.root.path, &mention.path);
            self.touched.reaches(&path) && !self.head.exists(&path)
        })
    }

    fn affects_bundle(&self, found: &Found, unit: &Untouched<'_>) -> bool {
        if found.entries.iter().any(|entry| entry.dead_end.is_some()) {
            return false;
        }
        let bundle = bundle::list(self.head, &found.id.path, found.is_installed());
        self.links_to_a_change(found, &bundle) || self.skill_loses_a_file(found, unit, &bundle)
    }

    fn links_to_a_change(&self, found: &Found, bundle: &Bundle) -> bool {
        let change = self.touched.change;
        let has_a_changed_file = bundle.files.iter().any(|file| {
            (file.is_linked() && change.file(&file.real).is_some())
                || self.is_link_to_a_change(&file.real)
        });
        // Behind a link to a directory above, only what the skill names counts.
        let may_name_one = bundle.is_partial && !bundle.links.is_empty();
        has_a_changed_file
            || bundle.links.iter().any(|link| self.touched.reaches(link))
            || (may_name_one
                && self
                    .load(found)
                    .sources
                    .iter()
                    .any(|source| change.file(&source.path).is_some()))
    }

    /// What a skill records of its source, if the change can be one to that source.
    fn pinning(&self, found: &Found, unit: &Untouched<'_>) -> Option<Pinning> {
        let is_there = found.entries.iter().all(|entry| entry.dead_end.is_none());
        if found.id.kind != Kind::Skill || !is_there || !self.moves_files() {
            return None;
        }
        let dir = paths::parent(&found.id.path);
        let pins_itself =
            || !self.edits_only_settings && unit.entry().is_some_and(drift::may_pin_itself);
        if !drift::has_files_of_a_pin(self.head, dir) && !pins_itself() {
            return None;
        }
        Pinning::of(self.head, self.load(found).skill()?)
    }

    fn skill_loses_a_file(&self, found: &Found, unit: &Untouched<'_>, bundle: &Bundle) -> bool {
        let Some(names) = &self.gone_names else {
            return false;
        };
        let has_a_name = |document: &Source| has_whole_name(names, &document.text);
        let others = bundle.files.iter().filter(|file| is_markdown(&file.real));
        let mut others = others.filter_map(|file| kept_texts::read(self.head, &file.real));
        if !unit.entry().is_some_and(has_a_name) && !others.any(|document| has_a_name(&document)) {
            return false;
        }
        let unit = self.load(found);
        let Some(skill) = unit.skill() else {
            return false;
        };
        skill.documents().any(|document| {
            let origins = Origins::of(skill, &document.path);
            let mentions = references::mentions_in(skill, document, Depth::Words);
            let is_lost =
                |mention| references::lost(self.touched.change, skill, &origins, mention).is_some();
            mentions.iter().any(is_lost)
        })
    }
}

/// Whether a look at the text tells what the agent or command runs. One in TOML has to be read.
fn is_markdown_prompt(entry: &LoadoutEntry) -> bool {
    is_markdown(&entry.place.seen)
}

/// Whether all that the change does is add or edit files of settings, hooks or servers. The text rules read those as
/// units of their own, so no skill is opened to see whether it names one.
fn edits_only_settings(touched: &Touched<'_>) -> bool {
    let is_harmless = |pair: &&Pair| {
        let text =
            |unit: &Option<Unit>| unit.as_ref().and_then(|unit| unit.sources.first().cloned());
        match (text(&pair.base), text(&pair.head)) {
            (Some(old), Some(new)) => !touched::changes_commands(&old, &new),
            (_, new) => new.is_some_and(|new| new.signs().commands.is_empty()),
        }
    };
    let units = touched.pairs.iter().filter(is_harmless).map(Pair::unit);
    let settings: BTreeSet<_> = units
        .filter(|unit| unit.id.kind.holds_for_its_root())
        .map(|unit| &unit.id.path)
        .collect();
    touched.gone.is_empty()
        && touched
            .change
            .files()
            .iter()
            .all(|file| settings.contains(&file.path))
}

/// The files that some instruction file starts or ceases to bring in. Their faults are no news if another brings them too.
fn shifted_texts<'a>(touched: &Touched<'a>) -> BTreeSet<&'a str> {
    let texts = |unit: &'a Option<Unit>| -> BTreeSet<_> {
        let sources = unit.iter().flat_map(|unit| &unit.sources);
        sources.map(|source| source.path.as_str()).collect()
    };
    let pairs = touched
        .pairs
        .iter()
        .filter(|pair| pair.unit().id.kind == Kind::Instructions);
    pairs
        .flat_map(|pair| &texts(&pair.base) ^ &texts(&pair.head))
        .collect()
}

/// The base's names for the units of `kind` that go, move, take another name or get other tools.
fn altered<'a>(touched: &Touched<'a>, kind: Kind) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for pair in touched.pairs.iter().filter(|pair| is_altered(pair)) {
        if let Some(unit) = pair.base.as_ref().filter(|unit| unit.id.kind == kind) {
            names.extend(unit.name.as_deref());
            names.extend(unit.skill().and_then(|skill| skill.dir_name()));
        }
    }
    names
}

fn is_altered(pair: &Pair) -> bool {
    fn tools(unit: &Unit) -> Vec<(Option<Vec<&str>>, Vec<&str>)> {
        let toolsets = unit
            .grants()
            .filter_map(|grants: &Grants| grants.tools.as_ref());
        toolsets
            .map(|tools| (tools.listed().map(written), written(tools.denials())))
            .collect()
    }
    fn written(entries: &[crate::model::grant::ListedPermission]) -> Vec<&str> {
        entries.iter().map(|entry| entry.written.as_str()).collect()
    }
    let (Some(old), Some(new)) = (&pair.base, &pair.head) else {
        return true;
    };
    old.id != new.id
        || old.identity() != new.identity()
        || old.name != new.name
        || tools(old) != tools(new)
}

/// A quick test of the frontmatter that spares most files a parse. An escape could spell any key.
fn may_have(entry: &Source, key: &str) -> bool {
    let top = entry.text.split("\n---\n").next().unwrap_or_default();
    top.contains(key) || top.contains('\\')
}

fn may_run_something(entry: &Source) -> bool {
    ["hooks", "mcpServers", "mcp-servers", "mcp_servers"]
        .iter()
        .any(|key| may_have(entry, key))
        || ["!`", "```!"]
            .iter()
            .any(|opener| entry.text.contains(opener))
}

fn names_one_of(entry: &Source, key: &str, targets: &BTreeSet<&str>) -> bool {
    if targets.is_empty() || !may_have(entry, key) {
        return false;
    }
    let frontmatter = Frontmatter::parse(entry);
    let named = frontmatter
        .get(key)
        .map(|node| tools::entries(entry, node))
        .unwrap_or_default();
    named.iter().any(|(_, name)| {
        name.rsplit(':')
            .next()
            .is_some_and(|name| targets.contains(name))
    })
}

/// A search for the last segment of each of `paths`, as prose or a link would write it.
fn search_for<'a>(paths: impl Iterator<Item = &'a str>) -> Option<AhoCorasick> {
    const IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')');
    let mut names = BTreeSet::new();
    for path in paths {
        let name = paths::name(path);
        names.extend([
            name.to_owned(),
            name.replace(' ', "%20"),
            utf8_percent_encode(name, IN_LINKS).to_string(),
            uri::encode(name),
        ]);
    }
    if names.is_empty() {
        None
    } else {
        AhoCorasick::new(&names).ok()
    }
}

/// Whether one of `names` stands in `text` as more than a piece of a longer name.
fn has_whole_name(names: &AhoCorasick, text: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '-';
    names.find_overlapping_iter(text).any(|found| {
        !text[..found.start()].ends_with(continues) && !text[found.end()..].starts_with(continues)
    })
}
