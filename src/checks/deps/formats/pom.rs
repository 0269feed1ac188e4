//! Maven's `pom.xml`, with what it inherits from the parents in its repository.

use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dialect, Format, Manifest, Origin, Requirement, Scope};
use crate::syntax::{Source, Span, SyntaxError, limits};

/// Substitutions for one value, which ends a cycle of properties.
const MOST_SUBSTITUTIONS: usize = 32;
/// Bytes of a name or a version, which ends an explosion of them.
const LONGEST_VALUE: usize = 1024;

/// The parser compares each attribute of an element with every other.
const MOST_ATTRIBUTES: usize = 1000;

/// One file, with nothing inherited or substituted.
#[derive(Debug)]
pub(crate) struct Pom {
    source: Arc<Source>,
    artifact: String,
    /// The `artifactId` of its parent, and where to look for that.
    parent: Option<(String, String)>,
    properties: Vec<(String, String)>,
    managed: Vec<Entry>,
    dependencies: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    name: String,
    version: Option<String>,
    scope: Option<String>,
    span: Span,
}

impl Pom {
    pub(crate) fn parse(source: &Arc<Source>) -> Result<Self, SyntaxError> {
        let content = source.content();
        let document = document(source)?;
        let project = document.root_element();
        if project.tag_name().name() != "project" {
            return Err(SyntaxError::new(
                Span::point(content.start),
                "its root element is not `project`",
            ));
        }
        let parent = child(project, "parent");
        let mut pom = Self {
            source: Arc::clone(source),
            artifact: text(project, "artifactId").unwrap_or_default(),
            parent: parent.and_then(|parent| {
                Some((
                    text(parent, "artifactId")?,
                    text(parent, "relativePath").unwrap_or_else(|| "..".to_owned()),
                ))
            }),
            properties: Vec::new(),
            managed: Vec::new(),
            dependencies: Vec::new(),
        };
        for key in ["groupId", "artifactId", "version"] {
            let of_parent = parent.and_then(|parent| text(parent, key));
            let own = text(project, key).or_else(|| of_parent.clone());
            for (prefix, value) in [
                ("project", &own),
                ("pom", &own),
                ("project.parent", &of_parent),
                ("parent", &of_parent),
            ] {
                pom.properties.extend(
                    value
                        .clone()
                        .map(|value| (format!("{prefix}.{key}"), value)),
                );
            }
        }
        let is_active = |profile: &Node<'_, '_>| {
            child(*profile, "activation")
                .and_then(|when| text(when, "activeByDefault"))
                .as_deref()
                == Some("true")
        };
        for part in std::iter::once(project).chain(children(project, "profiles").filter(is_active))
        {
            let properties = children(part, "properties");
            pom.properties.extend(
                properties
                    .map(|property| (property.tag_name().name().to_owned(), content_of(property))),
            );
            pom.dependencies.extend(entries(part, content.start));
            pom.managed.extend(
                child(part, "dependencyManagement")
                    .into_iter()
                    .flat_map(|managed| entries(managed, content.start)),
            );
        }
        Ok(pom)
    }

    /// The file or directory, relative to this one's, where its parent may be.
    pub(crate) fn parent_path(&self) -> Option<&str> {
        self.parent
            .as_ref()
            .map(|(_, path)| path.as_str())
            .filter(|path| !path.is_empty())
    }

    pub(crate) fn is_child_of(&self, other: &Self) -> bool {
        self.parent
            .as_ref()
            .is_some_and(|(artifact, _)| *artifact == other.artifact)
    }
}

/// The manifests of a POM and then of each of its ancestors, as they apply to that POM.
pub(crate) fn effective(lineage: &[Arc<Pom>]) -> Vec<Manifest> {
    let properties: FxHashMap<&str, &str> = lineage
        .iter()
        .rev()
        .flat_map(|pom| &pom.properties)
        .map(|(key, value)| (&**key, &**value))
        .collect();
    let expand = |text: &str| substitute(text, &properties);
    let managed: FxHashMap<String, &Entry> = lineage
        .iter()
        .rev()
        .flat_map(|pom| &pom.managed)
        .map(|entry| (expand(&entry.name), entry))
        .collect();
    let mut overridden = FxHashSet::default();
    let mut manifests = Vec::new();
    for pom in lineage {
        let mut manifest = Manifest::new(&pom.source, Format::Pom);
        manifest.name = Some(pom.artifact.clone());
        manifest.inherited = !manifests.is_empty();
        for entry in &pom.dependencies {
            let name = expand(&entry.name);
            if name.contains("${") || name.starts_with(':') || name.ends_with(':') {
                manifest.skip(
                    entry.span,
                    "the name of a dependency is incomplete, or uses an unknown property",
                );
            } else if !overridden.contains(&name) {
                let defaults = managed.get(&name);
                let version = entry
                    .version
                    .as_ref()
                    .or(defaults.and_then(|managed| managed.version.as_ref()));
                let scope = entry
                    .scope
                    .as_ref()
                    .or(defaults.and_then(|managed| managed.scope.as_ref()));
                // A module of this build shares its group and its version.
                let is_sibling = version.is_some_and(|version| version == "${project.version}")
                    && name.split(':').next() == Some(&expand("${project.groupId}"));
                let [version, scope] =
                    [version, scope].map(|text| expand(text.map_or("", String::as_str)));
                let origin = if is_sibling || scope == "system" {
                    Origin::Local
                } else {
                    Origin::REGISTRY
                };
                let found = Requirement::new(&name, &version, Dialect::Maven, entry.span);
                manifest.requirements.push(Requirement {
                    origin,
                    scope: Scope::development_if(scope == "test"),
                    ..found
                });
            }
        }
        overridden.extend(
            manifest
                .requirements
                .iter()
                .map(|requirement| requirement.name.clone()),
        );
        manifests.push(manifest);
    }
    manifests
}

fn document(source: &Source) -> Result<Document<'_>, SyntaxError> {
    let text = source.slice(source.content());

    let mut tags = text
        .split('<')
        .filter(|tag| tag.len() > MOST_ATTRIBUTES && !tag.starts_with('!'));
    if let Some(tag) = tags.find(|tag| attributes(tag) > MOST_ATTRIBUTES) {
        let message = format!("an element has more than the limit of {MOST_ATTRIBUTES} attributes");
        return Err(SyntaxError::limit(
            Span::point(Span::of(tag, &source.text).start),
            message,
        ));
    }
    // An entity can expand without end. A bare `<!DOCTYPE project>` is common, and harmless.
    let options = ParsingOptions {
        allow_dtd: !text.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        SyntaxError::new(source.line(error.pos().row as usize), error.to_string())
    })?;
    let is_too_deep = |node: &Node<'_, '_>| {
        node.is_element() && node.ancestors().nth(limits::NESTING + 1).is_some()
    };
    match document
        .descendants()
        .find(is_too_deep)
        .map(|node| node.range().start)
    {
        Some(at) => Err(SyntaxError::too_deep(
            Span::point(at).shifted(source.content().start),
        )),
        None => Ok(document),
    }
}

/// The quoted values in what follows a `<`, up to the end of the tag.
fn attributes(mut rest: &str) -> usize {
    let mut values = 0;
    while let Some(at) = rest
        .find(['"', '\'', '>'])
        .filter(|&at| !rest[at..].starts_with('>'))
    {
        let (quote, value) = rest[at..].split_at(1);
        (rest, values) = (
            value.split_once(quote).map_or("", |(_, after)| after),
            values + 1,
        );
    }
    values
}

/// `text` with its `${…}` replaced. One that cannot be is left in place.
fn substitute(text: &str, properties: &FxHashMap<&str, &str>) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_SUBSTITUTIONS {
        let Some(start) = text.rfind("${") else { break };
        let Some(end) = text[start..].find('}').map(|end| start + end) else {
            break;
        };
        match properties.get(&text[start + 2..end]) {
            Some(value) if text.len() + value.len() <= LONGEST_VALUE => {
                text.replace_range(start..=end, value)
            }
            _ => break,
        }
    }
    text
}

fn entries<'a>(part: Node<'a, '_>, offset: usize) -> impl Iterator<Item = Entry> {
    children(part, "dependencies").map(move |node| {
        let [group, artifact] =
            ["groupId", "artifactId"].map(|key| text(node, key).unwrap_or_default());
        // The version's line is the one that an upgrade changes.
        let shown = child(node, "version")
            .or_else(|| child(node, "artifactId"))
            .unwrap_or(node);
        let span = Span::from(shown.range()).shifted(offset);
        Entry {
            name: format!("{group}:{artifact}"),
            version: text(node, "version"),
            scope: text(node, "scope"),
            span,
        }
    })
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children()
        .find(|child| child.tag_name().name() == name)
}

/// The elements inside the child called `name`.
fn children<'a, 'input>(
    node: Node<'a, 'input>,
    name: &str,
) -> impl Iterator<Item = Node<'a, 'input>> + use<'a, 'input> {
    child(node, name)
        .into_iter()
        .flat_map(|child| child.children())
        .filter(Node::is_element)
}

fn text(node: Node<'_, '_>, name: &str) -> Option<String> {
    child(node, name).map(content_of)
}

fn content_of(node: Node<'_, '_>) -> String {
    node.children()
        .filter(Node::is_text)
        .filter_map(|part| part.text())
        .collect::<String>()
        .trim()
        .to_owned()
}
