//! From the harms in the hosts' verdicts to the effects that a message tells.

use std::collections::BTreeMap;

use super::Effect;
use crate::checks::Lost;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::{Cost, Flaw, Harm, Verdict};
use crate::hosts::{Host, Hosts};

/// What the hosts make of one file.
#[derive(Clone, Copy)]
pub(crate) struct Verdicts<'a> {
    pub(crate) all: &'a [Verdict],
    /// What a host does when it takes nothing from such a file.
    drops: &'static str,
}

impl<'a> Verdicts<'a> {
    pub(crate) fn of_skill(skill: &'a Skill) -> Self {
        Self {
            all: &skill.verdicts,
            drops: "drop[s] the skill",
        }
    }

    pub(crate) fn of_agent(agent: &'a Agent) -> Self {
        Self {
            all: std::slice::from_ref(&agent.verdict),
            drops: match agent.location.dialect {
                Dialect::ClaudeAgent => "skip[s] the agent without a message",
                Dialect::CopilotAgent => "drop[s] the agent",
                Dialect::Command => "drop[s] the command",
            },
        }
    }

    /// That of one host alone.
    pub(crate) fn of(self, host: Host) -> Self {
        let own = self.all.iter().find(|verdict| verdict.host == host);
        Self {
            all: own.map_or(&[], std::slice::from_ref),
            ..self
        }
    }

    pub(crate) fn harms(self) -> impl Iterator<Item = (Host, &'a Harm)> {
        let of_one = |verdict: &'a Verdict| verdict.harms.iter().map(|harm| (verdict.host, harm));
        self.all.iter().flat_map(of_one)
    }

    /// The first place at which some host meets `flaw`.
    pub(crate) fn first(self, flaw: &Flaw) -> Option<&'a Harm> {
        let mut harms = self.harms().map(|(_, harm)| harm);
        harms.find(|harm| harm.flaw == *flaw)
    }

    /// What `flaw` costs the hosts. Empty if none minds it.
    pub(crate) fn effects_of(self, flaw: &Flaw) -> Vec<Effect> {
        self.effects(self.harms().filter(|(_, harm)| harm.flaw == *flaw))
    }

    /// One for each cost among `harms`, the worst first.
    pub(crate) fn effects(self, harms: impl IntoIterator<Item = (Host, &'a Harm)>) -> Vec<Effect> {
        let mut by_cost: BTreeMap<Cost, Hosts> = BTreeMap::new();
        for (host, harm) in harms {
            let hosts = by_cost.entry(harm.cost).or_default();
            *hosts = *hosts | Hosts::of(&[host]);
        }
        let effect = |(cost, hosts)| self.effect(cost).on(hosts);
        by_cost.into_iter().map(effect).collect()
    }

    fn effect(self, cost: Cost) -> Effect {
        let loss = |does| Effect::loss(Lost::Part, &[], does);
        let slight = |does| Effect::doubt(&[], does).certainly(Lost::Part);
        match cost {
            Cost::Dropped => Effect::loss(Lost::Unit, &[], self.drops),
            Cost::Fields => loss("load[s] it with no fields"),
            Cost::FieldsAndListing => loss("load[s] it with no fields, hidden from the model"),
            Cost::FieldsAndLimits => loss("load[s] the agent under its file name, with every tool"),
            Cost::Rest => loss("end[s] the frontmatter here, without what follows"),
            Cost::Listing => loss("hide[s] it from the model"),
            Cost::Tools => loss("give[s] the agent no tools"),
            Cost::Limit => loss("let[s] the agent use those tools"),
            Cost::Words => loss("keep[s] only a part of it"),
            Cost::Description => loss("list[s] it with no description"),
            Cost::StockDescription => slight("cannot tell the model when to use it"),
            Cost::BodyAsDescription => slight("describe[s] it by the start of its text"),
            Cost::Clipped => slight("show[s] the model only the first 1536 characters"),
            Cost::Characters => slight("lose[s] such characters"),
        }
    }
}
