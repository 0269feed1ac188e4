//! How Copilot's CLI reads skills and agents. It repairs nothing, and holds each key that it knows to a type.

use crate::hosts::Host::Copilot;
use crate::hosts::common::verdict::{Cost, Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Opening, Parsed};
use crate::syntax::limits::MIB;
use crate::syntax::yaml::Dialect;
use crate::syntax::{Node, Value};

/// In UTF-16 units, so that most emoji count twice.
const MOST_DESCRIPTION_UNITS: usize = 1024;
const MOST_NAME_CHARS: usize = 64;
/// The lines of the body that stand in for a description.
const STAND_IN_LINES: usize = 3;

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Padded,
    closing: Closing::Padded,
};

pub(super) const SKILL: Reader = Reader {
    most_bytes: MIB as usize,
    ..Reader::new(Copilot, DELIMITERS, parse, skill)
};

pub(super) const AGENT: Reader = Reader {
    judge: agent,
    ..SKILL
};

const SWITCH: &str = "`true` or `false`";
const TEXTS: &str = "text or a list of texts";

fn parse(block: Block<'_>) -> Parsed {
    block.parse(Dialect::LIBYAML)
}

fn is_text(node: &Node) -> bool {
    node.as_str().is_some()
}

fn is_switch(node: &Node) -> bool {
    node.as_bool().is_some()
}

fn are_texts(node: &Node) -> bool {
    matches!(&node.value, Value::List(items) if items.iter().all(is_text))
}

fn is_text_or_texts(node: &Node) -> bool {
    is_text(node) || are_texts(node)
}

fn skill(skill: &mut Judgement<'_>) {
    if skill.fields.get("name").is_some() {
        match skill.string("name").filter(|name| is_name(name.trim())) {
            Some(name) => skill.name = Some(name.trim().replace(' ', "-")),
            None => skill.refuse_name(),
        }
    }
    match skill.string("description") {
        Some(text) => {
            if length(skill, &text) > MOST_DESCRIPTION_UNITS {
                let most = MOST_DESCRIPTION_UNITS;
                skill.refuse("description", Flaw::LongDescription { most });
            }
            skill.describe(text);
        }
        None if skill.fields.get("description").is_some() => {
            skill.refuse("description", Flaw::MissingDescription);
        }
        None => {
            let (flaw, cost) = (Flaw::MissingDescription, Cost::BodyAsDescription);
            skill.harm("description", flaw, cost);
            skill.description = Some(stand_in(skill.body));
        }
    }
    skill.require("argument-hint", "text", |it| is_text(it) || it.is_null());
    skill.require("allowed-tools", TEXTS, is_text_or_texts);
    skill.require("user-invocable", SWITCH, is_switch);
    skill.require("disable-model-invocation", SWITCH, is_switch);
}

fn is_name(name: &str) -> bool {
    name.len() <= MOST_NAME_CHARS
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
}

/// The line feed that ends a block of text counts, unless it is also the frontmatter's last.
fn length(skill: &Judgement<'_>, description: &str) -> usize {
    let last = skill.fields.fields().last();
    let counted = match description.strip_suffix('\n') {
        Some(text) if last.is_some_and(|field| field.key == "description") => text,
        _ => description,
    };
    counted.encode_utf16().count()
}

fn stand_in(body: &str) -> String {
    let lines = body.lines().map(str::trim);
    let prose = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = prose.take(STAND_IN_LINES).collect::<Vec<_>>().join(" ");
    text.chars().take(MOST_DESCRIPTION_UNITS).collect()
}

fn agent(agent: &mut Judgement<'_>) {
    agent.name = agent.string("name").filter(|name| !name.is_empty());
    if agent.fields.get("name").is_some_and(|name| !is_text(name)) {
        agent.refuse_name();
    }
    match agent.string("description") {
        Some(text) => agent.describe(text),
        None => agent.refuse("description", Flaw::MissingDescription),
    }
    agent.require("tools", TEXTS, is_text_or_texts);
    agent.require("model", TEXTS, is_text_or_texts);
    agent.require("skills", "a list of texts", are_texts);
    for key in ["user-invocable", "disable-model-invocation", "infer"] {
        agent.require(key, SWITCH, is_switch);
    }
    let wanted =
        "a map of servers that each have `tools`, and `command` with `args` or `type` with `url`";
    agent.require("mcp-servers", wanted, |servers| {
        servers.is_map()
            && servers
                .fields()
                .iter()
                .all(|server| is_server(&server.value))
    });
}

fn is_server(server: &Node) -> bool {
    let has = |key, fits: fn(&Node) -> bool| server.get(key).is_some_and(fits);
    let maps = ["env", "headers"]
        .into_iter()
        .filter_map(|key| server.get(key));
    let can_start = match server.text("type") {
        Some("http" | "sse") => has("url", is_text),
        _ => has("command", is_text) && has("args", are_texts),
    };
    can_start && has("tools", are_texts) && maps.flat_map(Node::fields).all(|it| is_text(&it.value))
}
