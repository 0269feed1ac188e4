//! The places where a text calls a skill, an agent or a command by its name.

use crate::syntax::{Source, Span};
use crate::text::phrase::lists;

/// How much text before and after a name says how it is meant, in bytes.
const REACH: usize = 48;
const NAME_BYTES: usize = 200;
const QUOTES: [char; 8] = ['`', '"', '\'', '*', '\\', '“', '”', ' '];

/// The commands and agents that hosts come with. Such a name still works when a file of that name goes.
const BUILT_IN: &str = "add-dir agents batch bug build claude clear code-review compact config context cost debug diff doctor exit \
    explore export feedback fork general general-purpose help hooks init login logout loop mcp memory model new \
    permissions plan plugin pr-comments release-notes rename resume review rewind sandbox schedule security-review \
    settings share simplify skills stats status statusline statusline-setup tasks theme todos undo upgrade usage verify";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `/name`
    Slash,
    /// `Skill(name)`
    SkillCall,
    /// `subagent_type: name`
    Dispatch,
    /// "the name skill", "the agent `name`", `Task(name)` or `@agent-name`.
    Described,
    /// `plugin:name`, with nothing else to mark it.
    Qualified,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Invocation<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) form: Form,
}

pub(crate) fn is_built_in(name: &str) -> bool {
    lists(BUILT_IN, &name.to_lowercase())
}

/// Those in `within` whose name is `wanted`.
pub(crate) fn find<'a>(
    source: &'a Source,
    within: Span,
    wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Invocation<'a>> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-:.".contains(c);
    let words = source.slice(within).split(move |c| !is_in_name(c));
    let names = words.map(|word| {
        let word = word.strip_prefix("subagent_type:").unwrap_or(word);
        let is_addressed = source.text[..Span::of(word, &source.text).start].ends_with('@');
        let word = word
            .strip_prefix("agent-")
            .filter(|_| is_addressed)
            .unwrap_or(word);
        word.trim_end_matches(['.', ':'])
    });
    names
        .filter(move |name| !name.is_empty() && name.len() <= NAME_BYTES && wanted(name))
        .filter_map(|name| {
            let (text, span) = (&source.text, Span::of(name, &source.text));
            let before = source.just_before(span.start, REACH);
            let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
            let form = form(before, name, after)?;
            Some(Invocation { name, span, form })
        })
}

fn form(before: &str, name: &str, after: &str) -> Option<Form> {
    // What goes on is a path, an address, a call or a pattern.
    if after.starts_with(['/', '@', '{', '<', '$', '=', '?'])
        || after.starts_with(":*")
        || name.ends_with('-')
    {
        return None;
    }
    if let Some(lead) = before.strip_suffix('/') {
        return starts_a_command(lead).then_some(Form::Slash);
    }
    let lead = before.trim_end_matches(QUOTES);
    let key = lead
        .strip_suffix([':', '='])
        .unwrap_or(lead)
        .trim_end_matches(QUOTES);
    let call = key
        .strip_suffix("skill")
        .or(key.strip_suffix("command"))
        .unwrap_or(lead);
    let is_set = key.len() < lead.len() || key.ends_with(" set to");
    if is_set
        && key
            .trim_end_matches(" set to")
            .trim_end_matches(QUOTES)
            .ends_with("subagent_type")
    {
        Some(Form::Dispatch)
    } else if call.trim_end_matches(['{', ' ', '"']).ends_with("Skill(") {
        Some(Form::SkillCall)
    } else if before.ends_with("@agent-") {
        Some(Form::Described)
    } else if before.ends_with(['@', '$']) {
        None
    } else if name.contains(['-', ':'])
        && (is_followed_by_its_kind(after) || follows_its_kind(before))
    {
        Some(Form::Described)
    } else {
        name.contains(':').then_some(Form::Qualified)
    }
}

/// Whether a slash after `lead` is no part of a path or a route.
fn starts_a_command(lead: &str) -> bool {
    let last_word = lead
        .trim_end_matches(QUOTES)
        .rsplit([' ', '`', '\n'])
        .next();
    let opens = lead.is_empty()
        || lead.ends_with(|c: char| c.is_whitespace() || "`\"'([|“".contains(c))
        || lead.ends_with("**");
    opens
        && !["](", "(\"", "('"].iter().any(|end| lead.ends_with(end))
        && !lead
            .strip_suffix('`')
            .is_some_and(|it| it.ends_with(char::is_alphanumeric))
        && !last_word.is_some_and(|word| lists("DELETE GET PATCH POST PUT cd", word))
}

fn follows_its_kind(before: &str) -> bool {
    let noun = before
        .strip_suffix(" `")
        .and_then(|lead| lead.rsplit(' ').next());
    before.ends_with("Task(")
        || before.ends_with("Agent(")
        || noun.is_some_and(|noun| lists("agent skill subagent", noun))
}

fn is_followed_by_its_kind(after: &str) -> bool {
    let rest = after.trim_start_matches(QUOTES);
    let noun = rest
        .split(|c: char| !c.is_alphabetic() && !"'’-".contains(c))
        .next();
    after[..after.len() - rest.len()].contains(' ')
        && noun.is_some_and(|noun| lists("agent skill sub-agent subagent", &noun.to_lowercase()))
}
