//! What is read from the Markdown of a skill, an agent or a command.

use super::{assert_apart, assert_spans, decode, edited};
use crate::checks::brain_first::fuzz::{Analysis, Signals, callout};
use crate::checks::content::fuzz::markup;
use crate::checks::prose::Passage;
use crate::hosts::Host;
use crate::hosts::claude_code;
use crate::hosts::common::{skill, tools};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::{self, Depth};
use crate::syntax::outline::Outline;
use crate::syntax::{Source, suppression};

pub fn markdown(data: &[u8]) {
    let source = decode("SKILL.md", data);
    let block = Frontmatter::parse(&source);
    frontmatter(&source, &block);
    brain_first(&source, &block);
    for &host in Host::ALL {
        let Some(verdict) = skill::verdict(host, &source, &block, false) else {
            continue;
        };
        let fields = verdict.fields.iter().flat_map(|fields| fields.fields());
        assert_spans(&source, fields.map(|field| field.value.span));
        assert_spans(&source, verdict.harms.iter().map(|harm| harm.span));
    }

    let outline = Outline::of(&source, block.body);
    for depth in [Depth::Certain, Depth::CodeSpans, Depth::Words] {
        let found = mentions::find(&source, block.body, depth);
        assert_apart(&source, found.iter().map(|mention| mention.span));
        assert!(
            found
                .iter()
                .all(|mention| block.body.contains(mention.span.start))
        );
        for mention in &found {
            let passage = Passage::around(&source, &outline, mention);
            // Only a panic is a fault here: any text may be taken either way.
            std::hint::black_box((passage.intent(), passage.is_entry(), passage.follows_a_cd()));
            assert!(passage.names().all(|name| source.text.contains(name)));
        }
    }
    assert_spans(&source, claude_code::expansions(&source, block.body));
    assert_apart(&source, markup::possible_comments(&source.text));
    assert_apart(&source, markup::comments(&source.text));
    assert_apart(&source, markup::commands(&source.text));
    for comment in suppression::find(&source) {
        assert!(comment.line < comment.target);
        assert!(
            source
                .slice(source.line(comment.line))
                .contains(&comment.rule)
        );
    }
}

fn frontmatter(source: &Source, block: &Frontmatter) {
    assert_apart(
        source,
        [block.preamble, block.opening, block.closing]
            .into_iter()
            .flatten(),
    );
    assert_apart(source, block.closing.into_iter().chain([block.body]));
    assert_eq!(
        block.closing.is_some(),
        block.fields.is_some() != block.error.is_some()
    );
    assert_spans(source, block.error.iter().map(|error| error.span));
    assert_spans(source, block.unquoted.iter().map(|value| value.at));
    for field in block.fields.iter().flat_map(|map| map.fields()) {
        assert_spans(source, [field.key_span, field.value.span, field.span()]);
        assert_spans(
            source,
            tools::entries(source, &field.value)
                .into_iter()
                .map(|(span, _)| span),
        );
    }
    assert!(
        block
            .near_misses(skill::KEYS)
            .iter()
            .all(|(_, key)| block.field(key).is_none())
    );

    let quotes = block
        .unquoted
        .iter()
        .map(|value| (value.value, value.quoted.as_str()));
    let cures: Vec<_> = quotes
        .chain(block.missing_spaces.iter().map(|&span| (span, " ")))
        .collect();
    if !cures.is_empty() {
        let cured = Frontmatter::parse(&edited(source, &cures));
        assert!(
            cured.fields.is_some() && cured.unquoted.is_empty(),
            "the cure leaves {cured:?}"
        );
    }
}

fn brain_first(source: &Source, block: &Frontmatter) {
    const CALLOUT: &str = "> **Convention:** see [brain-first](brain-first.md).";
    let analysis = Analysis::of("a", source, block, Signals::default());
    assert_spans(
        source,
        analysis
            .first_outside
            .into_iter()
            .chain(analysis.near_miss.map(|miss| miss.span)),
    );
    assert!(callout::links(&source.text).len() <= source.text.matches(['[', '<']).count());
    if let Some(edit) = callout::insertion(source, block, CALLOUT) {
        let after = edited(source, &[edit]);
        assert!(
            after
                .lines()
                .any(|(_, line)| line.trim_end_matches('\r') == CALLOUT)
        );
    }
}
