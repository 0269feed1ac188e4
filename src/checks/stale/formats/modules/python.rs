//! The top level of a Python module, with the methods of its classes and the keywords of both.

use super::{Module, Value, keyword_key};
use crate::checks::stale::formats::definitions;
use crate::syntax::script::{self, Script, Syntax, field_text};
use crate::text::phrase::lists;

/// What lets a module make names as it runs.
const COMPUTING: [&str; 5] = ["globals()", "sys.modules", "lazy_loader", "exec(", "vars()"];
/// Statements whose bodies still run at the top level.
const TRANSPARENT: &str = "block elif_clause else_clause except_clause expression_statement finally_clause \
    if_statement module try_statement with_statement";

pub(super) fn read(script: &Script, module: &mut Module) {
    let mut lists_of_names = 0;
    script.walk(|node| {
        match &*node.kind() {
            "import_statement" | "import_from_statement" => import(node, module),
            "function_definition" | "class_definition" | "decorated_definition" => {
                definition(node, None, module);
            }
            "assignment" | "type_alias_statement" => assignment(node, module),
            "for_statement" => module.is_computed |= script::text(node).contains("setattr("),
            _ => {}
        }
        let is_statement = node.kind() == "expression_statement";
        lists_of_names += usize::from(is_statement && script::text(node).starts_with("__all__"));
        lists(TRANSPARENT, &node.kind())
    });
    if lists_of_names > 1 {
        module.public = None;
    }
    module.is_computed |=
        module.bindings.contains_key("__getattr__") || script.mentions(&COMPUTING);
}

fn import(node: &Syntax<'_>, module: &mut Module) {
    let from = node.field("module_name").map(|from| script::text(&from));
    if node
        .named_children()
        .any(|child| child.kind() == "wildcard_import")
    {
        module
            .stars
            .push((from.unwrap_or_default().to_owned(), script::span(node)));
    }
    for item in node.field_children("name") {
        let imported = script::text(&item.field("name").unwrap_or(item.clone()));
        let alias = item.field("alias");
        let top = imported.split('.').next().unwrap_or(imported);
        let value = Value::Import {
            specifier: from
                .unwrap_or(if alias.is_some() { imported } else { top })
                .to_owned(),
            name: from.map(|_| imported.to_owned()),
        };
        let local = alias.as_ref().map_or(top, script::text);
        module.bind(local, script::span(&alias.unwrap_or(item)), value);
    }
}

fn assignment(node: &Syntax<'_>, module: &mut Module) {
    let chained = |node: &Syntax<'_>| node.kind() == "assignment";
    let mut link = Some(node.clone());
    while let Some(node) = link {
        let targets = node
            .field("left")
            .into_iter()
            .flat_map(|left| left.dfs().collect::<Vec<_>>());
        let is_plain =
            !field_text(&node, "left").contains(['.', '[']) || node.kind() != "assignment";
        for target in targets.filter(|it| is_plain && it.kind() == "identifier") {
            module.bind(script::text(&target), script::span(&target), Value::Opaque);
        }
        if field_text(&node, "left") == "__all__" {
            module.public = node.field("right").and_then(|list| strings(&list));
        }
        link = node.field("right").filter(chained);
    }
}

fn strings(list: &Syntax<'_>) -> Option<Vec<String>> {
    let items = list
        .named_children()
        .filter(|item| !script::is_comment(item));
    let names = items.map(|item| script::string(&item).map(str::to_owned));
    matches!(&*list.kind(), "list" | "tuple").then(|| names.collect())?
}

/// `class` is the one whose body holds it.
fn definition(whole: &Syntax<'_>, class: Option<&str>, module: &mut Module) {
    let node = whole.field("definition").unwrap_or(whole.clone());
    let Some(name) = node.field("name") else {
        return;
    };
    let own = script::text(&name);
    let key = class.map_or(own.to_owned(), |class| format!("{class}.{own}"));
    let decorators = &script::text(whole)[..node.range().start - whole.range().start];
    let keywords = match node.kind() == "function_definition" {
        true => parameters(&node),
        false if class.is_none() => members(&node, decorators, module),
        false => None,
    };
    // A decorator that keeps an old keyword working has to name it.
    let kept: Vec<_> = definitions::words(decorators).collect();
    let value = keywords.as_ref().map_or(Value::Opaque, |_| Value::Callable);
    for keyword in keywords.into_iter().flatten() {
        let key = keyword_key(&key, script::text(&keyword));
        module.bind(&key, script::span(&keyword), Value::Opaque);
    }
    for word in kept {
        module.bind(&keyword_key(&key, word), script::span(whole), Value::Opaque);
    }
    module.bind(&key, script::span(&name), value);
}

/// The parameters that can be given by keyword. `None` if the function takes any.
fn parameters<'a>(function: &Syntax<'a>) -> Option<Vec<Syntax<'a>>> {
    let mut found = Vec::new();
    for parameter in function.field("parameters")?.named_children() {
        let written = script::text(&parameter);
        if written.starts_with("**") {
            return None;
        } else if written == "/" {
            found.clear();
        } else if !written.starts_with('*') {
            found.extend(parameter.dfs().find(|part| part.kind() == "identifier"));
        }
    }
    Some(found)
}

/// Binds the methods of `class`, and gives the keywords of its constructor if those are known.
fn members<'a>(
    class: &Syntax<'a>,
    decorators: &str,
    module: &mut Module,
) -> Option<Vec<Syntax<'a>>> {
    let name = field_text(class, "name");
    let mut fields = Vec::new();
    let mut constructors = Vec::new();
    for member in class.field("body")?.named_children() {
        let inner = member.field("definition").unwrap_or(member.clone());
        if inner.kind() == "function_definition" {
            definition(&member, Some(name), module);
            if field_text(&inner, "name") == "__init__" {
                constructors.push(parameters(&inner));
            }
        }
        let annotated = member
            .named_children()
            .find(|it| it.field("type").is_some());
        fields.extend(annotated.and_then(|it| it.field("left")));
    }
    if constructors.is_empty() {
        let is_plain_data =
            decorators.contains("dataclass") && class.field("superclasses").is_none();
        return is_plain_data.then_some(fields);
    }
    let overloads: Option<Vec<_>> = constructors.into_iter().collect();
    Some(overloads?.concat())
}
