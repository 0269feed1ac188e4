//! Where a callout goes in a skill's Markdown.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, Span, markdown};

/// The edit that makes `callout` a block of its own: below the title and its paragraph, or else first.
/// `None` while the frontmatter is open, since it is then unknown where the body starts.
pub(crate) fn insertion(
    entry: &Source,
    frontmatter: &Frontmatter,
    callout: &str,
) -> Option<(Span, String)> {
    if frontmatter.opening.is_some() && frontmatter.closing.is_none() {
        return None;
    }
    let (start, newline) = (frontmatter.body.start, entry.newline());
    let body = entry.slice(frontmatter.body);
    let Some(end) = end_of_introduction(&markdown::readable(body)) else {
        let first = body.lines().find(|line| !line.trim().is_empty())?;
        return Some((
            Span::point(Span::of(first, &entry.text).start),
            format!("{callout}{newline}{newline}"),
        ));
    };
    let line = entry.line_of(start + end);
    // Text right below a quote would become part of it.
    let gap = if entry.slice(entry.line(line + 1)).trim().is_empty() {
        ""
    } else {
        newline
    };
    Some((
        Span::point(entry.line(line).end),
        format!("{newline}{newline}{callout}{gap}"),
    ))
}

/// An offset in the last line of the title, or of the paragraph below it.
fn end_of_introduction(body: &str) -> Option<usize> {
    let mut events = Parser::new(body).into_offset_iter();
    let (
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }),
        title,
    ) = events.next()?
    else {
        return None;
    };
    let last = match events.find(|(_, range)| range.start >= title.end) {
        // A paragraph that ends in a colon belongs with what follows it.
        Some((Event::Start(Tag::Paragraph), range))
            if !body[range.clone()].trim_end().ends_with(':') =>
        {
            range
        }
        _ => title,
    };
    Some(body[..last.end].trim_end().len())
}

/// The relative paths that a callout links to.
pub(crate) fn links(callout: &str) -> Vec<String> {
    let targets = Parser::new(callout).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains(':') => {
            let path = dest_url.split('#').next()?;
            Some(
                percent_encoding::percent_decode_str(path)
                    .decode_utf8_lossy()
                    .into_owned(),
            )
        }
        _ => None,
    });
    targets.collect()
}
