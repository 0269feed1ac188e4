//! Which slip of the author's is behind what a host lost.

use super::{Cost, Flaw, Harm, Reader};
use crate::syntax::frontmatter::{Block, Extent, Frontmatter, Unquoted};
use crate::syntax::{Node, Source, Span, SyntaxError};
use crate::text::phrase::one_line;

/// The `---` at which a host ends the frontmatter, if the author's goes on with more than comments.
pub(super) fn early_end(source: &Source, meant: &Frontmatter, found: Extent) -> Option<Span> {
    let inside = meant.inside.filter(|it| it.contains(found.inside.end))?;
    let dashes = Span::new(found.body.start.checked_sub("---".len())?, found.body.start);
    let line = source.line_at(dashes.start);
    let lost = source.slice(Span::new(line.start, inside.end));
    let is_idle = |line: &str| line.trim().is_empty() || line.starts_with('#');
    (!lost.lines().all(is_idle)).then_some(dashes)
}

/// The places to hold against a block that `reader` cannot parse.
///
/// Of several values that need quotes a host may repair some, so it is asked about each one alone.
pub(super) fn yaml(
    reader: &Reader,
    source: &Source,
    meant: &Frontmatter,
    inside: Span,
    error: &SyntaxError,
) -> Vec<Harm> {
    let harm = |span| Harm {
        flaw: Flaw::Yaml(error.message.clone()),
        span,
        cost: reader.unread_block,
    };
    if let Some(error) = &meant.error {
        return vec![harm(error.span)];
    }
    if meant.unquoted.is_empty() {
        return vec![harm(error.span)];
    }
    let fails_alone = |value: &&Unquoted| {
        let start = source.line_at(value.value.start).start;
        let lines = Span::new(start, source.line_at(value.value.end).end);
        (reader.parse)(Block::new(source, lines)).is_err()
    };
    let at_fault = meant.unquoted.iter().filter(fails_alone);
    let harms: Vec<_> = at_fault.map(|value| harm(value.at)).collect();
    if !harms.is_empty() {
        return harms;
    }
    // Either the repair of one value spoils another, or the host trips over something else.
    let quotes: Vec<_> = meant
        .unquoted
        .iter()
        .map(|it| (it.value, &it.quoted))
        .collect();
    let mended = Source::new(&source.path, source.edited(inside, &quotes));
    match (reader.parse)(Block::new(&mended, mended.content())) {
        Ok(_) => meant.unquoted.iter().map(|value| harm(value.at)).collect(),
        Err(other) => vec![Harm {
            flaw: Flaw::Yaml(other.message),
            ..harm(meant.top(source))
        }],
    }
}

/// A host's repair of an unquoted description that keeps only a part of it.
pub(super) fn misreading(meant: &Frontmatter, read: &Node) -> Option<Harm> {
    let whole = meant.get("description")?;
    let unquoted = meant.unquoted.iter().find(|it| it.value == whole.span)?;
    let kept = one_line(read.text("description")?);
    let whole = one_line(whole.as_str()?);
    (kept.len() < whole.len()).then(|| Harm {
        flaw: Flaw::Yaml("a value needs quotes".to_owned()),
        span: unquoted.at,
        cost: Cost::Words,
    })
}

/// `harm` as one of syntax, if the host misses a field only because the block is not YAML.
pub(super) fn behind(source: &Source, meant: &Frontmatter, read: &Node, harm: Harm) -> Harm {
    let key = match harm.flaw {
        Flaw::MissingName => "name",
        Flaw::MissingDescription => "description",
        _ => return harm,
    };
    let is_written = |inside| source.slice(inside).contains(key);
    match &meant.error {
        Some(error) if read.fields().is_empty() || meant.inside.is_some_and(is_written) => Harm {
            flaw: Flaw::Yaml(error.message.clone()),
            span: error.span,
            ..harm
        },
        _ => harm,
    }
}
