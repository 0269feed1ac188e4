//! The work of `skillwire pin`: writes a pin, or moves one together with its citations.

mod draft;
mod mentions;
mod shared;
mod target;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use self::draft::Draft;
use super::formats::pin::{self, Citation, Form, Pin, Repository, edit};
use super::lookup::{self as sources, OpenedSource, PinnedSkill};
use super::pinned::{Fate, Followed, Origin, Pinning, Stale, Tally, wording};
use super::report::pin::{Move, PinStatus, Pinned, Watched};
use crate::checks::lookup::{self, Lookup};
use crate::hosts::common::skill::Skill;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::unit::Unit;
use crate::repo::{Snapshot, Workspace};
use crate::syntax::Span;
use crate::text::phrase::code;

pub(crate) struct Request<'a> {
    pub(crate) skill: &'a str,
    pub(crate) repository: Option<&'a str>,
    pub(crate) to: Option<&'a str>,
    pub(crate) base: Option<&'a str>,
    pub(crate) accept_changed: bool,
    pub(crate) dry_run: bool,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
}

/// Reads the skill in a directory. The engine knows how, and it comes after the families.
pub(crate) type LoadSkill = fn(&dyn Files, &str) -> Result<Unit>;

/// How `pin` comes to the skills of the working tree.
pub(crate) struct Skills<'a> {
    pub(crate) load: LoadSkill,
    /// The directories of all of them.
    pub(crate) all: &'a dyn Fn() -> BTreeSet<String>,
}

/// Writes or moves the pin of `skill`, which lies in `dir` of the working `tree`.
pub(crate) fn move_pin(
    workspace: &Workspace,
    tree: &Snapshot,
    lookup: &Lookup<'_>,
    (unit, skill): (&Unit, &Skill),
    dir: &str,
    request: &Request<'_>,
    skills: &Skills<'_>,
) -> Result<Pinned> {
    let pinning = with_a_pin(Pinning::read(tree, skill), skill, request)?;

    lookup.note_pins(&pinning, tree);
    lookup.warn_of_unused_sources();
    let opened = open(lookup, &pinning, tree, request)?;
    let mut followed = sources::follow(&pinning, &opened);
    let mut stale = sources::stale_copies(&pinning, &opened, tree);
    stale.retain(|stale| stale.in_source);
    tree.intact()?;
    let has_lost_its_pin = pinning.cites_no_line() && opened.iter().any(|it| it.then.is_none());
    let is_unchecked = has_lost_its_pin
        || pinning
            .citations
            .iter()
            .zip(&followed)
            .any(|(citation, one)| {
                matches!(one.fate, Fate::Unchecked)
                    && !sources::is_unrecorded(&pinning, &opened, citation, one)
            });
    if let Some(gap) = sources::gaps(&pinning, &opened, &followed)
        .first()
        .filter(|_| is_unchecked && !request.accept_changed)
    {
        return Err(target::unavailable(
            gap,
            "Get the old commit, or check the skill yourself and pass --accept-changed.",
        ));
    }

    adopt(&pinning, &opened, &mut followed);

    let (commits, blobs) = commits(workspace, &pinning, &opened, &followed, tree, request)?;
    let mut outcome = outcome(&pinning, &followed, &stale, &commits);
    let pinned = PinnedSkill {
        unit,
        side: tree,
        pinning: &pinning,
    };
    let (stale_mentions, watches) = mentions::across(workspace, lookup, pinned, &opened, &commits)?;
    outcome.to_check.extend(stale_mentions);
    if !outcome.to_check.is_empty() && !request.accept_changed {
        return Ok(outcome);
    }
    let mut draft = Draft::default();
    draft.move_citations(&pinning, &followed, &commits);
    write_pins(&mut draft, skill, &pinning, &commits, &blobs, request)?;
    for (copy, hash) in stale
        .iter()
        .filter_map(|stale| Some((&pinning.copies()[stale.copy], stale.sha256.as_ref()?)))
    {
        draft.add(
            &copy.file,
            [(copy.span, edit::quoted(&format!("sha256:{hash}")))],
        );
    }
    let overlay = draft.finish(tree, dir, &commits, skills.load)?;
    let edited: Vec<String> = overlay.keys().cloned().collect();
    if !edited.is_empty() {
        outcome.shared = shared::find(tree, dir, &edited, &(skills.all)(), skills.load);
    }
    if !outcome.shared.is_empty() {
        return Ok(outcome);
    }
    outcome.watches = watches;
    outcome.files = edited;
    outcome.records_blobs = !blobs.is_empty();
    outcome.status = if overlay.is_empty() {
        PinStatus::Unchanged
    } else if request.dry_run {
        outcome.diff = Some(draft::preview(tree, &overlay));
        PinStatus::DryRun
    } else {
        draft.write(&workspace.root, &overlay)?;
        PinStatus::Written
    };
    Ok(outcome)
}

/// Gives a skill that has no pin one with no commit yet.
fn with_a_pin(mut pinning: Pinning, skill: &Skill, request: &Request<'_>) -> Result<Pinning> {
    if let Some(fault) = pinning.faults.iter().find(|fault| fault.hides_pin) {
        return Err(Error::Analysis(format!(
            "{}: {} Repair it first.",
            fault.location.path(),
            fault.message
        )));
    }
    let is_stack = pinning
        .home
        .iter()
        .chain(pinning.provenance.as_ref().map(|map| &map.record))
        .any(|one| one.is_stack());
    if is_stack || pinning.own_pins().next().is_some() {
        return Ok(pinning);
    }
    let only_source = <&[_; 1]>::try_from(&request.lookups.sources[..])
        .ok()
        .map(|[(repo, _)]| repo.as_str());
    let named = request.repository.map(Repository::parse);
    let repository = named
        .or(pinning.repository.clone())
        .or(only_source.map(Repository::parse));
    let file = Arc::clone(&skill.entry);
    pinning.pins.insert(
        0,
        Pin {
            repository,
            commit: String::new(),
            file,
            span: Span::default(),
            in_map: false,
        },
    );
    Ok(pinning)
}

/// Each pin's source, with what the pin moves to as the compared tree.
fn open(
    lookup: &Lookup<'_>,
    pinning: &Pinning,
    tree: &Snapshot,
    request: &Request<'_>,
) -> Result<Vec<OpenedSource>> {
    let named = request.repository.map(Repository::parse);
    let is_chosen = |pin: &Pin| {
        named.as_ref().is_none_or(|named| {
            pin.repository
                .as_ref()
                .map_or_else(|| lookup.is_home(named), |own| own.fits(named))
        })
    };
    let chosen: BTreeSet<_> = pinning
        .pins
        .iter()
        .filter(|pin| is_chosen(pin))
        .map(Pin::key)
        .collect();
    if chosen.is_empty() {
        return Err(Error::Usage(
            "the skill pins no such repository. Check --repo, or edit its `source_repo`.".into(),
        ));
    }
    if chosen.len() > 1 && request.to.is_some() {
        return Err(Error::Usage(
            "the skill pins several repositories. Say with --repo which one --to is for.".into(),
        ));
    }
    let open = |pin: &Pin| match is_chosen(pin) {
        true => target::aimed(lookup, pinning, pin, tree, request),
        false => Ok(lookup.open_source(pinning, pin, tree)).map(|source| OpenedSource {
            now: source.then.clone(),
            ..source
        }),
    };
    let mut opened = pinning.pins.iter().map(open).collect::<Result<Vec<_>>>()?;
    // A skill that pinned only in its provenance map counted all its lines at that commit.
    if let ([first, _], [new, of_map]) = (&pinning.pins[..], &mut opened[..])
        && first.commit.is_empty()
    {
        new.then = of_map.then.clone();
    }
    Ok(opened)
}

/// A skill often cites its own repository's new code before it is pinned again. Such a citation is right as written.
fn adopt(pinning: &Pinning, opened: &[OpenedSource], followed: &mut [Followed]) {
    let is_newer = |citation: &Citation, one: &Followed| {
        !matches!(citation.form, Form::Permalink(_))
            && opened
                .get(one.pin)
                .is_some_and(|source| source.compared.origin == Origin::Own)
            && (one.fate.is_invalid() || sources::is_unrecorded(pinning, opened, citation, one))
    };
    if !pinning
        .citations
        .iter()
        .zip(&*followed)
        .any(|(citation, one)| is_newer(citation, one))
    {
        return;
    }
    let at_new_pin: Vec<_> = opened
        .iter()
        .map(|source| OpenedSource {
            then: source.now.clone(),
            ..source.clone()
        })
        .collect();
    let afresh = sources::follow(
        &Pinning {
            blobs: Blobs::new(),
            ..pinning.clone()
        },
        &at_new_pin,
    );
    for ((citation, one), there) in pinning.citations.iter().zip(followed).zip(afresh) {
        if is_newer(citation, one) {
            *one = there;
        }
    }
}

type Blobs = BTreeMap<String, String>;

/// The new commit of each pin, and the blob ids to record beside them.
fn commits(
    workspace: &Workspace,
    pinning: &Pinning,
    opened: &[OpenedSource],
    followed: &[Followed],
    tree: &Snapshot,
    request: &Request<'_>,
) -> Result<(Vec<String>, Blobs)> {
    let is_working_tree = |source: &OpenedSource| {
        source
            .now
            .as_ref()
            .is_some_and(|now| now.commit().is_none())
    };
    let here = pinning
        .citations
        .iter()
        .zip(followed)
        .filter(|(_, one)| is_working_tree(&opened[one.pin]));
    let paths = here.filter_map(|(citation, one)| match draft::destination(&one.fate) {
        Some(now) => Some(now.path.clone()),
        None => {
            let readings = pinning.readings(&citation.path);
            let found = readings
                .iter()
                .find(|path| tree.exists(path) || path.contains('*'));
            // The new pin must lack a deleted file too.
            found
                .or(readings.first().filter(|_| one.fate.is_changed()))
                .cloned()
        }
    });
    let own = opened.iter().any(is_working_tree).then(|| {
        target::in_own_repository(workspace, pinning, tree, &paths.collect(), request.base)
    });
    let (own, blobs) = own.transpose()?.unwrap_or_default();
    let commit = |(pin, source): (&Pin, &OpenedSource)| match &source.now {
        Some(now) => now.commit().unwrap_or(&own).to_owned(),
        None => pin.commit.clone(),
    };
    Ok((pinning.pins.iter().zip(opened).map(commit).collect(), blobs))
}

fn write_pins(
    draft: &mut Draft,
    skill: &Skill,
    pinning: &Pinning,
    commits: &[String],
    blobs: &Blobs,
    request: &Request<'_>,
) -> Result<()> {
    let mut values = Vec::new();
    for (pin, commit) in pinning.pins.iter().zip(commits) {
        if pin.commit.is_empty() {
            let named = pin
                .repository
                .as_ref()
                .filter(|&named| Some(named) != pinning.repository.as_ref());
            values.extend(named.map(|named| {
                (
                    pin::REPO,
                    Some(
                        named
                            .https_url(&request.lookups.github)
                            .unwrap_or_else(|| named.name()),
                    ),
                )
            }));
            values.push((pin::COMMIT, Some(commit.clone())));
        } else if pin.commit != *commit {
            draft.add(&pin.file, [edit::scalar(&pin.file, pin.span, commit)]);
        }
    }
    let listed: Vec<_> = blobs
        .iter()
        .map(|(path, id)| format!("{path}@{id}"))
        .collect();
    values.push((pin::BLOBS, (!listed.is_empty()).then(|| listed.join(", "))));
    let Some(home) = &pinning.home else {
        let values: Vec<_> = values
            .iter()
            .filter_map(|(key, value)| Some((*key, value.as_deref()?)))
            .collect();
        let added = edit::add_to_frontmatter(&skill.entry, &skill.frontmatter, &values).ok_or_else(|| {
            Error::Analysis(format!(
                "{} has no frontmatter whose `metadata` can hold a pin. Run `skillwire check` and repair it.",
                code(&skill.path)
            ))
        })?;
        draft.add(&skill.entry, (!values.is_empty()).then_some(added));
        return Ok(());
    };
    // A release's tag would now name another commit than the pin. A branch still says where it came from.
    let is_tag = pinning
        .text(pin::REF)
        .is_some_and(|name| name.contains(|c: char| c.is_ascii_digit()));
    if is_tag
        && !home.is_stack()
        && pinning
            .pins
            .first()
            .is_some_and(|pin| !pin.names(&commits[0]))
    {
        let name = request
            .to
            .filter(|name| !name.contains(['~', '^', '@']) && *name != "HEAD")
            .unwrap_or(&commits[0]);
        values.push((pin::REF, Some(name.to_owned())));
    }
    draft.add(&home.file, edit::set(home, &values));
    Ok(())
}

fn outcome(
    pinning: &Pinning,
    followed: &[Followed],
    stale: &[Stale],
    commits: &[String],
) -> Pinned {
    let all = || pinning.citations.iter().zip(followed);
    let told = |wanted: &dyn Fn(&Fate) -> bool| -> Vec<String> {
        let each = all()
            .filter(|(_, one)| wanted(&one.fate))
            .map(|(citation, one)| {
                let line = citation.file.line_of(citation.span.start);
                format!(
                    "{}:{line}: {}",
                    citation.file.path,
                    wording::sentence(citation, &one.fate)
                )
            });
        each.collect()
    };
    let mut to_check = told(&Fate::is_changed);
    to_check.extend(stale.iter().map(|stale| {
        format!(
            "{}, which the skill copies, no longer matches its recorded hash.",
            code(&stale.path)
        )
    }));
    let mut pins: Vec<_> = (pinning.pins.iter().zip(commits))
        .map(|(pin, commit)| Move {
            repository: pin.repository.as_ref().map(Repository::name),
            from: (!pin.commit.is_empty()).then(|| pin.commit.clone()),
            to: commit.clone(),
        })
        .collect();
    pins.dedup();
    Pinned {
        schema_version: "1",
        skill: pinning.skill.clone(),
        status: PinStatus::Stopped,
        pins,
        records_blobs: false,
        counts: Tally::of(followed),
        citations: wording::details(all().filter(|(_, one)| !matches!(one.fate, Fate::Same))),
        watches: Watched::default(),
        to_check,
        left_as_written: told(&|fate| {
            !matches!(fate, Fate::Same) && draft::destination(fate).is_none()
        }),
        shared: Vec::new(),
        files: Vec::new(),
        diff: None,
    }
}
