//! What the names of a Python or JavaScript file stand for, so that a call is known by what it calls.

use rustc_hash::FxHashMap;

use super::{Language, Script, Syntax, field_text, name, string, text};

/// The origin of a name that the file defines itself.
pub(super) const OWN: &str = "<own>";
/// Longer than any module path that matters, so that resolving a name costs a bounded copy.
const ORIGIN_BYTES: usize = 200;

/// Scopes are ignored: a name has one meaning in a file, and an import outranks a definition.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, String>);

impl Names {
    pub(super) fn of(script: &Script) -> Self {
        let mut names = Self::default();
        let note = match script.language {
            Language::Python => Self::note_python,
            Language::Bash | Language::Rust => return names,
            _ => Self::note_javascript,
        };
        script.walk(|node| {
            note(&mut names, node);
            true
        });
        names
    }

    /// A dotted name with its first part replaced by where that comes from.
    pub(super) fn resolve(&self, dotted: &str) -> String {
        let first = dotted.split('.').next().unwrap_or_default();
        [
            self.0.get(first).map_or(first, String::as_str),
            &dotted[first.len()..],
        ]
        .concat()
    }

    pub(super) fn imported(&self, dotted: &str) -> Option<String> {
        let origin = self.0.get(dotted.split('.').next()?)?;
        (!origin.starts_with(OWN)).then(|| self.resolve(dotted))
    }

    pub(super) fn imports(&self, module: &str) -> bool {
        self.0
            .values()
            .any(|origin| origin.split(['.', '/']).next() == Some(module))
    }

    fn import(&mut self, local: &str, module: &str, member: Option<&str>) {
        if module.len() + member.map_or(0, str::len) <= ORIGIN_BYTES {
            let module = module
                .strip_prefix("node:")
                .or(module.strip_prefix("npm:"))
                .unwrap_or(module);
            let origin = member
                .filter(|&member| member != "default")
                .map(|member| format!("{module}.{member}"));
            self.0.insert(
                local.to_owned(),
                origin.unwrap_or_else(|| module.to_owned()),
            );
        }
    }

    fn define(&mut self, local: &str) {
        self.0
            .entry(local.to_owned())
            .or_insert_with(|| format!("{OWN}.{local}"));
    }

    fn note_python(&mut self, node: &Syntax) {
        match &*node.kind() {
            "import_statement" | "import_from_statement" => {
                let from = node.field("module_name").map(|module| text(&module));
                for item in node.field_children("name") {
                    let imported = item.field("name").map_or(text(&item), |name| text(&name));
                    let local = item.field("alias").map_or(imported, |alias| text(&alias));
                    self.import(local, from.unwrap_or(imported), from.and(Some(imported)));
                }
            }
            "function_definition" | "class_definition" => {
                let first = field_text(node, "parameters")
                    .trim_start_matches('(')
                    .trim_start();
                if !first.starts_with("self") && !first.starts_with("cls") {
                    self.define(field_text(node, "name"));
                }
            }
            _ => {}
        }
    }

    fn note_javascript(&mut self, node: &Syntax) {
        match &*node.kind() {
            "import_statement" => {
                let Some(module) = node.field("source").and_then(|source| string(&source)) else {
                    return;
                };
                for part in node.dfs() {
                    if part.kind() == "import_specifier" {
                        let member = field_text(&part, "name");
                        self.import(
                            part.field("alias").map_or(member, |alias| text(&alias)),
                            module,
                            Some(member),
                        );
                    } else if matches!(&*part.kind(), "import_clause" | "namespace_import") {
                        for local in part.children().filter_map(|it| name(&it)) {
                            self.import(local, module, None);
                        }
                    }
                }
            }
            "variable_declarator" => {
                let module = node
                    .field("value")
                    .and_then(|value| required_module(&value));
                if let Some(pattern) = node.field("name") {
                    self.bind(&pattern, module);
                }
            }
            "formal_parameters" => {
                for parameter in node.named_children() {
                    self.bind(&parameter.field("pattern").unwrap_or(parameter), None);
                }
            }
            "arrow_function" => {
                if let Some(parameter) = node.field("parameter") {
                    self.bind(&parameter, None);
                }
            }
            "function_declaration" | "class_declaration" => self.define(field_text(node, "name")),
            _ => {}
        }
    }

    /// The names of `pattern`, which takes the value of `module` or of something of the file's own.
    fn bind(&mut self, pattern: &Syntax, module: Option<&str>) {
        let mut bind = |local: &str, member| match module {
            Some(module) => self.import(local, module, member),
            None => self.define(local),
        };
        if pattern.kind() != "object_pattern" {
            return bind(
                name(&pattern.field("left").unwrap_or(pattern.clone())).unwrap_or_default(),
                None,
            );
        }
        for part in pattern.named_children() {
            let local = name(
                &part
                    .field("value")
                    .or(part.field("left"))
                    .unwrap_or(part.clone()),
            );
            bind(
                local.unwrap_or_default(),
                part.field("key").map(|key| text(&key)).or(local),
            );
        }
    }
}

/// The module in `require("m")`, `await import("m")`, and those with `.default` or a factory call after them.
pub(crate) fn required_module<'a>(value: &Syntax<'a>) -> Option<&'a str> {
    let inner = |node: &Syntax<'a>| match &*node.kind() {
        "await_expression" | "parenthesized_expression" => node.named_children().next(),
        "member_expression" if field_text(node, "property") == "default" => node.field("object"),
        "call_expression" => node.field("function"),
        _ => None,
    };
    let loads = |node: &Syntax| matches!(field_text(node, "function"), "require" | "import");
    let call = std::iter::successors(Some(value.clone()), inner)
        .take(5)
        .find(loads)?;
    string(&call.field("arguments")?.named_children().next()?)
}
