//! The `# /// script` block in which a Python script declares its own dependencies (PEP 723).

use std::sync::Arc;

use super::pyproject;
use crate::formats::deps::shape::list;
use crate::formats::deps::{Format, Manifest, Scope};
use crate::formats::{Source, Span, SyntaxError, toml};

const OPENING: &str = "# /// script";

/// Whether the script has a closed block, and so is a manifest.
pub(crate) fn is_present(source: &Source) -> bool {
    source.text.contains(OPENING) && !blocks(source).is_empty()
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Manifest, SyntaxError> {
    let mut manifest = Manifest::new(source, Format::Script);
    let blocks = blocks(source);
    if let Some(second) = blocks.get(1) {
        return Err(SyntaxError::new(second.opening, "it has two `# /// script` blocks"));
    }
    let Some(block) = blocks.first() else { return Ok(manifest) };
    let mut text = String::new();
    let mut starts = Vec::new();
    for line in &block.lines {
        starts.push((text.len(), line.start));
        text.extend([source.slice(*line), "\n"]);
    }
    let place = |offset: usize| match starts[..starts.partition_point(|&(start, _)| start <= offset)].last() {
        Some((start, in_script)) => in_script + offset - start,
        None => block.opening.start,
    };
    let root = toml::parse_text(&text, &place)?;
    let items = list(&root, "dependencies", &mut manifest.unread);
    pyproject::add_all(&mut manifest, items, Scope::Production, None);
    pyproject::uv(&root, &mut manifest);
    Ok(manifest)
}

struct Block {
    opening: Span,
    /// Its lines, without their `# `.
    lines: Vec<Span>,
}

fn blocks(source: &Source) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    for (span, line) in source.lines() {
        let content =
            line.strip_prefix("# ").or_else(|| line.strip_prefix('#').filter(|rest| rest.is_empty()));
        match (line, content, &mut open) {
            (OPENING, ..) => open = Some(Block { opening: span, lines: Vec::new() }),
            ("# ///", ..) => blocks.extend(open.take()),
            (_, Some(content), Some(block)) => block.lines.push(Span::of(content, &source.text)),
            _ => open = None,
        }
    }
    blocks
}
