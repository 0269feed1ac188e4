//! Reporting the paths that a host's file names, and that lead nowhere.
//!
//! It is an error only if the change takes the file away. One that was never there may be made by a build.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Fix, Lost, Reporter, ignored};
use crate::hosts::claude_code::plugins::is_generated;
use crate::hosts::{Host, Hosts};
use crate::model::files::ReadError;
use crate::model::finding::Level;
use crate::model::objection::Reference;
use crate::model::unit::{Location, Unit};
use crate::syntax::{Source, Span};
use crate::text::phrase::{code, conjugated, list};

pub(super) fn report<'u>(unit: &'u Unit, context: &Context<'_>, report: &mut Reporter) {
    let mut groups: Vec<(&Reference, Hosts)> = Vec::new();
    let mut places = FxHashMap::default();
    for reference in &unit.references {
        let place = *places
            .entry((reference.location.path(), &reference.target))
            .or_insert(groups.len());
        let host = Host::named(reference.host).into_iter().collect();
        match groups.get_mut(place) {
            Some((first, hosts)) => {
                *hosts = *hosts | host;
                if reference.is_certain && !first.is_certain {
                    *first = reference;
                }
            }
            None => groups.push((reference, host)),
        }
    }
    groups.retain(|(it, _)| {
        matches!(
            context.files.resolve(&it.target),
            Err(ReadError::Missing | ReadError::LinkLoop)
        )
    });
    // Of the files that one path may stand for, the one that the change takes away is the one that it meant.
    let is_lost = |it: &Reference| {
        context
            .before
            .is_some_and(|before| before.change.base().exists(&it.target))
    };
    let spot = |it: &'u Reference| (it.location.path(), &it.written);
    let lost: FxHashSet<_> = groups
        .iter()
        .filter(|(it, _)| is_lost(it))
        .map(|(it, _)| spot(it))
        .collect();
    for (reference, hosts) in groups {
        if is_lost(reference) || !lost.contains(&spot(reference)) {
            let is_wanted =
                !unit.is_shared() || hosts.iter().any(|host| context.run.config.is_for(host));
            tell(reference, hosts, is_wanted, context, report);
        }
    }
}

fn tell(
    reference: &Reference,
    hosts: Hosts,
    is_wanted: bool,
    context: &Context<'_>,
    report: &mut Reporter,
) {
    let Reference {
        written, target, ..
    } = reference;
    let change = context.before.map(|before| before.change);
    let lost = change.filter(|change| change.base().exists(target));
    let is_local = || is_generated(target) || ignored::by_git(context.files, target);
    if lost.is_none() && (!reference.is_certain || is_local()) {
        return;
    }
    let moved_to = lost.and_then(|change| change.moved_to(target));
    let named = code(written);
    let fate = match (&moved_to, lost) {
        (Some(path), _) => format!("This change moves {named} to {}", code(path)),
        (_, Some(_)) => format!("This change deletes {named}"),
        _ if written.trim_start_matches("./").trim_end_matches('/') == target => {
            format!("{named} does not exist")
        }
        _ => format!("{named} stands for {}, which does not exist", code(target)),
    };
    let names: Vec<_> = hosts.iter().map(Host::with_standing).collect();
    let does = conjugated(reference.response.does, names.len());
    let was_run = !(hosts & Hosts::tested()).is_empty();
    let told = report
        .location(
            reference.location.clone(),
            format!("{fate}, so {} {does}.", list(names)),
        )
        .level(match lost {
            _ if !is_wanted => Level::Note,
            Some(_) if was_run => Level::Error,
            _ => Level::Warning,
        })
        .subject(written.trim_start_matches("./"))
        .help("Correct the path, or add what it names.")
        .data("reference", written.as_str())
        .data("target", target.as_str());
    if let (Location::Text(source, span), Some(path)) = (&reference.location, moved_to) {
        told.fix(respelt(source, *span, written, target, &path));
    }
    for host in hosts.iter() {
        told.loses(host, Lost::Part);
    }
}

/// Writes `moved_to` for the path that stands in `span` as `written` and means `target`, if that takes no guess.
pub(super) fn respelt(
    source: &Arc<Source>,
    span: Span,
    written: &str,
    target: &str,
    moved_to: &str,
) -> Option<Fix> {
    let written = written.trim_start_matches("./").trim_end_matches('/');
    let origin = target
        .strip_suffix(written)
        .filter(|_| !written.is_empty())?;
    let is_plain = |path: &&str| {
        path.chars()
            .all(|c| c.is_alphanumeric() || "./-_".contains(c))
    };
    let right = moved_to.strip_prefix(origin).filter(is_plain)?;
    let text = source.slice(span);
    let at = text
        .find(written)
        .filter(|_| text.matches(written).count() == 1)?;
    let span = Span::new(at, at + written.len()).shifted(span.start);
    Some(Fix::safe(format!("Write {}", code(right)), span, right))
}
