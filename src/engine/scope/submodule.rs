//! Submodules that hold skills. Their files are in another repository, so only the pin can be read.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::checks::drift::{self, Install, Installer, install_origin};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::unit::{Location, Unit, UnitId};
use crate::text::phrase::shell_word;

pub(super) fn load(files: &dyn Files, id: &UnitId) -> Unit {
    let mut unit = Unit::unread(id);
    let path = id.path.as_str();
    let mut install = Install::new(Installer::Submodule, path, Location::File(path.to_owned()));
    install.pin = files.submodule(path);
    match drift::Submodules::of(files).url(path) {
        Some((source, url)) => {
            install.origin = Some(install_origin(source.slice(url)));
            install.location = Location::Text(Arc::clone(source), url);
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

/// The submodules whose entry in `.gitmodules` the change edits.
pub(super) fn redeclared(change: &dyn Changes) -> BTreeSet<String> {
    if change.file(drift::SUBMODULES_FILE).is_none() {
        return BTreeSet::new();
    }
    let [old, new] = [change.base(), change.head()].map(|side| {
        let source = side.text(drift::SUBMODULES_FILE);
        let each = source
            .iter()
            .flat_map(|source| drift::parse_submodules(source));
        each.map(|(path, url)| (path.to_owned(), url.to_owned()))
            .collect::<BTreeSet<_>>()
    });
    old.symmetric_difference(&new)
        .map(|(path, _)| path.clone())
        .collect()
}
