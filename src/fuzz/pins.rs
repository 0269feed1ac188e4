//! Pins, citations and their edits, and the records of installers.

use std::sync::Arc;

use super::{accepted, assert_apart, assert_location, assert_spans, decode, edited};
use crate::checks::drift::fuzz::{
    BLOBS, COMMIT, Citation, Installer, Lines, Provenance, Record, Repository, citation, edit,
    installed, marketplace, skills_lock, submodules,
};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, json};
use crate::text::digest::is_hex;

const NEW_COMMIT: &str = "c0ffeec0ffeec0ffeec0ffeec0ffeec0ffeec0ff";

pub fn pins(data: &[u8]) {
    let (page, file) = (decode("SKILL.md", data), decode("metadata.json", data));
    inline(&page);
    in_frontmatter(&page);
    let mut installs = Vec::new();
    if let Ok(fields) = json::parse(&file) {
        installs = marketplace::installs(&file, &fields);
        in_json(&Record {
            file: Arc::clone(&file),
            fields,
        });
    }
    for keeper in [Installer::SkillsLock, Installer::Apm] {
        installs.extend(
            accepted(&file, installed::parse_lock(&file, keeper, "root"))
                .into_iter()
                .flatten(),
        );
    }
    for install in &installs {
        assert_location(&install.location);
        install
            .faults
            .iter()
            .for_each(|(location, _)| assert_location(location));
        assert!(
            install
                .paths()
                .all(|path| path.split('/').all(|segment| segment != ".."))
        );
        assert!(!skills_lock::directory(&install.name).contains('/'));
    }

    assert!(
        submodules::parse(&file)
            .iter()
            .all(|(path, _)| !path.is_empty() && !path.ends_with('/'))
    );
    for (_, line) in file.lines().take(4) {
        let repository = Repository::parse(line);
        assert!(repository.is(&repository) && repository.fits(&repository));
        if let Some(address) = repository
            .https_url(&Default::default())
            .and_then(|address| url::Url::parse(&address).ok())
        {
            assert!(address.username().is_empty() && address.password().is_none());
        }
    }
}

fn inline(page: &Arc<Source>) {
    let cited = citation::inline(page);
    assert_apart(page, cited.iter().map(|one| one.span));
    assert_citations(&cited);
    if let Some(first) = cited.first().filter(|first| first.lines.is_some()) {
        // One digit each, so that the citation does not outgrow its limit.
        let after = edited(
            page,
            &edit::recite(first, None, Some(Lines { first: 7, last: 7 })),
        );
        assert_eq!(
            citation::inline(&after)[0].target(),
            format!("{}:7", first.path)
        );
    }
}

fn in_frontmatter(page: &Arc<Source>) {
    let block = Frontmatter::parse(page);
    let added = edit::add_to_frontmatter(page, &block, &[(BLOBS, "a")]);
    assert_spans(page, added.map(|(span, _)| span));
    if let Some(fields) = block.get("metadata").filter(|fields| fields.is_map()) {
        let record = Record {
            file: Arc::clone(page),
            fields: fields.clone(),
        };
        read(&record);
        // `pin` reads its edits back and refuses YAML that they break, so only their spans must hold.
        for blobs in [Some("a".to_owned()), None] {
            let edits = edit::set(
                &record,
                &[(COMMIT, Some(NEW_COMMIT.to_owned())), (BLOBS, blobs)],
            );
            assert_spans(page, edits.into_iter().map(|(span, _)| span));
        }
    }
}

fn in_json(record: &Record) {
    read(record);
    let mut faults = Vec::new();
    let (map, cited) = Provenance::read(record.clone(), &mut faults);
    assert_citations(&cited);
    assert_spans(&record.file, map.copies.iter().map(|copy| copy.span));
    faults
        .iter()
        .for_each(|fault| assert_location(&fault.location));

    if record.fields.is_map() && record.fields.repeated_key().is_none() {
        for blobs in [Some("a"), None] {
            let values = [
                (COMMIT, Some(NEW_COMMIT.to_owned())),
                (BLOBS, blobs.map(str::to_owned)),
            ];
            let after = json::parse(&edited(&record.file, &edit::set(record, &values)));
            let after = after.expect("the edited file is JSON");
            assert_eq!(
                (after.text(COMMIT), after.text(BLOBS)),
                (Some(NEW_COMMIT), blobs)
            );
        }
    }
}

fn read(record: &Record) {
    let mut faults = Vec::new();
    let pins = record.pins(record.repository().as_ref(), &mut faults);
    assert_spans(&record.file, pins.iter().map(|pin| pin.span));
    faults
        .iter()
        .for_each(|fault| assert_location(&fault.location));
    assert_citations(&record.watched());
    assert_citations(&citation::permalinks(&record.file, &pins));
    assert!(
        record
            .blobs()
            .values()
            .all(|id| id.len() == 40 && is_hex(id))
    );
}

fn assert_citations(citations: &[Citation]) {
    for one in citations {
        let parts = [
            one.line_spans,
            one.label_spans(),
            [Some(one.span), one.path_span],
        ];
        assert_spans(&one.file, parts.into_iter().flatten().flatten());
    }
}
