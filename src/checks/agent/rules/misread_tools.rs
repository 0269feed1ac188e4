use super::{claude_agent, tell};
use crate::checks::frontmatter::{Effect, Fault, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::Agent;
use crate::hosts::common::tools;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "agent/misread-tools",
    Level::Warning,
    include_str!("misread_tools.md"),
    Check::Unit(check),
);

/// The tools that an agent's list most often names.
const TOOLS: [&str; 10] = [
    "Agent",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "Read",
    "Skill",
    "WebFetch",
    "WebSearch",
    "Write",
];

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = claude_agent(unit) else {
        return;
    };
    let lists = ["tools", "disallowedTools"]
        .into_iter()
        .filter_map(|key| List::of(agent, key));
    let faults = lists.flat_map(|list| [list.unknown_names(), list.patterns()]);
    for fault in faults.chain([no_value(agent)]).flatten() {
        tell(report, agent, context, fault);
    }
}

fn slight(does: &'static str) -> Effect {
    Effect::doubt(&[ClaudeCode], does).certainly(Lost::Part)
}

fn no_value(agent: &Agent) -> Option<Fault> {
    let field = agent
        .honoured("tools")
        .filter(|field| field.value.is_null())?;
    let help =
        "List its tools, or remove the key to give it all of them. Write `[]` if none is meant.";
    let violation = Violation::new(field.key_span, "`tools` has no value.", help);
    Some(violation.with([slight("give[s] the agent no tools")]))
}

struct List<'a> {
    key: &'static str,
    entries: Vec<(Span, &'a str)>,
}

impl<'a> List<'a> {
    fn of(agent: &'a Agent, key: &'static str) -> Option<Self> {
        let entries = tools::entries(&agent.entry, &agent.honoured(key)?.value);
        Some(Self { key, entries })
    }

    fn denies(&self) -> bool {
        self.key != "tools"
    }

    /// The entries that are surely meant as tools, and name none.
    fn unknown_names(&self) -> Option<Fault> {
        let is_a_slip = |entry: &str| {
            let is_miscased = |tool: &&str| tool.eq_ignore_ascii_case(entry) && *tool != entry;
            let runs_together = !entry.contains('(') && entry.contains(['\n', '\t']);
            TOOLS.iter().any(is_miscased)
                || runs_together
                || entry == "all"
                || (entry == "*" && self.denies())
        };
        let (count, violation) = self.violation(
            is_a_slip,
            "which is no tool's name",
            "Write each name with its exact capitals, as in `Read, Bash`, with commas between them.",
        )?;
        let effect = if self.denies() {
            Effect::loss(
                Lost::Part,
                &[ClaudeCode],
                "let[s] the agent use the tools that were meant to be denied",
            )
        } else if count == self.entries.len() {
            Effect::loss(
                Lost::Part,
                &[ClaudeCode],
                "find[s] no tool there, and cannot start the agent",
            )
        } else {
            slight("start[s] the agent without such a tool")
        };
        Some(violation.about(self.key).with([effect]))
    }

    fn patterns(&self) -> Option<Fault> {
        let has_a_pattern = |entry: &str| {
            let split = entry
                .strip_suffix(')')
                .and_then(|rest| rest.split_once('('));
            split.is_some_and(|(tool, pattern)| {
                tool != "Agent" && TOOLS.contains(&tool) && pattern != "*"
            })
        };
        let (_, violation) = self.violation(
            has_a_pattern,
            "but patterns are ignored there",
            "Name the tool alone, and limit it with `permissions` in the settings or with a `PreToolUse` hook.",
        )?;
        let does = if self.denies() {
            "take[s] the whole tool away"
        } else {
            "give[s] the agent the whole tool"
        };
        Some(
            violation
                .about(&format!("{} pattern", self.key))
                .with([slight(does)]),
        )
    }

    /// One for all the entries that `is_wrong` picks, with their number.
    fn violation(
        &self,
        is_wrong: impl Fn(&str) -> bool,
        because: &str,
        help: &str,
    ) -> Option<(usize, Violation)> {
        let wrong: Vec<_> = self
            .entries
            .iter()
            .filter(|(_, entry)| is_wrong(entry))
            .collect();
        let &&(first, _) = wrong.first()?;
        let written = short_list(wrong.iter().map(|(_, entry)| code(entry)), 3);
        let what = format!("{} has {written}, {because}.", code(self.key));
        Some((wrong.len(), Violation::new(first, what, help)))
    }
}
