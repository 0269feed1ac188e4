//! The exports of a module of JavaScript or TypeScript, as ECMAScript or CommonJS writes them.

use rustc_hash::FxHashMap;

use super::{Module, Value};
use crate::checks::stale::formats::examples::imported_names;
use crate::syntax::script::{self, Script, Syntax, field_text};

pub(super) fn read(script: &Script, module: &mut Module) {
    let statements = statements(script);
    let mut imports = FxHashMap::default();
    for import in statements.iter().flat_map(imported_names) {
        let value = Value::Import {
            specifier: script::string(&import.specifier)
                .unwrap_or_default()
                .to_owned(),
            name: import.name.map(|(name, _)| name.to_owned()),
        };
        imports.insert(import.local, value);
    }
    let mut plain_uses = 0;
    for statement in &statements {
        if statement.kind() == "export_statement" {
            export(statement, &imports, module);
        } else if let Some(assignment) = statement.named_children().next() {
            plain_uses += usize::from(common_export(&assignment, &imports, module));
        }
    }
    let is_a_use = |node: &Syntax<'_>| {
        matches!(
            (&*node.kind(), script::text(node)),
            ("identifier", "exports") | ("member_expression", "module.exports")
        )
    };
    let has_other_uses = script.mentions(&["exports"]) && script.find(is_a_use).len() > plain_uses;
    module.is_computed |= has_other_uses || script.mentions(&["declare module"]);
}

fn statements(script: &Script) -> Vec<Syntax<'_>> {
    let mut statements = Vec::new();
    script.walk(|program| {
        statements.extend(program.named_children());
        false
    });
    statements
}

fn export(statement: &Syntax<'_>, imports: &FxHashMap<&str, Value>, module: &mut Module) {
    let from = statement
        .field("source")
        .and_then(|source| script::string(&source));
    let value_of = |name: Option<&str>| match from {
        Some(specifier) => Value::Import {
            specifier: specifier.to_owned(),
            name: name.map(str::to_owned),
        },
        None => name
            .and_then(|name| imports.get(name).cloned())
            .unwrap_or(Value::Opaque),
    };
    for part in statement.children() {
        match &*part.kind() {
            "default" => return module.bind("default", script::span(&part), Value::Opaque),
            "=" => module.is_computed = true,
            "*" => module
                .stars
                .push((from.unwrap_or_default().to_owned(), script::span(statement))),
            "namespace_export" => {
                for name in part.named_children() {
                    module.bind(script::text(&name), script::span(&name), value_of(None));
                }
            }
            "export_clause" => {
                for item in part.named_children() {
                    let Some(name) = item.field("name") else {
                        continue;
                    };
                    let exported = item.field("alias").unwrap_or(name.clone());
                    let value = value_of(Some(script::text(&name)));
                    module.bind(script::text(&exported), script::span(&exported), value);
                }
            }
            _ => {}
        }
    }
    if let Some(declaration) = statement.field("declaration") {
        declared(&declaration, module);
    }
}

fn declared(declaration: &Syntax<'_>, module: &mut Module) {
    let holders = match declaration.field("name") {
        Some(_) => vec![declaration.clone()],
        None => declaration.named_children().collect(),
    };
    for holder in holders {
        let Some(pattern) = holder.field("name") else {
            // `declare const …` has its names a level further down.
            if holder.kind().ends_with("_declaration") {
                declared(&holder, module);
            }
            continue;
        };
        for name in pattern.dfs().filter(|part| script::name(part).is_some()) {
            module.bind(script::text(&name), script::span(&name), Value::Opaque);
        }
    }
}

/// Takes in `exports.a = …` or `module.exports = { a, b }`, and says whether it is one of those.
fn common_export(
    assignment: &Syntax<'_>,
    imports: &FxHashMap<&str, Value>,
    module: &mut Module,
) -> bool {
    let Some((left, right)) = assignment.field("left").zip(assignment.field("right")) else {
        return false;
    };
    let names: Option<Vec<_>> =
        if matches!(field_text(&left, "object"), "exports" | "module.exports") {
            left.field("property").map(|name| vec![name])
        } else if script::text(&left) == "module.exports" && right.kind() == "object" {
            let members = right.named_children().filter(|it| !script::is_comment(it));
            let keys = members.map(|it| it.field("key").or(it.field("name")).unwrap_or(it));
            keys.map(|key| script::name(&key).map(|_| key.clone()))
                .collect()
        } else {
            None
        };
    let Some(names) = names else { return false };
    module.bind("default", script::span(&left), Value::Opaque);
    for name in names {
        let is_shorthand = name.kind() == "shorthand_property_identifier";
        let imported = imports.get(script::text(&name)).filter(|_| is_shorthand);
        module.bind(
            script::text(&name),
            script::span(&name),
            imported.cloned().unwrap_or(Value::Opaque),
        );
    }
    true
}
