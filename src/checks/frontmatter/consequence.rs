//! From what each host does about a fault to one level and one sentence.

use crate::checks::settings::Config;
use crate::checks::{Loss, Lost};
use crate::hosts::{Host, Hosts, Readers};
use crate::model::finding::Level;
use crate::text::phrase;

/// What some hosts do about a fault.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effect {
    hosts: Hosts,
    /// Follows the hosts' names, with the verb's ending in brackets: `drop[s] the skill`.
    does: &'static str,
    weight: Weight,
    /// What their current releases do without.
    lost: Option<Lost>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Weight {
    Loss,
    Doubt,
    Aside,
}

impl Effect {
    /// They drop or misread the file.
    pub(crate) const fn loss(lost: Lost, hosts: &[Host], does: &'static str) -> Self {
        Self {
            hosts: Hosts::of(hosts),
            does,
            weight: Weight::Loss,
            lost: Some(lost),
        }
    }

    /// They may lose something, but the release that was run loads the file.
    pub(crate) const fn doubt(hosts: &[Host], does: &'static str) -> Self {
        Self {
            hosts: Hosts::of(hosts),
            does,
            weight: Weight::Doubt,
            lost: None,
        }
    }

    /// They cope with the fault.
    pub(crate) const fn aside(hosts: &[Host], does: &'static str) -> Self {
        Self {
            weight: Weight::Aside,
            ..Self::doubt(hosts, does)
        }
    }

    /// The same effect on other hosts.
    pub(crate) const fn on(self, hosts: Hosts) -> Self {
        Self { hosts, ..self }
    }

    /// For a doubt that is only about how much the loss matters.
    pub(crate) const fn certainly(self, lost: Lost) -> Self {
        Self {
            lost: Some(lost),
            ..self
        }
    }

    /// What each of its hosts loses over the fault that the sentence `what` states, whoever the audience is.
    pub(super) fn losses(&self, what: &str) -> Vec<Loss> {
        let Some(lost) = self.lost else {
            return Vec::new();
        };
        let loss = |host| {
            let clause = self.clause(Hosts::of(&[host]));
            Loss::new(host, lost, format!("{what} {clause}."))
        };
        self.hosts.iter().map(loss).collect()
    }

    fn clause(&self, hosts: Hosts) -> String {
        let (run, not_run): (Vec<_>, Vec<_>) = hosts.iter().partition(|&host| host.is_tested());
        let marked = not_run.iter().map(|host| host.with_standing());
        let names: Vec<_> = run
            .iter()
            .map(|host| phrase::code(host.name()))
            .chain(marked)
            .collect();
        let does = phrase::conjugated(self.does, names.len());
        format!("{} {does}", phrase::list(names))
    }
}

/// The hosts that a file is for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Audience {
    readers: Readers,
    /// The level of a fault that none of them minds.
    unharmed: Level,
    /// Whether the file is only there to be looked at, so that every fault of it is a note.
    is_exhibit: bool,
}

pub(super) struct Consequence {
    pub(super) level: Level,
    /// `None` if no host minds the fault.
    pub(super) sentence: Option<String>,
    /// Those of the sentence that are harmed.
    pub(super) hosts: Hosts,
}

impl Audience {
    /// The configured hosts, or else `inferred`. A file that none looks for is installed by hand, and may meet any.
    pub(crate) fn new(config: &Config, inferred: Readers) -> Self {
        match config.hosts.as_ref().filter(|hosts| !hosts.is_empty()) {
            Some(hosts) => Self {
                readers: Readers::new(hosts, &[]),
                unharmed: Level::Note,
                is_exhibit: false,
            },
            None => Self {
                readers: inferred,
                unharmed: if inferred.all.is_empty() {
                    Level::Warning
                } else {
                    Level::Note
                },
                is_exhibit: false,
            },
        }
    }

    /// For a file that only `hosts` would ever find.
    pub(crate) fn among(self, hosts: Hosts) -> Self {
        Self {
            readers: self.readers.among(hosts),
            unharmed: Level::Note,
            ..self
        }
    }

    /// For a demonstration or a translation that no host loads.
    pub(crate) fn of_an_exhibit() -> Self {
        Self {
            readers: Readers::default(),
            unharmed: Level::Note,
            is_exhibit: true,
        }
    }

    pub(crate) fn includes(self, host: Host) -> bool {
        self.readers.all.contains(host)
    }

    /// Names the hosts of this audience that are hurt; if none is, those that would be.
    pub(super) fn outcome(self, effects: &[Effect], least: Level) -> Consequence {
        let hurts = |effect: &Effect, hosts: Hosts| !(effect.hosts & hosts).is_empty();
        let level = |effect: &Effect| match effect.weight {
            _ if !hurts(effect, self.readers.home) => Level::Note,
            // What a host is only said to do is never the one ground for an error.
            Weight::Loss if hurts(effect, self.readers.home & Hosts::tested()) => Level::Error,
            Weight::Loss | Weight::Doubt => Level::Warning,
            Weight::Aside => Level::Note,
        };
        let worst = effects
            .iter()
            .filter(|effect| hurts(effect, self.readers.all))
            .map(level)
            .max();
        let named = if worst.is_some() {
            self.readers.all
        } else {
            Hosts::ALL
        };
        let told = || effects.iter().filter(|effect| hurts(effect, named));
        let clauses: Vec<_> = told()
            .map(|effect| effect.clause(effect.hosts & named))
            .collect();
        let opening = if worst.is_some() {
            ""
        } else {
            "If it is installed elsewhere, "
        };
        let least = if self.is_exhibit { Level::Note } else { least };
        Consequence {
            level: worst.unwrap_or(self.unharmed).max(least),
            sentence: (!clauses.is_empty()).then(|| format!("{opening}{}.", clauses.join("; "))),
            hosts: told()
                .filter(|effect| effect.lost.is_some())
                .fold(Hosts::NONE, |all, effect| all | (effect.hosts & named)),
        }
    }
}
