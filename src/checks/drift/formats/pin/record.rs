//! The `source_…` keys, which `metadata.json`, a provenance map and a frontmatter's `metadata` all share.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Citation, Form, PinDefect, Repository};
use crate::syntax::{Node, Source, Span, Value};
use crate::text::digest::is_hex;
use crate::text::phrase::code;

pub(crate) const COMMIT: &str = "source_commit";
pub(crate) const REPO: &str = "source_repo";
pub(crate) const REF: &str = "source_ref";
pub(crate) const BLOBS: &str = "source_blobs";
const PATHS: &str = "source_paths";

/// A shorter prefix fits too many commits.
const SHORTEST_PREFIX: usize = 7;
/// Each repository of a pin may cost a fetch.
const MOST_REPOSITORIES: usize = 64;

/// One map that holds such keys.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub(crate) file: Arc<Source>,
    pub(crate) fields: Node,
}

/// One repository at one commit.
#[derive(Debug, Clone)]
pub(crate) struct Pin {
    /// `None` for the repository that holds the skill.
    pub(crate) repository: Option<Repository>,
    /// As it is written.
    pub(crate) commit: String,
    pub(crate) file: Arc<Source>,
    pub(crate) span: Span,
    /// Whether it is the provenance map's, which the guard does not read.
    pub(crate) in_map: bool,
}

impl Pin {
    /// What pairs it across a change.
    pub(crate) fn key(&self) -> String {
        self.repository
            .as_ref()
            .map(|repository| repository.name().to_lowercase())
            .unwrap_or_default()
    }

    /// Whether `commit`, a full id, is the one that it names.
    pub(crate) fn names(&self, commit: &str) -> bool {
        self.commit.len() >= SHORTEST_PREFIX && commit.starts_with(&self.commit)
    }

    /// Whether it is an id, whole or cut short, and not the name of a ref.
    pub(crate) fn is_id(&self) -> bool {
        is_hex(&self.commit) && (SHORTEST_PREFIX..=64).contains(&self.commit.len())
    }
}

/// Whether two ids, either of which may be cut short, can be one commit.
pub(crate) fn same_commit(a: &str, b: &str) -> bool {
    a == b || (a.len().min(b.len()) >= SHORTEST_PREFIX && (a.starts_with(b) || b.starts_with(a)))
}

impl Record {
    /// The value of `key`, unless it is blank.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.fields
            .text(key)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    pub(crate) fn repository(&self) -> Option<Repository> {
        let written = match self.fields.get(REPO)?.items() {
            [only] => only.as_str(),
            _ => self.text(REPO),
        };
        written.map(Repository::parse)
    }

    /// Whether it pins several repositories, each by name.
    pub(crate) fn is_stack(&self) -> bool {
        self.fields.get(COMMIT).is_some_and(Node::is_map)
    }

    /// `repository` is that of a lone commit.
    pub(crate) fn pins(
        &self,
        repository: Option<&Repository>,
        faults: &mut Vec<PinDefect>,
    ) -> Vec<Pin> {
        let Some(node) = self.fields.get(COMMIT) else {
            return Vec::new();
        };
        if node.fields().len() > MOST_REPOSITORIES {
            let message = format!(
                "`{COMMIT}` names more than the limit of {MOST_REPOSITORIES} repositories."
            );
            faults.push(
                PinDefect::at(&self.file, node.span, COMMIT, message, "Split the skill.")
                    .hiding_pin(),
            );
            return Vec::new();
        }
        if !node.is_map() {
            return self
                .pin(repository.cloned(), node, faults)
                .into_iter()
                .collect();
        }
        let listed: Vec<_> = self
            .fields
            .get(REPO)
            .map_or(&[][..], Node::items)
            .iter()
            .collect();
        let each = node.fields().iter().filter_map(|field| {
            let named = Repository::parse(&field.key);
            let mut addresses = listed
                .iter()
                .filter_map(|item| item.as_str())
                .map(Repository::parse);
            let fuller = addresses.find(|address| !named.can_be_fetched() && address.fits(&named));
            self.pin(Some(fuller.unwrap_or(named)), &field.value, faults)
        });
        each.collect()
    }

    fn pin(
        &self,
        repository: Option<Repository>,
        node: &Node,
        faults: &mut Vec<PinDefect>,
    ) -> Option<Pin> {
        const HELP: &str = "Write the commit's full id, as `skillwire pin` does.";
        let subject = repository
            .as_ref()
            .map_or_else(|| COMMIT.to_owned(), Repository::name);
        let fault = |message| PinDefect::at(&self.file, node.span, &subject, message, HELP);
        let commit = match &node.value {
            Value::Null => return None,
            Value::String(text) | Value::Number(text) => text.trim(),
            _ => {
                let (subject, kind) = (code(&subject), node.kind());
                let message = format!(
                    "The pin of {subject} is {kind}, not a commit id, so nothing checks it."
                );
                faults.push(fault(message).hiding_pin());
                return None;
            }
        };
        if commit.is_empty() || commit.eq_ignore_ascii_case("local") {
            return None;
        }
        let file = Arc::clone(&self.file);
        let pin = Pin {
            repository,
            commit: commit.to_owned(),
            file,
            span: node.span,
            in_map: false,
        };
        let cause = if !is_hex(commit) || commit.len() > 64 {
            "is not a commit id. A branch or a tag can move, and the cited lines with it"
        } else if !pin.is_id() {
            "has fewer than 7 characters, so it matches no checkout"
        } else if commit.bytes().any(|byte| byte.is_ascii_uppercase()) {
            "has capitals, so it matches no checkout"
        } else {
            return Some(pin);
        };
        faults.push(fault(format!("The pin {} {cause}.", code(commit))));
        Some(pin)
    }

    /// `source_paths`: a list, or one string with commas or spaces between the paths.
    pub(crate) fn watched(&self) -> Vec<Citation> {
        let Some(node) = self.fields.get(PATHS) else {
            return Vec::new();
        };
        let listed = node
            .items()
            .iter()
            .filter_map(|item| Some((item.as_str()?, item.span)));
        let text = node.as_str().unwrap_or_default();
        let joined = text
            .split(|c: char| c == ',' || c.is_whitespace())
            .map(|path| (path, node.span));
        let watch = |(path, span): (&str, Span)| {
            let written = self.file.slice(span);
            let at = written
                .get(..written.floor_char_boundary(4096))
                .and_then(|written| {
                    let is_edge =
                        |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || ",\"'".contains(c));
                    written.match_indices(path).map(|(at, _)| at).find(|&at| {
                        is_edge(written[..at].chars().next_back())
                            && is_edge(written[at + path.len()..].chars().next())
                    })
                });
            let path_span = at.map(|at| Span::new(at, at + path.len()).shifted(span.start));
            Citation {
                path_span,
                ..Citation::new(&self.file, span, path, Form::Watched)
            }
        };
        listed
            .chain(joined)
            .filter(|(path, _)| !path.is_empty())
            .map(watch)
            .collect()
    }

    /// `source_blobs`, which is `PATH@ID, PATH@ID`: what each cited file held when it was pinned.
    pub(crate) fn blobs(&self) -> BTreeMap<String, String> {
        let text = self.text(BLOBS).unwrap_or_default();
        let mut blobs = BTreeMap::new();
        let mut start = 0;
        for (at, _) in text.match_indices('@') {
            if let Some(id) = text.get(at + 1..at + 41).filter(|id| is_hex(id)) {
                blobs.insert(
                    text[start..at].trim_start_matches([',', ' ']).to_owned(),
                    id.to_owned(),
                );
                start = at + 41;
            }
        }
        blobs
    }
}
