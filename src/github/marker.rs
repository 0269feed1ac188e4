//! The hidden first line by which a later run knows a comment. It counts only at the very start of a body,
//! where no quoted text can stand, and only together with the author.

use crate::model::finding::Finding;
use crate::text::digest;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Marker {
    /// A digest of the category, which keeps two invocations from editing each other's comments.
    scope: String,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Kind {
    Summary,
    /// A comment on a finding. `open` ends when the finding does.
    Finding {
        family: String,
        fingerprint: String,
        open: bool,
    },
}

impl Kind {
    pub(super) fn open(finding: &Finding) -> Self {
        Self::Finding {
            family: finding.family().into(),
            fingerprint: finding.fingerprint.clone(),
            open: true,
        }
    }
}

impl Marker {
    pub(super) fn new(category: &str, kind: Kind) -> Self {
        Self {
            scope: scope(category),
            kind,
        }
    }

    pub(super) fn is_for(&self, category: &str) -> bool {
        self.scope == scope(category)
    }

    /// A comment's body.
    pub(super) fn above(&self, text: &str) -> String {
        let scope = &self.scope;
        match &self.kind {
            Kind::Summary => format!("<!-- skillwire summary {scope} -->\n{text}"),
            Kind::Finding {
                family,
                fingerprint,
                open,
            } => {
                let state = if *open { "open" } else { "fixed" };
                format!("<!-- skillwire {state} {scope} {family} {fingerprint} -->\n{text}")
            }
        }
    }

    pub(super) fn of(body: &str) -> Option<Self> {
        let words = body
            .lines()
            .next()?
            .strip_prefix("<!-- skillwire ")?
            .strip_suffix(" -->")?;
        let (scope, kind) = match words.split(' ').collect::<Vec<_>>()[..] {
            ["summary", scope] => (scope, Kind::Summary),
            [state @ ("open" | "fixed"), scope, family, fingerprint] => {
                let (family, fingerprint) = (family.into(), fingerprint.into());
                (
                    scope,
                    Kind::Finding {
                        family,
                        fingerprint,
                        open: state == "open",
                    },
                )
            }
            _ => return None,
        };
        Some(Self {
            scope: scope.to_owned(),
            kind,
        })
    }
}

fn scope(category: &str) -> String {
    digest::sha256([category])[..12].to_owned()
}

/// Whether two bodies say the same. GitHub trims a body, and its editor writes CRLF.
pub(super) fn same_text(a: &str, b: &str) -> bool {
    a.trim().lines().eq(b.trim().lines())
}
