//! Following the hosts' profiles from their roots. A host's reader calls the same methods for the paths that
//! its manifests name.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::descent::{Seekers, Step};
use super::unread::UnreadFile;
use super::walker::{DeadEnd, Walker};
use super::{LoadoutEntry, Position, roots};
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::common::{package, plugin_layout};
use crate::hosts::{Host, Hosts, Readers};
use crate::model::files::{EntryKind, Files};
use crate::model::loadout::{Place, Root};
use crate::model::unit::Kind;
use crate::syntax::ReadError;
use crate::text::paths;

/// A root as some hosts come to it.
#[derive(Debug, Clone)]
pub(in crate::hosts) struct SearchRoot {
    pub(in crate::hosts) place: Place,
    pub(in crate::hosts) is_plugin: bool,
    pub(in crate::hosts) readers: Readers,
}

impl SearchRoot {
    pub(in crate::hosts) fn project(dir: &str, readers: Readers) -> Self {
        Self {
            place: Place::plain(dir),
            is_plugin: false,
            readers,
        }
    }

    pub(in crate::hosts) fn plugin(place: Place, readers: Readers) -> Self {
        Self {
            place,
            is_plugin: true,
            readers,
        }
    }

    pub(in crate::hosts) fn entry_of(
        &self,
        format: &'static HostFile,
        place: Place,
    ) -> LoadoutEntry {
        LoadoutEntry {
            format: Some(format),
            ..self.entry(format.kind, place)
        }
    }

    pub(super) fn entry(&self, kind: Kind, place: Place) -> LoadoutEntry {
        LoadoutEntry {
            kind,
            root: Root {
                path: self.place.real.clone(),
                is_plugin: self.is_plugin,
            },
            format: None,
            readers: self.readers,
            refused_by: Hosts::NONE,
            missed: Vec::new(),
            place,
            scope: String::new(),
            position: Position::Searched,
            dead_end: None,
        }
    }
}

/// A directory of skills that is yet to be searched.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SkillsDirectory {
    root: Place,
    is_plugin: bool,
    relative: &'static str,
}

/// A directory on the way down from a directory of skills.
struct Descent {
    dir: Place,
    /// The hosts that look into it.
    seekers: Seekers,
    position: Position,
}

pub(in crate::hosts) struct Search<'a> {
    pub(super) walker: Walker<'a>,
    pub(super) entries: Vec<LoadoutEntry>,
    pub(super) outward_links: Vec<UnreadFile>,
    /// Several hosts read most of these, so each is searched once at the end, for all of them.
    skills_directories: BTreeMap<SkillsDirectory, Readers>,
    /// The links that are known to lead nowhere.
    dead_ends: FxHashSet<String>,
}

impl<'a> Search<'a> {
    pub(in crate::hosts) fn new(files: &'a dyn Files, follows: &'a dyn Fn(&Place) -> bool) -> Self {
        Self {
            walker: Walker::new(files, follows),
            entries: Vec::new(),
            outward_links: Vec::new(),
            skills_directories: BTreeMap::new(),
            dead_ends: FxHashSet::default(),
        }
    }

    pub(in crate::hosts) fn files(&self) -> &'a dyn Files {
        self.walker.files
    }

    /// Adds what each host loads when it starts in `dir`, and what `hosts` load from it as a plugin.
    pub(super) fn start_from(&mut self, dir: &str, hosts: Hosts) {
        for &host in Host::ALL {
            self.project(host, dir);
        }
        for host in hosts.iter() {
            plugin_layout::search(self, host, &Place::plain(dir));
        }
        if !hosts.is_empty() {
            let origin = SearchRoot::plugin(
                Place::plain(dir),
                Readers {
                    home: hosts,
                    all: hosts,
                },
            );
            self.lone_skill(&origin, "");
        }
    }

    /// Adds what `host` loads when it starts in `dir`.
    pub(super) fn project(&mut self, host: Host, dir: &str) {
        let profile = host.profile();
        for relative in profile.skills {
            self.skills(
                &SearchRoot::project(dir, Readers::new(&[host], &[])),
                relative,
            );
        }
        for relative in profile.visits {
            self.skills(
                &SearchRoot::project(dir, Readers::new(&[], &[host])),
                relative,
            );
        }
        profile.reader.search(self, dir);
        self.table(host, dir, |_| true);
    }

    /// The entries, and the links that lead out of the repository.
    pub(in crate::hosts) fn finish(mut self) -> (Vec<LoadoutEntry>, Vec<UnreadFile>) {
        for (directory, readers) in std::mem::take(&mut self.skills_directories) {
            let origin = SearchRoot {
                place: directory.root,
                is_plugin: directory.is_plugin,
                readers,
            };
            if let Some(dir) = self.walker.directory(&origin.place, directory.relative) {
                let scope = dir.real.clone();
                self.descend(
                    &origin,
                    Descent {
                        dir,
                        seekers: Seekers::new(readers),
                        position: Position::Searched,
                    },
                    &scope,
                );
            }
            self.settle(&origin, Kind::Skill);
        }
        // The links past the limit are errors, and reading all that came before them would take minutes.
        if self
            .entries
            .iter()
            .any(|entry| entry.dead_end == Some(ReadError::TooManyLinked))
        {
            self.entries
                .retain(|entry| entry.dead_end.is_some() || !entry.place.is_linked());
        }
        (self.entries, self.outward_links)
    }

    /// The directory at `relative`, if it is there and the search has to go into it.
    pub(in crate::hosts) fn directory(
        &mut self,
        origin: &SearchRoot,
        relative: &str,
    ) -> Option<Place> {
        let dir = self.walker.directory(&origin.place, relative);
        // The manifest that names a link to nowhere has the finding.
        self.walker
            .dead_ends
            .retain(|end| !matches!(end.error, ReadError::Missing | ReadError::LinkLoop));
        self.settle(origin, Kind::Plugin);
        dir.filter(|dir| (self.walker.follows)(dir))
    }

    /// Adds the file at `relative`.
    pub(in crate::hosts) fn file(&mut self, origin: &SearchRoot, relative: &str, kind: Kind) {
        if let Some((place, EntryKind::File | EntryKind::Link)) =
            self.walker.locate(&origin.place, relative)
        {
            self.entries.push(origin.entry(kind, place));
        }
        self.settle(origin, kind);
    }

    /// Adds the files at or below `relative` that `accepts` takes by their path from there.
    pub(in crate::hosts) fn each_file(
        &mut self,
        origin: &SearchRoot,
        relative: &str,
        kind: Kind,
        accepts: fn(&str) -> bool,
    ) {
        let top = paths::join(&origin.place.seen, relative);
        for place in self.walker.files_at(&origin.place, relative, &[""]) {
            if accepts(paths::below(&top, &place.seen).unwrap_or_default()) {
                self.entries.push(origin.entry(kind, place));
            }
        }
        self.settle(origin, kind);
    }

    /// Adds the Markdown files at or below `relative`, as agents or commands that share that directory.
    pub(in crate::hosts) fn markdown(&mut self, origin: &SearchRoot, relative: &str, kind: Kind) {
        self.markdown_in_scope(origin, relative, kind, relative);
    }

    /// The same where the names have to differ from those in another directory, `scope`.
    pub(in crate::hosts) fn markdown_in_scope(
        &mut self,
        origin: &SearchRoot,
        relative: &str,
        kind: Kind,
        scope: &str,
    ) {
        // Claude Code takes the ending in any case from a plugin, and only `.md` from a project.
        let endings: &[_] = if origin.is_plugin {
            &[".md", ".MD", ".Md", ".mD"]
        } else {
            &[".md"]
        };
        for place in self.walker.files_at(&origin.place, relative, endings) {
            // A directory of commands may hold whole skills.
            if kind == Kind::Command && paths::name(&place.real) == ENTRY_FILE {
                self.entries.push(origin.entry(Kind::Skill, place));
                continue;
            }
            let mut entry = origin.entry(kind, place);
            entry.scope = paths::join(&origin.place.seen, scope);
            // A plugin for several hosts keeps their agents side by side, and the name says whose each is.
            if let Some((host, _)) = roots::by_ending(&entry.place.seen)
                .filter(|(_, own)| origin.is_plugin && *own == kind)
            {
                entry.readers = Readers::new(&[host], &[]);
            }
            self.entries.push(entry);
        }
        self.settle(origin, kind);
    }

    /// Adds the skills in the directory at `relative`, as deep as each host looks.
    pub(in crate::hosts) fn skills(&mut self, origin: &SearchRoot, relative: &'static str) {
        let first = relative.split('/').next().unwrap_or(relative);
        if self
            .files()
            .kind(&paths::join(&origin.place.real, first))
            .is_none()
        {
            return;
        }
        let directory = SkillsDirectory {
            root: origin.place.clone(),
            is_plugin: origin.is_plugin,
            relative,
        };
        let readers = self.skills_directories.entry(directory).or_default();
        *readers = *readers | origin.readers;
    }

    /// Adds the skill at a path that a manifest names, and the skills in that directory.
    pub(in crate::hosts) fn listed_skills(&mut self, origin: &SearchRoot, relative: &str) {
        let Some(dir) = self.directory(origin, relative) else {
            return;
        };
        let own = if relative.is_empty() {
            Position::Alone
        } else {
            Position::Searched
        };
        let mut descent = Descent {
            dir,
            seekers: Seekers::new(origin.readers),
            position: Position::Searched,
        };
        if self.add_skill(origin, &descent.dir, &descent.seekers, own, "") {
            descent.seekers = descent.seekers.inside_a_skill();
            descent.position = Position::InSkill;
        }
        // Below the plugin's own root lies all of the plugin, and only its first level can be meant.
        if relative.is_empty() {
            for item in self.files().skim(&descent.dir.real).iter() {
                if item.kind == EntryKind::Directory {
                    self.lone_skill(origin, &item.name);
                }
            }
        } else {
            self.descend(origin, descent, "");
        }
        self.settle(origin, Kind::Skill);
    }

    /// Adds the skill whose directory is `relative`, which may hold much else.
    pub(in crate::hosts) fn lone_skill(&mut self, origin: &SearchRoot, relative: &str) {
        let dir = origin.place.join(relative);
        if (self.walker.follows)(&dir) {
            self.add_skill(
                origin,
                &dir,
                &Seekers::new(origin.readers),
                Position::Alone,
                "",
            );
        }
    }

    /// Whether `dir` is a skill.
    fn add_skill(
        &mut self,
        origin: &SearchRoot,
        dir: &Place,
        seekers: &Seekers,
        position: Position,
        scope: &str,
    ) -> bool {
        let Some(entry) = package::entry_in(self.files(), &dir.real) else {
            return false;
        };
        let Seekers { readers, missed } = match self.files().kind(&entry) {
            Some(EntryKind::Link) => seekers.through_a_linked_file(),
            _ => seekers.clone(),
        };
        let place = Place {
            seen: paths::join(&dir.seen, paths::name(&entry)),
            real: package::original(self.files(), entry),
        };
        let entry = origin.entry(Kind::Skill, place);
        self.entries.push(LoadoutEntry {
            readers,
            missed,
            position,
            scope: scope.to_owned(),
            ..entry
        });
        true
    }

    /// Goes on below every skill even where no host does, since an inner skill is no part of the outer one's
    /// bundle and would otherwise go unread.
    fn descend(&mut self, origin: &SearchRoot, top: Descent, scope: &str) {
        let top_seen = top.dir.seen.clone();
        let mut followed = FxHashSet::default();
        let mut waiting = vec![top];
        while let Some(Descent {
            dir,
            seekers,
            position,
        }) = waiting.pop()
        {
            for item in self.files().skim(&dir.real).iter() {
                // A link or a submodule in a skill belongs to that skill's bundle.
                let is_a_way = match item.kind {
                    EntryKind::File => false,
                    EntryKind::Directory => true,
                    EntryKind::Link | EntryKind::Submodule => position != Position::InSkill,
                };
                if !is_a_way {
                    continue;
                }
                let place = dir.join(&item.name);
                if item.kind == EntryKind::Link {
                    let is_stray = dir.seen != top_seen && !self.files().exists(&place.real);
                    if is_stray || !followed.insert(place.real.clone()) {
                        continue;
                    }
                }
                let Some(child) = self.walker.enter(place, item.kind) else {
                    continue;
                };
                if !(self.walker.follows)(&child) {
                    continue;
                }
                let seekers = seekers.after(&Step {
                    files: self.files(),
                    path: paths::below(&top_seen, &child.seen).unwrap_or(&item.name),
                    is_link: item.kind == EntryKind::Link,
                    in_plugin: origin.is_plugin,
                });
                let is_skill = self.add_skill(origin, &child, &seekers, position, scope);
                // A link to a directory above itself would make the whole repository one skill's inside.
                if !paths::within(&child.real, &dir.real) {
                    waiting.push(Descent {
                        dir: child,
                        seekers: if is_skill {
                            seekers.inside_a_skill()
                        } else {
                            seekers
                        },
                        position: if is_skill {
                            Position::InSkill
                        } else {
                            position
                        },
                    });
                }
            }
        }
    }

    /// Accounts for the dead ends that the walker met while it looked for units of `kind`.
    pub(super) fn settle(&mut self, origin: &SearchRoot, kind: Kind) {
        for DeadEnd { place, error } in std::mem::take(&mut self.walker.dead_ends) {
            if !self.dead_ends.insert(place.seen.clone()) {
                continue;
            }
            let is_for_skills = place
                .seen
                .split('/')
                .any(|name| matches!(name, "skills" | "skill"));
            match error {
                ReadError::InSubmodule => self.entries.push(origin.entry(Kind::Submodule, place)),
                // Such a link may work in every checkout that matters, as one into a sibling repository does.
                ReadError::Outside if !is_for_skills => self.outward_links.push(UnreadFile {
                    place,
                    hosts: origin.readers.all,
                    leads_outside: true,
                }),
                _ => self.entries.push(LoadoutEntry {
                    dead_end: Some(error),
                    ..origin.entry(kind, place)
                }),
            }
        }
    }
}
