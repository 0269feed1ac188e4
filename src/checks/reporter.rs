//! How a rule reports. It speaks in spans; lines, status and fingerprint are worked out later.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Hold, Loss, Lost, Reported, Rule};
use crate::hosts::{Host, Hosts};
use crate::model::finding::{Level, Likeness, Line};
use crate::model::gap::Gap;
use crate::model::unit::Location;
use crate::syntax::{Source, Span};

/// Collects what rules say about one side of one unit.
#[derive(Debug)]
pub(crate) struct Reporter {
    rule: &'static Rule,
    hold: Hold,
    /// The latest diagnostic, which its rule may still be filling in.
    open: Option<Diagnostic>,
    reported: Reported,
}

/// A finding, as its rule states it.
#[derive(Debug, Clone)]
pub(crate) struct Diagnostic {
    pub(crate) rule: &'static Rule,
    pub(crate) level: Level,
    pub(crate) location: Location,
    pub(crate) message: String,
    pub(crate) subject: String,
    pub(crate) help: Option<String>,
    pub(crate) data: Map<String, Value>,
    pub(crate) fix: Option<Fix>,
    pub(crate) always_new: bool,
    pub(crate) shows_line: bool,
    /// What hosts do without because of it.
    pub(crate) losses: Vec<Loss>,
    pub(crate) likeness: Option<Likeness>,
    pub(crate) places: Vec<Line>,
}

/// Edits to the file that a diagnostic is in, or to others.
#[derive(Debug, Clone)]
pub(crate) struct Fix {
    pub(crate) title: String,
    pub(crate) safe: bool,
    pub(crate) edits: Vec<(Span, String)>,
    pub(crate) rename_to: Option<String>,
    pub(crate) elsewhere: Vec<ForeignEdit>,
    /// Whether it mends only some of the diagnostic's places.
    pub(crate) is_partial: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct ForeignEdit {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Reporter {
    pub(crate) fn new(rule: &'static Rule, hold: Hold) -> Self {
        Self {
            rule,
            hold,
            open: None,
            reported: Reported::default(),
        }
    }

    pub(crate) fn finish(mut self) -> Reported {
        self.close();
        self.reported
    }

    fn close(&mut self) {
        if let Some(found) = self.open.take() {
            self.reported.add(found, &self.hold);
        }
    }

    /// `message` says what is wrong and what follows from it, in whole sentences.
    pub(crate) fn at(
        &mut self,
        source: &Arc<Source>,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.location(Location::Text(Arc::clone(source), span), message)
    }

    pub(crate) fn location(
        &mut self,
        location: Location,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.close();
        self.open.insert(Diagnostic {
            rule: self.rule,
            level: self.rule.level,
            location,
            message: message.into(),
            subject: String::new(),
            help: None,
            data: Map::new(),
            fix: None,
            always_new: false,
            shows_line: true,
            losses: Vec::new(),
            likeness: None,
            places: Vec::new(),
        })
    }

    /// Only the head's gaps are reported.
    pub(crate) fn gap(&mut self, gap: Gap) {
        self.reported.gaps.push(gap);
    }
}

impl Diagnostic {
    /// What tells it from the rule's other findings in the unit, and pairs it across the change. It must not
    /// depend on a line number or on where the unit lives.
    pub(crate) fn subject(&mut self, subject: impl Into<String>) -> &mut Self {
        self.subject = subject.into();
        self
    }

    pub(crate) fn level(&mut self, level: Level) -> &mut Self {
        self.level = level;
        self
    }

    /// What to do about it.
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn data(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.data.insert(key.to_owned(), value.into());
        self
    }

    pub(crate) fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    /// States what `host` does without, for the reason that the message gives.
    pub(crate) fn loses(&mut self, host: Host, lost: Lost) -> &mut Self {
        self.harms(Loss::new(host, lost, self.message.clone()))
    }

    /// States that `host` skips the hooks or the server that `span` holds.
    pub(crate) fn skips(&mut self, host: Host, span: Span) -> &mut Self {
        self.harms(Loss {
            skipped: Some(span),
            ..Loss::new(host, Lost::Part, self.message.clone())
        })
    }

    /// States that this entry of a marketplace makes `host` refuse the plugin in the directory `root`.
    pub(crate) fn refuses_plugin(&mut self, host: Host, root: &str) -> &mut Self {
        self.harms(Loss {
            plugin: Some(root.to_owned()),
            ..Loss::new(host, Lost::Part, self.message.clone())
        })
    }

    /// States that the release of each host that was tested loses nothing for it.
    pub(crate) fn harms_no_host(&mut self) -> &mut Self {
        self.data("hosts", Hosts::NONE.names())
    }

    pub(crate) fn harms(&mut self, loss: Loss) -> &mut Self {
        self.losses.push(loss);
        let hosts: Hosts = self.losses.iter().map(|loss| loss.host).collect();
        self.data("hosts", hosts.names())
    }

    /// Says what makes it the same gain as another host's, where its words alone would differ.
    pub(crate) fn alike(&mut self, gain: String) -> &mut Self {
        if let Some(likeness) = &mut self.likeness {
            likeness.gain = gain;
        }
        self
    }

    /// Keeps the text of its line out of every report.
    pub(crate) fn without_line(&mut self) -> &mut Self {
        self.shows_line = false;
        self
    }

    /// For a state rule's finding that the change itself causes, whatever the base has.
    pub(crate) fn always_new(&mut self, always_new: bool) -> &mut Self {
        self.always_new = always_new;
        self
    }
}

impl Fix {
    /// A safe fix that has no edit yet.
    pub(crate) fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            safe: true,
            edits: Vec::new(),
            rename_to: None,
            elsewhere: Vec::new(),
            is_partial: false,
        }
    }

    /// The one plain remedy, which `--fix` applies.
    pub(crate) fn safe(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::titled(title).and(span, text)
    }

    /// A likely remedy, which a person has to accept.
    pub(crate) fn suggested(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self {
            safe: false,
            ..Self::safe(title, span, text)
        }
    }

    pub(crate) fn rename(title: impl Into<String>, path: String) -> Self {
        Self {
            rename_to: Some(path),
            ..Self::titled(title)
        }
    }

    /// One more edit, which must not overlap the others.
    pub(crate) fn and(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push((span, text.into()));
        self
    }

    /// One more edit, in any file.
    pub(crate) fn and_in(mut self, edit: ForeignEdit) -> Self {
        self.elsewhere.push(edit);
        self
    }

    /// Leaves it safe only if `sure`.
    pub(crate) fn only_if(self, sure: bool) -> Self {
        Self {
            safe: self.safe && sure,
            ..self
        }
    }
}
