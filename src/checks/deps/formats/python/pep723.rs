//! The `# /// script` block in which a Python script declares its own dependencies (PEP 723).

use std::sync::Arc;

use super::pyproject;
use crate::checks::deps::formats::shape::{check_size, list};
use crate::checks::deps::formats::{Format, Manifest, Scope};
use crate::syntax::{Source, Span, SyntaxError, toml};

const OPENING: &str = "# /// script";

/// Whether the script has a closed block, and so is a manifest.
pub(crate) fn is_present(source: &Source) -> bool {
    source.text.contains(OPENING) && !blocks(source).is_empty()
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Manifest, SyntaxError> {
    let mut manifest = Manifest::new(source, Format::Script);
    let blocks = blocks(source);
    let Some((block, others)) = blocks.split_first() else {
        return Ok(manifest);
    };
    if let Some(second) = others.first() {
        if !is_quoted(source, second) {
            return Err(SyntaxError::new(
                second.opening,
                "it has two `# /// script` blocks",
            ));
        }
        manifest.skip(
            second.opening,
            "a string holds a second `# /// script` block, which some tools refuse",
        );
    }
    let mut text = String::new();
    let mut starts = Vec::new();
    for line in &block.lines {
        starts.push((text.len(), *line));
        text.extend([source.slice(*line), "\n"]);
    }
    check_size(&text, block.opening)?;
    let place = |offset: usize| match starts
        [..starts.partition_point(|&(start, _)| start <= offset)]
        .last()
    {
        // The line break in `text` stands for whatever was trimmed from the line, which may be wider.
        Some((start, line)) => line.end.min(line.start + offset - start),
        None => block.opening.start,
    };
    let root = match toml::parse_text(&text, &place) {
        Err(error) if !error.past_limit && is_quoted(source, block) => {
            manifest.skip(
                block.opening,
                "a string holds a `# /// script` block that does not parse",
            );
            return Ok(manifest);
        }
        parsed => parsed?,
    };
    let items = list(&root, "dependencies", &mut manifest.unread);
    pyproject::add_all(&mut manifest, items, Scope::Production, None);
    pyproject::uv(&root, &mut manifest);
    Ok(manifest)
}

/// Whether the block stands in a long string, as in a script that writes scripts. Tools read it all the same,
/// so this excuses only a block from which they would install nothing.
fn is_quoted(source: &Source, block: &Block) -> bool {
    let before = source.slice(Span::new(0, block.opening.start));
    ["\"\"\"", "'''"]
        .iter()
        .any(|quotes| before.matches(quotes).count() % 2 == 1)
}

struct Block {
    opening: Span,
    /// Its lines, without their `# `.
    lines: Vec<Span>,
}

fn blocks(source: &Source) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    // Python also ends a line at a lone CR.
    for line in source
        .lines()
        .flat_map(|(_, line)| line.split('\r'))
        .map(str::trim_end)
    {
        let span = Span::of(line, &source.text);
        let content = line
            .strip_prefix("# ")
            .or_else(|| line.strip_prefix('#').filter(|rest| rest.is_empty()));
        match (line, content, open.as_mut()) {
            (OPENING, _, None) => {
                open = Some(Block {
                    opening: span,
                    lines: Vec::new(),
                })
            }
            ("# ///", ..) => blocks.extend(open.take()),
            (_, Some(content), Some(block)) => block.lines.push(Span::of(content, &source.text)),
            _ => open = None,
        }
    }
    blocks
}
