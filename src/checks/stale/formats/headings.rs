//! The anchors that GitHub gives a page's headings.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, Span, markdown};

pub(crate) struct Heading {
    pub(crate) anchor: String,
    /// Its words, without the `#` before them.
    pub(crate) span: Span,
}

pub(crate) fn find(source: &Source) -> Vec<Heading> {
    let body = Frontmatter::parse(source).body;
    let text = markdown::readable(source.slice(body));
    let mut headings = Vec::new();
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    let mut title: Option<String> = None;
    for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => title = Some(String::new()),
            Event::Text(words) | Event::Code(words) if let Some(title) = &mut title => {
                title.push_str(&words);
            }
            Event::End(TagEnd::Heading(_)) => {
                let plain = anchor(&title.take().unwrap_or_default());
                let earlier = repeats.entry(plain.clone()).or_default();
                let written = source.slice(Span::from(range).shifted(body.start));
                let words = written.lines().next().unwrap_or(written);
                headings.push(Heading {
                    anchor: match *earlier {
                        0 => plain,
                        number => format!("{plain}-{number}"),
                    },
                    span: Span::of(words.trim_start_matches('#').trim(), &source.text),
                });
                *earlier += 1;
            }
            _ => {}
        }
    }
    headings
}

fn anchor(title: &str) -> String {
    let kept = |c: char| match c {
        ' ' => Some('-'),
        _ => (c.is_alphanumeric() || c == '-' || c == '_').then_some(c),
    };
    title
        .trim()
        .to_lowercase()
        .chars()
        .filter_map(kept)
        .collect()
}
