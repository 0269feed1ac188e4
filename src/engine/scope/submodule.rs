//! Submodules that hold skills. Their files are in another repository, so only the pin can be read.

use std::collections::BTreeSet;

use super::{excludes, placement, skill};
use crate::checks::drift::{self, Install, Keeper, install_origin};
use crate::checks::finder::{Affected, Finder, Touched};
use crate::model::files::{EntryKind, Files};
use crate::model::gap::Gap;
use crate::model::unit::{Kind, Location, Unit, UnitId};
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::shell_word;

pub(super) struct Submodules;

impl Finder for Submodules {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::Submodule]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        (kind == EntryKind::Submodule && holds_skills(files, path)).then(|| UnitId {
            path: path.to_owned(),
            kind: Kind::Submodule,
        })
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        let mut unit = Unit::unread(id);
        let path = id.path.as_str();
        let mut install = Install::new(Keeper::Submodule, path, Location::File(path.to_owned()));
        install.pin = files.submodule(path);
        let declared = files.text(drift::SUBMODULES_FILE).ok().and_then(|source| {
            let (_, url) = drift::parse_submodules(&source)
                .into_iter()
                .rfind(|(at, url)| *at == path && !url.is_empty())?;
            Some((
                install_origin(url),
                Location::Text(source.clone(), Span::of(url, &source.text)),
            ))
        });
        match declared {
            Some((install_origin, location)) => {
                (install.origin, install.location) = (Some(install_origin), location)
            }
            None => install.faults.push((
                install.location.clone(),
                "is a submodule with no `url` in `.gitmodules`, so a clone gets an empty directory"
                    .to_owned(),
            )),
        }
        let word = shell_word(&if path.starts_with('-') {
            format!("./{path}")
        } else {
            path.to_owned()
        });
        let gap = Gap::lasting(
            "submodule",
            "the skills in this submodule were not read, since they are in another repository",
        );
        unit.gaps.push(gap.at(path).command(format!(
            "git submodule update --init {word} && skillwire -C {word} check"
        )));
        unit.set_document(vec![install]);
        unit
    }

    fn affected<'a>(&self, _: &'a Touched<'a>) -> Option<Affected<'a>> {
        None
    }

    /// Those whose declaration changed, and those that a new link leads into.
    fn dependents(&self, touched: &Touched<'_>) -> Vec<UnitId> {
        let (change, head) = (touched.change, touched.change.head());
        let links = change
            .files()
            .iter()
            .filter(|file| file.after == Some(EntryKind::Link));
        let mut reached: Vec<_> = links
            .filter_map(|link| excludes::destination(head, &link.path))
            .collect();
        if change.file(drift::SUBMODULES_FILE).is_some() {
            let [old, new] = [change.base(), head].map(|side| {
                let source = side.text(drift::SUBMODULES_FILE);
                let each = source
                    .iter()
                    .flat_map(|source| drift::parse_submodules(source));
                each.map(|(path, url)| (path.to_owned(), url.to_owned()))
                    .collect::<BTreeSet<_>>()
            });
            reached.extend(old.symmetric_difference(&new).map(|(path, _)| path.clone()));
        }
        reached
            .iter()
            .flat_map(|path| self.owners(head, path))
            .collect()
    }

    fn is_hidden_in_tests(&self, _: Kind) -> bool {
        true
    }
}

/// Judged from outside: a host loads from there, a host's link or a manifest leads there, or its name says so.
fn holds_skills(files: &dyn Files, path: &str) -> bool {
    // One inside a skill is source code that the skill describes or uses.
    let in_skill = skill::package_of(files, path).is_some_and(|id| id.path.contains('/'));
    let leads_here =
        |targets: Vec<String>| targets.iter().any(|target| paths::within(path, target));
    let is_home = || {
        placement::readers_of_directory(files, &paths::join(path, "skills")).is_some()
            && paths::name(path).starts_with('.')
    };
    (!in_skill
        && (paths::name(path).to_lowercase().contains("skills")
            || placement::is_loaded_by_a_host(files, path)
            || is_home()))
        || leads_here(excludes::linked(files))
        || paths::ancestors(path).any(|root| leads_here(excludes::listed(files, root)))
}
