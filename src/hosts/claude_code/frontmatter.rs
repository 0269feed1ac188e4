//! How Claude Code reads the frontmatter of skills, commands and agents.
//!
//! The block ends at the first `---`, wherever that stands. If it is not YAML, the host quotes values and replaces
//! tabs a line at a time, and tries once more.

use super::schema::hooks as hook_schema;
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::verdict::{Cost, Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Edit, Opening, Parsed};
use crate::syntax::limits::MIB;
use crate::syntax::yaml::Dialect;
use crate::syntax::{Node, Value};

/// Of a description and its `when_to_use` together, in the list that the model sees.
pub(super) const LISTED_CHARS: usize = 1536;
/// Of the line that stands in for a description.
const STAND_IN_CHARS: usize = 100;

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Padded,
    closing: Closing::Anywhere,
};

pub(super) const COMMAND: Reader = Reader {
    most_bytes: MIB as usize,
    unread_block: Cost::Fields,
    absent_block: Cost::BodyAsDescription,
    ..Reader::new(ClaudeCode, DELIMITERS, parse, |command| {
        in_project(command, "Custom command");
    })
};

pub(super) const SKILL: Reader = Reader {
    most_bytes: 1_000_000,
    judge: |skill| in_project(skill, "Skill"),
    ..COMMAND
};

pub(super) const SKILL_OR_COMMAND_IN_PLUGIN: Reader = Reader {
    unread_block: Cost::FieldsAndListing,
    absent_block: Cost::Listing,
    judge: in_plugin,
    ..COMMAND
};

pub(super) const AGENT: Reader = Reader {
    most_bytes: MIB as usize,
    ..Reader::new(ClaudeCode, DELIMITERS, parse, agent)
};

pub(super) const AGENT_IN_PLUGIN: Reader = Reader {
    unread_block: Cost::FieldsAndLimits,
    absent_block: Cost::FieldsAndLimits,
    judge: agent_in_plugin,
    ..AGENT
};

fn parse(block: Block<'_>) -> Parsed {
    let ends_in_cr = |line: &str| block.source.text[block.span_of(line).end..].starts_with('\r');
    let repaired = |quotes: &dyn Fn(&str) -> bool| {
        let quoted = |line| {
            unquoted(line)
                .filter(|_| quotes(line))
                .map(|value| block.quoting(value))
        };
        let edits = block
            .lines()
            .filter_map(|line| spaces_for_tabs(block, line).or_else(|| quoted(line)));
        block
            .parse_edited(Dialect::BUN, &edits.collect::<Vec<_>>())
            .ok()
    };
    // Its first repair does not see the values of lines that end in CRLF. A second one does, and is more wary.
    let with_crlf = || {
        let mut values = block.lines().filter_map(unquoted);
        let is_tried = block.lines().any(ends_in_cr) && !values.any(may_be_syntax);
        is_tried.then(|| repaired(&|_| true))?
    };
    block.parse(Dialect::BUN).or_else(|error| {
        repaired(&|line| !ends_in_cr(line))
            .or_else(with_crlf)
            .ok_or(error)
    })
}

fn spaces_for_tabs(block: Block<'_>, line: &str) -> Option<Edit> {
    let tabs = &line[..line.len() - line.trim_start_matches('\t').len()];
    (!tabs.is_empty()).then(|| (block.span_of(tabs), "  ".repeat(tabs.len())))
}

/// The value of an outermost key, if the host would quote it. It sees one line, and so also quotes the `|` that
/// opens a block of text, which spoils that block.
fn unquoted(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let is_word = |c: char| c.is_ascii_alphabetic() || c == '_' || c == '-';
    if key.is_empty() || !key.chars().all(is_word) || !rest.starts_with([' ', '\t']) {
        return None;
    }
    let value = rest.trim_start();
    let needs_quotes = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    (needs_quotes && !is_left_alone(value)).then_some(value)
}

fn is_left_alone(value: &str) -> bool {
    let is_yaml = || Dialect::BUN.parse(value).is_ok();
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value.ends_with(quote) || is_yaml(),
        Some('[') => is_yaml(),
        _ => false,
    }
}

/// Whether quotes could change what the author meant by a value.
fn may_be_syntax(value: &str) -> bool {
    let first_word = value.split_whitespace().next().unwrap_or_default();
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    value.contains(" #")
        || value.contains("\t#")
        || value.starts_with(['#', '|', '>', '&', '!', '"', '\''])
        || first_word.strip_prefix('*').is_some_and(is_name)
        || (value.starts_with('[') && !value.ends_with(']'))
        || (value.starts_with('{') && Dialect::BUN.parse(value).is_ok())
}

/// A string, a number or a boolean as JavaScript writes it, unless that is blank.
fn text(node: Option<&Node>) -> Option<String> {
    let node = node?;
    let number = match &node.value {
        Value::Number(written) => written.parse::<f64>().ok(),
        _ => None,
    };
    let text = number.map_or(node.as_text()?.trim().to_owned(), |it| it.to_string());
    (!text.is_empty()).then_some(text)
}

fn in_project(prompt: &mut Judgement<'_>, last_resort: &str) {
    let description = text(prompt.fields.get("description")).unwrap_or_else(|| {
        let (flaw, cost) = (Flaw::MissingDescription, Cost::BodyAsDescription);
        prompt.harm("description", flaw, cost);
        first_line(prompt.body).unwrap_or_else(|| last_resort.to_owned())
    });
    list(prompt, description);
}

fn in_plugin(prompt: &mut Judgement<'_>) {
    let has_a_use = text(prompt.fields.get("when_to_use")).is_some();
    let is_for_people = prompt.fields.text("disable-model-invocation") == Some("true");
    if text(prompt.fields.get("description")).is_some() || has_a_use || is_for_people {
        in_project(prompt, "Plugin skill");
    } else {
        prompt.harm("description", Flaw::MissingDescription, Cost::Listing);
    }
}

fn first_line(body: &str) -> Option<String> {
    let line = body
        .split('\n')
        .map(str::trim)
        .find(|line| !line.is_empty())?;
    let title = line.trim_start_matches('#');
    let line = if title.starts_with([' ', '\t']) {
        title.trim_start()
    } else {
        line
    };
    Some(cut(line, STAND_IN_CHARS, "...").unwrap_or_else(|| line.to_owned()))
}

fn list(prompt: &mut Judgement<'_>, mut description: String) {
    if let Some(when) = text(prompt.fields.get("when_to_use")) {
        description = format!("{description} - {when}");
    }
    if let Some(short) = cut(&description, LISTED_CHARS, "…") {
        let flaw = Flaw::LongDescription { most: LISTED_CHARS };
        prompt.harm("description", flaw, Cost::Clipped);
        description = short;
    }
    prompt.description = Some(description);
}

/// `text` shortened to `most` characters with its `ending`, if it has more.
fn cut(text: &str, most: usize, ending: &str) -> Option<String> {
    text.chars().nth(most)?;
    let kept = text.chars().take(most - ending.chars().count());
    Some(kept.chain(ending.chars()).collect())
}

fn agent(agent: &mut Judgement<'_>) {
    agent.name = agent.string("name").filter(|name| !name.is_empty());
    match &agent.name {
        None => agent.refuse_name(),
        Some(name) if name.contains(':') || name.starts_with('-') => {
            agent.refuse("name", Flaw::InvalidName);
        }
        Some(_) => {}
    }
    match agent.string("description").filter(|text| !text.is_empty()) {
        Some(text) => agent.describe(text.replace("\\n", "\n")),
        None => agent.refuse("description", Flaw::MissingDescription),
    }
    if let Some(hooks) = agent.fields.get("hooks").filter(|hooks| !hooks.is_null())
        && (!hooks.is_map() || hook_schema::defects(hooks).iter().any(|it| it.is_fatal))
    {
        agent.refuse("hooks", Flaw::Guard);
    }
    tool_lists(agent);
}

/// Here the host makes up what is missing, and reads no hooks.
fn agent_in_plugin(agent: &mut Judgement<'_>) {
    agent.name = text(agent.fields.get("name"));
    agent.description = text(agent.fields.get("description"));
    if agent.description.is_none() {
        agent.harm(
            "description",
            Flaw::MissingDescription,
            Cost::StockDescription,
        );
    }
    tool_lists(agent);
}

/// A value that is neither text nor a list counts as an empty list.
fn tool_lists(agent: &mut Judgement<'_>) {
    for (key, cost) in [("tools", Cost::Tools), ("disallowedTools", Cost::Limit)] {
        let value = agent.fields.get(key).map(|node| &node.value);
        if matches!(
            value,
            Some(Value::Map(_) | Value::Bool(_) | Value::Number(_))
        ) {
            let wanted = "text or a list";
            agent.harm(key, Flaw::WrongType { key, wanted }, cost);
        }
    }
}
