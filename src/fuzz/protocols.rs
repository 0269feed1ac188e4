//! What comes from git, GitHub, the cache and a scored program, and what goes back out as Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::checks::deps::fuzz::advisory_index;
use crate::text::markdown::escape;
use crate::{github, repo, scorecard};

pub fn protocols(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    repo::fuzz::objects(data);
    repo::fuzz::index(data);
    repo::fetch::fuzz::packets(data);
    advisory_index(data);
    github::fuzz::patch(&text);
    github::fuzz::marker(&text);
    github::fuzz::api_error(data);
    scorecard::fuzz::help(&text);

    let line = format!("A {} and {}.", escape::inline(&text), escape::code(&text));
    for event in Parser::new_ext(&line, Options::ENABLE_STRIKETHROUGH) {
        let is_paragraph = matches!(
            event,
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)
        );
        assert!(
            is_paragraph || matches!(event, Event::Text(_) | Event::Code(_)),
            "{line} has {event:?}"
        );
    }
}
