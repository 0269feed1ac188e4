use rustc_hash::FxHashSet;

use crate::checks::pages::{Pages, Search};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::agent::Agent;
use crate::model::finding::Level;
use crate::model::grant::{Permission, Permissions};
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::phrase::{code, lists};

pub(super) const RULE: Rule = Rule::new(
    "agent/unavailable-tool",
    Level::Warning,
    include_str!("unavailable_tool.md"),
    Check::Unit(check),
);

/// Tools whose names are plain words too, or types of a language, and count only before "tool".
const WORDS: [&str; 9] = [
    "Agent", "Bash", "Edit", "Glob", "Grep", "Read", "Skill", "Task", "Write",
];
const NAMES: [&str; 6] = [
    "AskUserQuestion",
    "NotebookEdit",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "mcp__",
];

/// Tools that the host may keep from a subagent whatever its list says.
const OF_SESSIONS: [&str; 4] = ["Agent", "AskUserQuestion", "Task", "TodoWrite"];

/// What `memory` gives an agent besides its list.
const OF_MEMORY: [&str; 3] = ["Edit", "Read", "Write"];

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = super::claude_agent(unit) else {
        return;
    };
    let Some(listed) = unit
        .grants()
        .find_map(|it| it.tools.as_ref()?.listed())
        .filter(|it| !it.is_empty())
    else {
        return;
    };
    // An agent that writes or reviews others speaks of their tools.
    if Pages::of_agent(agent).teaches_authoring() || agent.file_stem().starts_with("agent") {
        return;
    }
    let given: Permissions = listed.iter().collect();
    // A plugin's servers go by a longer name, so only an agent with no such tool is judged.
    let has_a_server = listed
        .iter()
        .any(|it| it.permission.tool.starts_with("mcp__"));
    let has_memory = agent.honoured("memory").is_some();
    let page = Search::new(&agent.entry, agent.frontmatter.body);
    let mut told = FxHashSet::default();
    for start in WORDS.into_iter().chain(NAMES) {
        let is_given = match start {
            "mcp__" => has_a_server,
            "Task" => given.meets(&Permission::whole("Agent")),
            tool => {
                given.meets(&Permission::whole(tool)) || has_memory && OF_MEMORY.contains(&tool)
            }
        };
        for span in page
            .offsets(start)
            .filter(|_| !is_given)
            .filter_map(|at| name_at(agent, at, start))
        {
            let tool = agent.entry.slice(span);
            if told.contains(tool) || !page.passage(&page.word(span)).orders_its_use() {
                continue;
            }
            told.insert(tool);
            let message = format!(
                "This agent is told to use {}, but `tools` leaves that out, so it cannot.",
                code(tool)
            );
            report
                .at(&agent.entry, span, message)
                .subject(tool)
                .help("Add it to `tools`, or take the step out.")
                .data("tool", tool)
                .data("hosts", [agent.verdict.host.name()])
                .fix(fix(agent, tool).filter(|_| !OF_SESSIONS.contains(&tool)));
        }
    }
}

/// The name of a tool that begins with `start` at `at`, if it can be nothing else.
fn name_at(agent: &Agent, at: usize, start: &str) -> Option<Span> {
    let text = &agent.entry.text;
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let length = text[at..]
        .chars()
        .take(128)
        .take_while(|&c| in_name(c))
        .count();
    let (name, rest) = (
        &text[at..at + length],
        text[at + length..].trim_start_matches(['`', '*']),
    );
    let is_a_tool = match start {
        "mcp__" => name[start.len()..]
            .split_once("__")
            .is_some_and(|(_, tool)| !tool.is_empty()),
        _ => {
            name == start
                && (!WORDS.contains(&start)
                    || is_called_a_tool(rest)
                    || text[..at].ends_with('`') && does_its_job(start, &text[at + length..]))
        }
    };
    (is_a_tool && !text[..at].ends_with(in_name)).then(|| Span::new(at, at + length))
}

/// Whether `rest` closes a code span, and goes on with what only the tool is for, as in "`Write` to save".
fn does_its_job(tool: &str, rest: &str) -> bool {
    let jobs = match tool {
        "Bash" => "execute run",
        "Edit" => "apply change edit fix modify update",
        "Glob" | "Grep" => "find list locate search",
        "Read" => "inspect open read view",
        "Write" => "create save",
        _ => return false,
    };
    let verb = rest
        .strip_prefix("` to ")
        .and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
    verb.is_some_and(|verb| lists(jobs, verb))
}

/// Whether `rest` goes on with "tool", or with "and Write tools".
fn is_called_a_tool(rest: &str) -> bool {
    let words: Vec<_> = rest.split(' ').skip(1).take(3).collect();
    rest.starts_with(" tool")
        || matches!(words[..], ["and", _, last] if rest.starts_with(' ') && last.starts_with("tools"))
}

/// A new tool is a decision, so it is only suggested.
fn fix(agent: &Agent, tool: &str) -> Option<Fix> {
    let tools = &agent.frontmatter.field("tools")?.value;
    let last = tools.items().last().unwrap_or(tools).span;
    let (source, written) = (&agent.entry, agent.entry.slice(last));
    let lead = source.slice(Span::new(source.line_at(last.start).start, last.start));
    let is_quoted = written.ends_with(['"', '\'']);
    let (at, text) = if lead.trim() == "-" {
        (last.end, format!("{}{lead}{tool}", source.newline()))
    } else if tools.as_str().is_some() {
        (last.end - usize::from(is_quoted), format!(", {tool}"))
    } else {
        let quote = if is_quoted { &written[..1] } else { "" };
        (last.end, format!(", {quote}{tool}{quote}"))
    };
    (!written.contains('\n')).then(|| {
        Fix::suggested(
            format!("Add {} to `tools`", code(tool)),
            Span::point(at),
            text,
        )
    })
}
