//! Reads a pin's two trees from the place that `source.rs` chose, fetches what that place lacks, and words the gap
//! where neither works.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fetch::{Mirror, NotFetched};
use super::source::OpenedSource;
use crate::checks::drift::formats::pin::{self, Pin, Repository};
use crate::checks::drift::pinned::{self, Origin, Pinning};
use crate::checks::lookup::Lookup;
use crate::model::gap::{Gap, Provenance, SourceState};
use crate::repo::fetch::FetchErrorKind;
use crate::repo::{Checkout, Objects, Snapshot, Unresolved};
use crate::text::digest::{is_commit_id, is_hex};
use crate::text::phrase::{code, shell_word};

const NOT_GIT: &str = "not a git working tree";

/// The search for one pin's source.
pub(super) struct Search<'a> {
    pub(super) lookup: &'a Lookup<'a>,
    pub(super) pinning: &'a Pinning,
    pub(super) pin: &'a Pin,
    /// Where to fetch it from, which a submodule knows better than the pin.
    pub(super) address: Option<Repository>,
}

impl Search<'_> {
    pub(super) fn own(&self, side: &Snapshot) -> OpenedSource {
        let head = side.commit().map(str::to_owned);
        let mut opened = OpenedSource::new(Origin::Own, head, Err("the source is this repository"));
        opened.now = Some(side.clone());
        if self.pin.commit.is_empty() {
            return opened;
        }
        if side.objects().is_none() {
            let reason =
                "the skill pins a commit of its own repository, and this directory is in none";
            let command = format!("skillwire -C CLONE drift {}", self.pinning.argument());
            opened.gap = Some(Gap::lasting("unknown-commit", reason.to_owned()).command(command));
            return opened;
        }
        let home = (!self.pin.is_id() || self.lookup.settings.surveys_sources)
            .then(|| Checkout::open(&self.lookup.settings.root).ok().flatten())
            .flatten();
        let is_at_hand = |(path, id): (&String, &String)| {
            super::content_id(self.pinning, side, path).as_ref() == Some(id)
                || side.objects().is_some_and(|objects| objects.has(id))
        };
        let remote = || match &self.pinning.blobs {
            blobs if !blobs.is_empty() && blobs.iter().all(is_at_hand) => None,
            _ => self.lookup.home_mirror().or_else(|| {
                let url = self
                    .lookup
                    .home_names()
                    .iter()
                    .find_map(|home| home.https_url(&self.lookup.settings.github));
                Some(
                    self.lookup
                        .mirror(&url.filter(|_| self.lookup.settings.online)?),
                )
            }),
        };
        let then = self.at_pin(
            side.objects().map(Objects::with_own_errors),
            home.as_ref(),
            &remote,
            ".",
        );
        opened.then = opened.keep(then);
        opened.compared.newer_tag = self.newer_tag_in(home.as_ref(), opened.then.as_ref());
        opened
    }

    pub(super) fn directory(&self, dir: &Path, shown: &str) -> OpenedSource {
        let origin = Origin::Checkout(shown.to_owned());
        // An unpacked archive below the workspace is no checkout of the source.
        let is_other =
            |checkout: &Checkout| checkout.root().as_ref() != Some(&self.lookup.settings.root);
        let found = Checkout::open(dir).map(|found| found.filter(is_other));
        let Some((checkout, head)) = found.as_ref().ok().and_then(|found| {
            found
                .as_ref()
                .and_then(|checkout| Some((checkout, checkout.resolve("HEAD")?)))
        }) else {
            let cause = found
                .err()
                .unwrap_or_else(|| "it is not a git repository with a commit".to_owned());
            let reason = format!("{} cannot show the source at the pin: {cause}", code(shown));
            return OpenedSource {
                gap: Some(self.wanted(reason)),
                ..OpenedSource::new(origin, None, Err(NOT_GIT))
            };
        };
        let is_at_pin = checkout
            .root()
            .map(|_| self.is_at(&head, Some(checkout)))
            .ok_or(NOT_GIT);
        self.local(
            OpenedSource::new(origin, Some(head), is_at_pin),
            Some(checkout),
            shown,
        )
    }

    pub(super) fn submodule(&self, path: &str, side: &Snapshot) -> OpenedSource {
        let checkout = self
            .inside_workspace(path)
            .and_then(|dir| Checkout::open(&dir).ok().flatten());
        let on_disk = checkout
            .as_ref()
            .filter(|_| side.directory().is_some())
            .and_then(|one| one.resolve("HEAD"));
        let head = on_disk.or_else(|| side.id(path)).unwrap_or_default();
        let is_at_pin = Ok(self.is_at(&head, checkout.as_ref()));
        let opened = OpenedSource::new(Origin::Submodule(path.to_owned()), Some(head), is_at_pin);
        let mut opened = self.local(opened, checkout.as_ref(), path);
        if let Some(gap) = opened.gap.take_if(|_| checkout.is_none()) {
            let reason = format!(
                "the submodule {} is not checked out, so the skill was not checked against it",
                code(path)
            );
            let command = format!("git submodule update --init -- {}", shell_word(path));
            opened.gap = Some(Gap {
                kind: "source-unavailable",
                reason,
                command: Some(command),
                ..gap
            });
        }
        opened
    }

    /// Reads both trees from a checkout, and fetches what it lacks.
    fn local(
        &self,
        mut opened: OpenedSource,
        checkout: Option<&Checkout>,
        shown: &str,
    ) -> OpenedSource {
        let (objects, head) = (
            checkout.and_then(Checkout::objects),
            opened.compared.head.clone().unwrap_or_default(),
        );
        let remote = || Some(self.lookup.mirror(&self.url()?));
        let now = objects
            .as_ref()
            .and_then(|objects| objects.snapshot(&head).ok())
            .map_or_else(
                || {
                    remote()
                        .ok_or(NotFetched::Offline)
                        .and_then(|mirror| mirror.commit(&head))
                        .map_err(|not_fetched| self.missing_commit(&head, not_fetched, shown))
                },
                Ok,
            );
        opened.now = opened.keep(now);
        if self.pin.names(&head) {
            opened.then = opened.now.clone();
        } else if !self.pin.commit.is_empty() {
            opened.then = opened.keep(self.at_pin(objects, checkout, &remote, shown));
        }
        opened.compared.newer_tag = self.newer_tag_in(checkout, opened.then.as_ref());
        // A branch has moved on by the time that it would be the remedy.
        let leads_back = |name: &&str| {
            checkout
                .and_then(|one| one.resolve(name))
                .is_some_and(|id| self.pin.names(&id))
        };
        opened.compared.way_back = self
            .pinning
            .text(pin::REF)
            .filter(leads_back)
            .unwrap_or_default()
            .to_owned();
        opened.provenance = checkout.map(|_| Provenance {
            name: self.name(),
            state: SourceState::Local,
            age_seconds: None,
            error: None,
        });
        opened
    }

    pub(super) fn fetched(&self) -> OpenedSource {
        let nowhere = |gap| OpenedSource {
            gap: Some(gap),
            ..OpenedSource::new(Origin::Nowhere, None, Err("the source is not available"))
        };
        let name = code(&self.name());
        let Some(url) = self.url() else {
            return nowhere(self.wanted(format!(
                "the source {name} is not in this workspace, and has no https address to fetch"
            )));
        };
        let mirror = self.lookup.mirror(&url);
        let (tip, provenance) = match mirror.tip(&self.name()) {
            Ok(tip) => tip,
            Err(NotFetched::Offline) => {
                return nowhere(self.wanted(format!(
                    "the source {name} is not available locally, so the pin and its citations were not checked"
                )));
            }
            Err(NotFetched::Failed(error)) => {
                let gap = self.wanted(format!("the source {name} could not be fetched: {error}"));
                return nowhere(Gap {
                    transient: error.kind == FetchErrorKind::Transient,
                    ..gap
                });
            }
        };
        let mut opened = OpenedSource::new(
            Origin::Fetched,
            tip.commit().map(str::to_owned),
            Err(NOT_GIT),
        );
        if tip.commit().is_some_and(|head| self.pin.names(head)) {
            opened.then = Some(tip.clone());
        } else if !self.pin.commit.is_empty() {
            let then = self
                .by_fetch(&mirror)
                .map_err(|not_fetched| self.missing_commit(&self.pin.commit, not_fetched, ""));
            opened.then = opened.keep(then);
        }
        opened.compared.newer_tag = self.newer_tag_at(&mirror, opened.then.as_ref());
        OpenedSource {
            now: Some(tip),
            provenance: Some(provenance),
            ..opened
        }
    }

    /// A clone that the skill's files point at, if it lies in the workspace.
    pub(super) fn nested(&self) -> Option<(PathBuf, String)> {
        let named = self.pin.repository.as_ref()?;
        let is_source = |dir: &PathBuf| {
            let remotes = Checkout::open(dir)
                .ok()
                .flatten()
                .map(|one| one.remotes())
                .unwrap_or_default();
            remotes.is_empty()
                || remotes
                    .iter()
                    .any(|remote| Repository::parse(remote).fits(named))
        };
        let is_stack = self
            .pinning
            .home
            .as_ref()
            .is_some_and(|home| home.is_stack());
        let mut written = named
            .directory()
            .into_iter()
            .chain(self.pinning.roots().filter(|_| !is_stack));
        written.find_map(|path| {
            Some((
                self.inside_workspace(path).filter(is_source)?,
                path.to_owned(),
            ))
        })
    }

    /// Git commits no entry named `.git`, so a change cannot have made this directory a repository.
    fn inside_workspace(&self, written: &str) -> Option<PathBuf> {
        let root = &self.lookup.settings.root;
        let from_root = Path::new(written)
            .strip_prefix(root)
            .map_or(written.into(), Path::to_string_lossy);
        let dir = root.join(pinned::inside(&from_root)?).canonicalize().ok()?;
        (dir.starts_with(root) && dir != *root && dir.join(".git").exists()).then_some(dir)
    }

    fn is_at(&self, head: &str, checkout: Option<&Checkout>) -> bool {
        self.pin.names(head) || self.as_ref_in(checkout).as_deref() == Some(head)
    }

    fn as_ref_in(&self, checkout: Option<&Checkout>) -> Option<String> {
        checkout
            .filter(|_| !is_hex(&self.pin.commit))?
            .resolve(&self.pin.commit)
    }

    fn at_pin(
        &self,
        objects: Option<Objects>,
        checkout: Option<&Checkout>,
        remote: &dyn Fn() -> Option<Arc<Mirror>>,
        shown: &str,
    ) -> Result<Snapshot, Gap> {
        let written = self
            .as_ref_in(checkout)
            .unwrap_or_else(|| self.pin.commit.clone());
        match objects.map_or(Err(Unresolved::Absent), |objects| {
            objects.by_prefix(&written)
        }) {
            Ok(tree) => Ok(tree),
            Err(Unresolved::Ambiguous) => {
                let (pin, name) = (code(&written), code(&self.name()));
                let reason = format!(
                    "the pin {pin} is ambiguous: it matches several git objects of {name}. Write the full id"
                );
                let command = format!(
                    "git -C {} rev-parse --disambiguate={written}",
                    shell_word(shown)
                );
                Err(Gap::lasting("ambiguous-commit", reason).command(command))
            }
            Err(Unresolved::Absent) => {
                let fetched = remote()
                    .ok_or(NotFetched::Offline)
                    .and_then(|mirror| self.by_fetch(&mirror));
                fetched.map_err(|not_fetched| self.missing_commit(&written, not_fetched, shown))
            }
        }
    }

    /// Servers take no short id, so that is sought at the ref which the skill names.
    fn by_fetch(&self, mirror: &Mirror) -> Result<Snapshot, NotFetched> {
        let written = &self.pin.commit;
        let id = match self.pinning.text(pin::REF) {
            _ if is_commit_id(written) => None,
            _ if !self.pin.is_id() => mirror.named(written)?,
            Some(name) => mirror.named(name)?.filter(|id| self.pin.names(id)),
            None => None,
        };
        mirror.commit(id.as_ref().unwrap_or(written))
    }

    /// The gap for a commit that is neither in the checkout `shown`, if there is one, nor to be fetched.
    fn missing_commit(&self, commit: &str, not_fetched: NotFetched, shown: &str) -> Gap {
        let place = match shown {
            "." => "this clone".to_owned(),
            "" => code(&self.name()),
            _ => code(shown),
        };
        let (cause, transient) = match not_fetched {
            NotFetched::Offline => (String::new(), false),
            NotFetched::Failed(error) => (
                format!(" ({error})"),
                error.kind == FetchErrorKind::Transient,
            ),
        };
        let reason = format!(
            "the commit {} is not in {place}{cause}, so the skill was not checked against it",
            code(commit)
        );
        let gap = Gap {
            kind: "unknown-commit",
            transient,
            ..self.wanted(reason)
        };
        match (shown, is_commit_id(commit)) {
            ("", _) => gap,
            (_, true) => gap.command(format!(
                "git -C {} fetch origin {commit}",
                shell_word(shown)
            )),
            (_, false) => gap.command(format!(
                "git -C {} fetch --tags --depth=2147483647 origin",
                shell_word(shown)
            )),
        }
    }

    /// A gap whose command gets the source and checks the skill against it.
    fn wanted(&self, reason: String) -> Gap {
        let skill = self.pinning.argument();
        let check = |dir: &str| {
            format!(
                "skillwire drift {skill} --source {}",
                shell_word(&format!("{}={dir}", self.name()))
            )
        };
        let command = match self
            .address
            .as_ref()
            .and_then(|one| Some((self.url()?, one.short_name())))
        {
            Some((url, name)) => {
                let dir = format!("../{name}");
                format!(
                    "git clone {} {} && {} --allow-workspace-drift",
                    shell_word(&url),
                    shell_word(&dir),
                    check(&dir)
                )
            }
            None => check("DIR"),
        };
        Gap::lasting("source-unavailable", reason).command(command)
    }

    fn url(&self) -> Option<String> {
        self.address
            .as_ref()?
            .https_url(&self.lookup.settings.github)
    }

    fn name(&self) -> String {
        let named = self.pin.repository.as_ref().or(self.address.as_ref());
        named.map_or_else(|| "this repository".to_owned(), Repository::name)
    }
}
