//! All that a unit's code reaches, for the inventory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::access::AccessKind;
use super::code::{Code, Form};
use super::reading::Reading;
use super::{binaries, hosts, words};
use crate::checks::power::describe::allows;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::inventory::{Grant, GrantKind, Phrase};
use crate::model::unit::{Location, Unit};

pub(crate) struct Listing {
    pub(crate) grants: Vec<Grant>,
    pub(crate) gaps: Vec<Gap>,
}

impl Listing {
    /// Shell blocks are left out, since most of them teach a person.
    pub(crate) fn of(files: &dyn Files, unit: &Unit, is_excluded: &dyn Fn(&str) -> bool) -> Self {
        let Code {
            pieces, mut gaps, ..
        } = Code::of(files, unit);
        let mut found = BTreeMap::new();
        for piece in pieces
            .iter()
            .filter(|it| it.form != Form::Fences && !is_excluded(&it.source.path))
        {
            let reading = Reading::of(piece, files.memo());
            gaps.extend(reading.gap(piece));
            // The grant of a command names the package that it starts.
            let is_news =
                |kind| piece.is_script() || piece.is_imported || kind != AccessKind::Install;
            for (access, span) in reading.accesses.iter().filter(|(it, _)| is_news(it.kind)) {
                let location = Location::Text(Arc::clone(&piece.source), *span);
                found.entry(access.clone()).or_insert(location);
            }
        }
        for path in binaries::candidates(unit).filter(|path| !is_excluded(path)) {
            if binaries::identity(files, path).is_some() {
                found.insert(
                    binaries::access(unit, path),
                    Location::File(path.to_owned()),
                );
            }
        }
        if !found.keys().any(|access| access.kind.is_credential()) {
            found.retain(|it, _| it.kind != AccessKind::Host || !hosts::is_placeholder(&it.target));
        }
        let grants = found.iter().map(|(access, location)| {
            let (verb, object) = words::parts(access);
            let phrase = Phrase {
                before: verb.to_owned(),
                object,
                after: String::new(),
            };
            Grant {
                key: Some(access.kind.name()),
                ..allows(GrantKind::Reach, Some(&access.target), phrase, location)
            }
        });
        Self {
            grants: grants.collect(),
            gaps,
        }
    }
}
