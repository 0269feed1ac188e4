//! The one way in which a gain is told.

use super::comparison::GrantComparison;
use crate::checks::power::commands::essence;
use crate::checks::power::risk::Risk;
use crate::checks::power::wording::Can;
use crate::checks::{Diagnostic, Reporter};
use crate::hosts::Host;
use crate::hosts::common::skill::Skill;
use crate::model::finding::Likeness;
use crate::model::grant::Command;
use crate::model::loadout::Holder;
use crate::model::unit::{Kind, Location};
use crate::text::phrase::code;

/// Something that a unit can do now.
pub(super) struct Gain {
    pub(super) location: Location,
    pub(super) can: Can,
    /// The edit that grants it, as a clause.
    pub(super) because: String,
    pub(super) subject: String,
}

/// What a command of the head comes to.
pub(super) fn new_essence(command: &Command) -> Option<Vec<String>> {
    essence(command, &|_| None)
}

/// What tells a command from others in any host's spelling, its release included.
pub(super) fn across_hosts(command: &Command) -> String {
    let Some(words) = new_essence(command) else {
        return command.shown.clone();
    };
    let words = words
        .iter()
        .map(|word| word.trim_start_matches('\0').trim_start_matches("./"));
    let releases = command
        .shown
        .split(' ')
        .filter(|word| word.contains(['@', '=', ':']) && !word.contains('$'));
    words.chain(releases).collect::<Vec<_>>().join(" ")
}

/// What a sentence calls the holder of a power, and what a table does.
struct Names {
    in_sentence: String,
    in_table: String,
}

impl GrantComparison<'_> {
    pub(super) fn tell<'r>(&self, report: &'r mut Reporter, gain: Gain) -> &'r mut Diagnostic {
        let echoes = self.echoes.iter().filter(|echo| echo.shares(&gain));
        let hosts: Vec<_> = std::iter::once(self.reading.host)
            .chain(echoes.map(|echo| echo.host))
            .collect();
        let Gain {
            location,
            can,
            because,
            subject,
        } = gain;
        let names = self.names();
        let file = code(&self.unit.id.path);
        let because = match self.dropped {
            Some((cause, _)) => format!("{because}, since {} drops {file}: {cause}", self.host()),
            None if self.new.is_none()
                && !self.unit.counts_by_content
                && self.head.exists(&self.unit.id.path) =>
            {
                format!(
                    "{because}, since {} no longer loads {file} here",
                    self.host()
                )
            }
            None => because,
        };
        // No host loads an exhibit, and its grants are all new to any that comes to.
        let is_exhibit = self.unit.skill().is_some_and(Skill::is_exhibit);
        let risk = if is_exhibit { Risk::Low } else { can.risk };
        let likeness = self.likeness(&can);
        let told = report
            .location(
                location,
                format!("{} can now {}: {because}.", names.in_sentence, can.words),
            )
            .subject(self.own_subject(subject))
            .level(self.run.config.power.level(risk))
            .data("risk", risk.name())
            .data("ability", can.kind.name())
            .data("target", can.targets.first().map_or("*", String::as_str))
            .data("targets", can.targets)
            .data("holder", names.in_table)
            .data("unrestricted", can.is_unrestricted)
            .data("gained", can.words)
            .data("hosts", hosts);
        told.likeness = likeness;
        told
    }

    /// `gain` with its true cause, where the file goes and one above it takes over.
    pub(super) fn by_inheritance(&self, gain: Gain) -> Gain {
        match self.new.is_none() && self.inherited().is_some() {
            true => Gain {
                location: self.absence(),
                because: "the configuration of a parent directory now applies".to_owned(),
                ..gain
            },
            false => gain,
        }
    }

    /// Keeps the findings of a file's parts, and of a host that only visits it, apart from the others.
    fn own_subject(&self, subject: String) -> String {
        match self.reading.part() {
            Some(part) => format!("{} {subject}", part.name),
            None if self.reading.is_visit => format!("{} {subject}", self.reading.host),
            None => subject,
        }
    }

    /// `None` for a skill, an agent or a command, which is one of a kind.
    fn likeness(&self, can: &Can) -> Option<Likeness> {
        let root = &self.reading.roots.first()?.path;
        let (holder, speaker) = match &self.reading.holder {
            Holder::Unit => return None,
            Holder::Project(title) => (root.clone(), Some(*title)),
            Holder::Plugin(_) => (format!("{root}\0plugin"), None),
            Holder::Part(part) => (format!("{root}\0{}\0{}", part.noun, part.name), None),
        };
        Some(Likeness {
            holder,
            gain: can
                .targets
                .iter()
                .fold(can.words.clone(), |all, target| all + "\0" + target),
            speaker,
        })
    }

    /// What a clause calls the host, which a project's sentence has named already.
    fn host(&self) -> &'static str {
        match (&self.reading.holder, Host::named(self.reading.host)) {
            (Holder::Plugin(_), Some(host)) if self.unit.is_shared() => host.title(),
            _ => "the host",
        }
    }

    /// The cause of a gain that may come with a file that was in the repository already. `as_new` is the cause
    /// otherwise, and `as_it_is` says the same with no word of an edit.
    pub(super) fn why_new(&self, as_new: String, as_it_is: impl FnOnce() -> String) -> String {
        let was_there = match self.before.unit {
            _ if self.unit.counts_by_content || self.reading.part().is_some() => false,
            Some(_) if self.old_reading.is_none() => {
                !self.before.change.touches(&self.unit.id.path)
            }
            Some(_) => self
                .old_reading
                .is_some_and(|reading| reading.grants().is_some()),
            None => self.before.change.base().exists(&self.unit.id.path),
        };
        if self.old.is_some() || !was_there {
            return as_new;
        }
        format!(
            "{}, and this change makes {} load the file here",
            as_it_is(),
            self.host()
        )
    }

    /// What a command of the base came to, with its scripts where the change puts them.
    pub(super) fn old_essence(&self, command: &Command) -> Option<Vec<String>> {
        essence(command, &|path| {
            self.before.change.renamed_to(path).map(str::to_owned)
        })
    }

    fn names(&self) -> Names {
        let named = |name: &str, noun: &str| Names {
            in_sentence: code(name),
            in_table: format!("{} {noun}", code(name)),
        };
        let name = self.unit.name.as_deref().unwrap_or(&self.unit.id.path);
        match &self.reading.holder {
            Holder::Project(host) => Names {
                in_sentence: (*host).to_owned(),
                in_table: "the project".to_owned(),
            },
            Holder::Plugin(Some(name)) => named(name, "plugin"),
            Holder::Plugin(None) => Names {
                in_sentence: "The plugin".to_owned(),
                in_table: "the plugin".to_owned(),
            },
            Holder::Part(part) => Names {
                in_sentence: format!("The {} {}", part.noun, code(&part.name)),
                ..named(&part.name, part.noun)
            },
            Holder::Unit if self.unit.id.kind == Kind::Command => {
                named(&format!("/{name}"), "command")
            }
            Holder::Unit => named(name, self.unit.id.kind.name()),
        }
    }
}
