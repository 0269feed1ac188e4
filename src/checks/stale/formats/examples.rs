//! What a page's examples in Python, JavaScript and TypeScript ask of the modules that they import.
//!
//! A page is read from top to bottom, so a name that one block imports counts in the next.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::stale::page::{Code, Page};
use crate::syntax::script::{self, Script, Syntax};
use crate::syntax::{Source, Span};
use crate::text::phrase::lists;

/// How many dots of `a.b.c` are followed.
const MOST_NAMES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ecosystem {
    Python,
    JavaScript,
}

/// A word of a page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Written {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// A module, the names that lead on from it, and a keyword that the last of them is called with.
#[derive(Debug, Clone)]
pub(crate) struct Use {
    pub(crate) module: Written,
    pub(crate) names: Vec<Written>,
    pub(crate) keyword: Option<Written>,
    /// Whether its name is a key too, as in `{ name }`.
    pub(crate) is_shorthand: bool,
}

impl Use {
    /// The module, the names, and then the keyword.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Written> {
        [&self.module]
            .into_iter()
            .chain(&self.names)
            .chain(&self.keyword)
    }

    pub(crate) fn with_part(&self, at: usize, text: &str) -> Self {
        let mut renamed = self.clone();
        let parts = [&mut renamed.module].into_iter().chain(&mut renamed.names);
        if let Some(part) = parts.chain(&mut renamed.keyword).nth(at) {
            text.clone_into(&mut part.text);
        }
        renamed
    }
}

/// One name that a statement imports.
pub(crate) struct ImportedName<'a> {
    pub(crate) specifier: Syntax<'a>,
    /// What the module calls it. `None` for the module itself.
    pub(crate) name: Option<(&'a str, Span)>,
    pub(crate) local: &'a str,
}

pub(crate) fn uses(page: &Page<'_>, ecosystem: Ecosystem) -> Vec<Use> {
    let mut reader = Reader {
        ecosystem,
        offset: 0,
        bound: FxHashMap::default(),
        labels: FxHashSet::default(),
        uses: Vec::new(),
    };
    let mut examples: Vec<_> = page
        .code()
        .filter(|code| is_in(ecosystem, page, code))
        .collect();
    examples.sort_by_key(|code| code.span);
    for code in examples {
        let text = page.source.slice(code.span);
        if reader.bound.is_empty() && !text.contains("import") && !text.contains("require") {
            continue;
        }
        let source = match ecosystem {
            Ecosystem::Python => Source::new("example.py", without_prompts(text)),
            Ecosystem::JavaScript => Source::new("example.tsx", text),
        };
        if let Some(script) = Script::new(Arc::new(source)) {
            reader.offset = code.span.start;
            reader.labels.clear();
            script.walk(|node| reader.visit(node));
        }
    }
    reader.uses
}

fn is_in(ecosystem: Ecosystem, page: &Page<'_>, code: &Code<'_>) -> bool {
    let languages = match ecosystem {
        Ecosystem::Python => "py py3 pycon python python3",
        Ecosystem::JavaScript => "cjs javascript js jsx mjs ts tsx typescript",
    };
    match code.language {
        Some(language) if !language.is_empty() => lists(languages, language),
        _ => {
            let first = page
                .source
                .slice(code.span)
                .trim_start()
                .lines()
                .next()
                .unwrap_or_default();
            let first = first.trim_start_matches(">>> ");
            (first.starts_with("import ") || first.starts_with("from "))
                && first.contains(['"', '\'', '{']) == (ecosystem == Ecosystem::JavaScript)
        }
    }
}

/// A transcript of Python's prompt as plain code, at the same offsets.
fn without_prompts(text: &str) -> String {
    if !text.trim_start().starts_with(">>>") {
        return text.to_owned();
    }
    let mut code = String::new();
    for line in text.split_inclusive('\n') {
        let typed = line.trim_start_matches(' ');
        let typed = typed.strip_prefix(">>> ").or(typed.strip_prefix("... "));
        let typed = typed.unwrap_or(if line.ends_with('\n') { "\n" } else { "" });
        code.push_str(&" ".repeat(line.len() - typed.len()));
        code.push_str(typed);
    }
    code
}

/// The names that `statement` brings in, if it is an `import` or a `require` of JavaScript.
pub(crate) fn imported_names<'a>(statement: &Syntax<'a>) -> Vec<ImportedName<'a>> {
    let (specifier, pattern) = match &*statement.kind() {
        "import_statement" => (statement.field("source"), Some(statement.clone())),
        "lexical_declaration" | "variable_declaration" => {
            let declarator = statement.named_children().next();
            let value = declarator.as_ref().and_then(|it| it.field("value"));
            let required = value.filter(|value| {
                script::required_module(value).is_some() && !script::text(value).contains(")(")
            });
            let specifier = required.and_then(|value| value.dfs().find(|it| it.kind() == "string"));
            (specifier, declarator.and_then(|it| it.field("name")))
        }
        _ => (None, None),
    };
    let Some((specifier, pattern)) = specifier.zip(pattern) else {
        return Vec::new();
    };
    let named = |node: Syntax<'a>| Some((script::text(&node), script::span(&node)));
    let mut found = Vec::new();
    let mut add = |name, local: Option<Syntax<'a>>| {
        found.extend(local.map(|local| ImportedName {
            specifier: specifier.clone(),
            name,
            local: script::text(&local),
        }));
    };
    let identifier = |node: &Syntax<'a>| node.named_children().find(|it| it.kind() == "identifier");
    match &*pattern.kind() {
        "identifier" => add(None, Some(pattern.clone())),
        "object_pattern" => {
            for part in pattern.named_children() {
                let key = part
                    .field("key")
                    .or(part.field("left"))
                    .unwrap_or(part.clone());
                if script::name(&key).is_some() {
                    add(named(key.clone()), part.field("value").or(Some(key)));
                }
            }
        }
        _ => {
            for part in pattern.dfs() {
                match &*part.kind() {
                    "import_specifier" => add(
                        part.field("name").and_then(named),
                        part.field("alias").or(part.field("name")),
                    ),
                    "namespace_import" => add(None, identifier(&part)),
                    "import_clause" => {
                        add(Some(("default", script::span(&part))), identifier(&part))
                    }
                    _ => {}
                }
            }
        }
    }
    found
}

struct Reader {
    ecosystem: Ecosystem,
    /// Where the example starts in the page.
    offset: usize,
    /// What each name of the examples stands for.
    bound: FxHashMap<String, Use>,
    /// The offsets of words that look like names and are none, such as a keyword.
    labels: FxHashSet<usize>,
    uses: Vec<Use>,
}

impl Reader {
    fn visit(&mut self, node: &Syntax<'_>) -> bool {
        if self.import(node) {
            return false;
        }
        match &*node.kind() {
            "shorthand_property_identifier" => {
                self.uses.extend(self.chain(node).map(|found| Use {
                    is_shorthand: true,
                    ..found
                }));
            }
            "identifier" | "type_identifier" | "attribute" | "member_expression" => {
                if let Some(found) = self.chain(node) {
                    self.uses.push(found);
                    return false;
                }
                self.labels
                    .extend(node.field("attribute").map(|it| it.range().start));
            }
            "keyword_argument" => self
                .labels
                .extend(node.field("name").map(|it| it.range().start)),
            "call" => self.call(node),
            "assignment"
            | "variable_declarator"
            | "as_pattern"
            | "function_definition"
            | "class_definition"
            | "function_declaration"
            | "class_declaration" => self.define(node),
            _ => {}
        }
        true
    }

    fn written(&self, text: &str, span: Span) -> Written {
        Written {
            text: text.to_owned(),
            span: span.shifted(self.offset),
        }
    }

    fn word(&self, node: &Syntax<'_>) -> Written {
        self.written(script::text(node), script::span(node))
    }

    fn add(&mut self, local: Option<&str>, module: Written, name: Option<Written>) {
        let found = Use {
            module,
            names: name.into_iter().collect(),
            keyword: None,
            is_shorthand: false,
        };
        self.bound
            .extend(local.map(|local| (local.to_owned(), found.clone())));
        self.uses.push(found);
    }

    /// Whether `node` is an import.
    fn import(&mut self, node: &Syntax<'_>) -> bool {
        let known = self.uses.len();
        if self.ecosystem == Ecosystem::Python && node.kind().starts_with("import_") {
            self.import_in_python(node);
        } else if self.ecosystem == Ecosystem::JavaScript {
            let inside = |string: &Syntax<'_>| {
                let span = script::span(string);
                let inner = Span::new(span.start + 1, span.end.max(span.start + 2) - 1);
                self.written(script::string(string).unwrap_or_default(), inner)
            };
            let bare = node
                .field("source")
                .filter(|_| node.kind() == "import_statement");
            let mut all: Vec<_> = bare.iter().map(|it| (None, inside(it), None)).collect();
            for import in imported_names(node) {
                let name = import.name.map(|(text, span)| self.written(text, span));
                all.push((Some(import.local), inside(&import.specifier), name));
            }
            for (local, module, name) in all {
                self.add(local, module, name);
            }
        }
        self.uses.len() > known
    }

    fn import_in_python(&mut self, statement: &Syntax<'_>) {
        let from = statement.field("module_name").map(|from| self.word(&from));
        if let Some(from) = from.as_ref().filter(|_| statement.field("name").is_none()) {
            self.add(None, from.clone(), None);
        }
        for item in statement.field_children("name") {
            let imported = self.word(&item.field("name").unwrap_or(item.clone()));
            let alias = item.field("alias").map(|alias| script::text(&alias));
            let first = item.dfs().find(|part| part.kind() == "identifier");
            match (&from, alias, first) {
                (Some(from), ..) => self.add(
                    alias.or(Some(script::text(&item))),
                    from.clone(),
                    Some(imported),
                ),
                (None, None, Some(top)) => {
                    self.add(None, imported, None);
                    self.add(Some(script::text(&top)), self.word(&top), None);
                }
                _ => self.add(alias, imported, None),
            }
        }
    }

    /// What `node` stands for, if it is an imported name or is reached from one by dots.
    fn chain(&self, node: &Syntax<'_>) -> Option<Use> {
        let (mut first, mut later) = (node.clone(), Vec::new());
        while let Some(name) = first.field("attribute").or(first.field("property")) {
            later.push(self.word(&name));
            first = first
                .field("object")
                .filter(|_| later.len() <= MOST_NAMES)?;
        }
        let local = script::name(&first).filter(|_| !self.labels.contains(&first.range().start))?;
        let mut found = self.bound.get(local)?.clone();
        // Unless it has an alias, this is one more place that has the module's name for it.
        if let Some(last) = found.names.last_mut().filter(|last| last.text == local) {
            *last = self.word(&first);
        } else if self.ecosystem == Ecosystem::Python && found.module.text == local {
            found.module = self.word(&first);
        }
        found.names.extend(later.into_iter().rev());
        (found.names.len() <= MOST_NAMES).then_some(found)
    }

    fn call(&mut self, call: &Syntax<'_>) {
        let callee = call
            .field("function")
            .and_then(|function| self.chain(&function));
        let Some((callee, arguments)) = callee.zip(call.field("arguments")) else {
            return;
        };
        let keywords = arguments
            .named_children()
            .filter(|it| it.kind() == "keyword_argument");
        for keyword in keywords.filter_map(|it| it.field("name")) {
            self.uses.push(Use {
                keyword: Some(self.word(&keyword)),
                ..callee.clone()
            });
        }
    }

    /// A name that the example gives a value. What a class makes has that class's methods.
    fn define(&mut self, node: &Syntax<'_>) {
        let Some(name) = ["left", "name", "alias"]
            .iter()
            .find_map(|field| node.field(field))
        else {
            return;
        };
        let value = node.field("right").or(node.named_children().next());
        let call = value.filter(|value| value.kind() == "call");
        match call.and_then(|call| self.chain(&call.field("function")?)) {
            Some(class) => drop(self.bound.insert(script::text(&name).to_owned(), class)),
            None => drop(self.bound.remove(script::text(&name))),
        }
        self.labels.insert(name.range().start);
    }
}
