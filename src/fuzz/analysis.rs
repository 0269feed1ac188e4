//! A change to one file of a small repository, from its scope to each report.

use std::sync::LazyLock;

use clap::ValueEnum;

use super::{decode, seeds};
use crate::checks::lookup::Settings;
use crate::checks::settings::Config;
use crate::engine::analyse::{Analysis, Revisions, analyse};
use crate::model::approvals::Approvals;
use crate::model::finding::{Finding, Status};
use crate::model::report::FailOn;
use crate::repo::{self, Snapshot};
use crate::report::{self, Options};
use crate::syntax::Source;
use crate::text::format::Format;

static BASE: LazyLock<Snapshot> =
    LazyLock::new(|| repo::fuzz::snapshot(seeds().map(|(path, text)| (path, text.as_bytes()))));

/// The first byte numbers the seed, from 1, that the rest replaces. Its top bit reverses the change.
pub fn analysis(data: &[u8]) {
    let Some((&choice, content)) = data.split_first() else {
        return;
    };
    let Some((path, _)) = seeds()
        .cycle()
        .nth(usize::from(choice.wrapping_sub(1) & 0x7F))
    else {
        return;
    };
    let is_reversed = choice > 0x7F;
    let other = BASE.overlaid([(path.to_owned(), Some(content.to_vec()))].into());
    let (base, head) = if is_reversed {
        (other, BASE.clone())
    } else {
        (BASE.clone(), other)
    };

    // The run is offline, and its workspace is empty, so that no input names anything real.
    let root = std::env::temp_dir().join("skillwire-no-such-workspace");
    let analysis = Analysis {
        config: &Config::default(),
        paths: &[],
        kinds: &[],
        lookups: &Settings {
            root,
            ..Settings::default()
        },
        approvals: &Approvals::default(),
        fail_on: FailOn::Error,
        for_sarif: true,
    };
    let report = analyse(
        &Revisions::Diff(repo::fuzz::change(base, head, path)),
        &analysis,
    );
    let report = report.expect("no file's content ends a run");

    let source = decode(path, content);
    let is_in_input =
        |one: &&Finding| one.path == path && (one.status == Status::Fixed) == is_reversed;
    let findings: Vec<_> = report.findings.iter().filter(is_in_input).collect();
    findings
        .iter()
        .for_each(|finding| assert_located(finding, &source));
    let reports_secret = findings
        .iter()
        .any(|finding| finding.rule == "content/secret");

    for &format in Format::value_variants() {
        let shown = report::render(&report, format, &Options::default());
        assert!(
            !shown.contains("##[") && !shown.contains('\x1b'),
            "{format:?} is not inert"
        );
        if format != Format::Github {
            assert!(
                !shown
                    .lines()
                    .any(|line| line.trim_start().starts_with("::")),
                "{format:?} has a command"
            );
        }
        if matches!(format, Format::Json | Format::Sarif) {
            serde_json::from_str::<serde::de::IgnoredAny>(&shown).expect("the report is JSON");
        }
        for secret in source.signs().secrets.iter().filter(|_| reports_secret) {
            assert!(
                !shown.contains(source.slice(secret.value)),
                "{format:?} shows a secret"
            );
        }
    }
}

fn assert_located(finding: &Finding, source: &Source) {
    assert!(!finding.message.is_empty());
    if let Some(excerpt) = &finding.excerpt {
        assert!(
            excerpt.text.get(excerpt.marked.clone()).is_some(),
            "{} marks no text",
            finding.rule
        );
    }
    let edits = finding
        .fix
        .iter()
        .flat_map(|fix| &fix.edits)
        .filter(|edit| edit.path == source.path);
    for region in edits.map(|edit| edit.region).chain([finding.region]) {
        assert!(
            (region.line, region.column) <= (region.end_line, region.end_column),
            "{}",
            finding.rule
        );
    }
}
