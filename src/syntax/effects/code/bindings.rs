//! The statements that bind a name, in both grammars.

use super::expression::{Call, children, is_class, is_function, kind};
use super::index::{Binding, Indexer, Origin, ScopeId, ScopeKind, Step};
use crate::syntax::script::{self, Syntax, field_text, text};
use crate::text::phrase::lists;

/// Levels of a pattern that takes a value apart.
const MOST_STEPS: usize = 8;

/// Which scope a name goes to.
#[derive(Clone, Copy)]
enum Owner {
    Scope(ScopeId),
    /// The one that declares it.
    Declarer,
}

/// What a pattern is given.
#[derive(Clone)]
struct Given<'a> {
    owner: Owner,
    origin: Origin<'a>,
    steps: Vec<Step<'a>>,
    from: usize,
}

impl<'a> Given<'a> {
    fn new(owner: Owner, origin: Origin<'a>, from: usize) -> Self {
        let steps = Vec::new();
        Self {
            owner,
            origin,
            steps,
            from,
        }
    }

    fn then(&self, step: Step<'a>) -> Self {
        let mut next = self.clone();
        next.steps.push(step);
        next
    }
}

impl<'a> Indexer<'a> {
    pub(super) fn bind_statement(&mut self, node: &Syntax<'a>) {
        let (block, holder) = (Owner::Scope(self.scope), Owner::Scope(self.holder()));
        let assigned = if self.index.is_python {
            holder
        } else {
            Owner::Declarer
        };
        match kind(node) {
            "assignment" | "assignment_expression" => {
                self.assign(node.field("left"), node.field("right"), assigned)
            }
            "named_expression" => self.assign(node.field("name"), node.field("value"), holder),
            "as_pattern" => self.assign(node.field("alias"), children(node).next(), holder),
            "field_definition" => self.assign(node.field("property"), node.field("value"), holder),
            "public_field_definition" => {
                self.assign(node.field("name"), node.field("value"), holder)
            }
            "lexical_declaration" | "variable_declaration" => {
                let owner = if kind(node) == "lexical_declaration" {
                    block
                } else {
                    holder
                };
                for declarator in children(node) {
                    self.declare(&declarator, owner);
                }
            }
            "augmented_assignment" | "augmented_assignment_expression" => {
                self.augment(node, assigned)
            }
            "for_statement" | "for_in_clause" | "for_in_statement" => {
                let Some((pattern, list)) = node.field("left").zip(node.field("right")) else {
                    return;
                };
                let is_python_loop = kind(node) == "for_statement";
                let from = if is_python_loop { list.range().end } else { 0 };
                let origin = match field_text(node, "operator") {
                    "in" => Origin::Unknown,
                    _ => Origin::Value(list),
                };
                let given = Given::new(if is_python_loop { holder } else { block }, origin, from);
                self.bind(&pattern, given.then(Step::Each));
            }
            "catch_clause" => {
                if let Some(pattern) = node.field("parameter") {
                    self.bind(&pattern, Given::new(block, Origin::Unknown, 0));
                }
            }
            "pair" => {
                let named = node.field("value").filter(|it| is_function(kind(it)));
                self.given_names
                    .extend(named.map(|it| (it.node_id(), field_text(node, "key"))));
            }
            "global_statement" | "nonlocal_statement" => {
                let holder = self.holder();
                self.outer_names
                    .extend(children(node).map(|name| (holder, text(&name))));
            }
            "import_statement" | "import_from_statement" if self.index.is_python => {
                self.import_python(node)
            }
            "import_statement" => self.import_javascript(node),
            _ => {}
        }
    }

    /// The name of a function or a class, which holds in all of its scope.
    pub(super) fn bind_definition(&mut self, node: &Syntax<'a>) {
        let holder = self.holder();
        let is_in_object =
            kind(node) == "method_definition" && self.index.scopes[holder].kind != ScopeKind::Class;
        if let Some(name) = node.field("name").filter(|_| !is_in_object) {
            self.bind(
                &name,
                Given::new(Owner::Scope(holder), Origin::Value(node.clone()), 0),
            );
        }
    }

    /// `class` is the one that `function` is a method of.
    pub(super) fn bind_parameters(&mut self, function: &Syntax<'a>, class: Option<ScopeId>) {
        let owner = Owner::Scope(self.scope);
        let listed = function.field("parameters");
        let mut parameters: Vec<_> = listed
            .iter()
            .flat_map(children)
            .chain(function.field("parameter"))
            .collect();
        if let Some(class) = class.filter(|_| self.index.is_python)
            && parameters
                .first()
                .is_some_and(|it| lists("self cls", text(it)))
        {
            self.bind(
                &parameters.remove(0),
                Given::new(owner, Origin::Instance(class), 0),
            );
        }
        for (position, parameter) in parameters.iter().enumerate() {
            let written = text(parameter);
            let origin = match written.starts_with("**") {
                true => Origin::Unknown,
                false => Origin::Parameter {
                    position,
                    name: written.split([':', '=', ' ']).next().unwrap_or(written),
                    takes_the_rest: written.starts_with(['*', '.']),
                },
            };
            self.bind(parameter, Given::new(owner, origin.clone(), 0));
            // TypeScript makes a field of a constructor's `private` parameter.
            if let Some(class) = class
                .filter(|_| children(parameter).any(|it| kind(&it) == "accessibility_modifier"))
            {
                self.bind(parameter, Given::new(Owner::Scope(class), origin, 0));
            }
        }
    }

    pub(super) fn bind_pushed(&mut self, list: &Syntax<'a>, call: &Call<'a>) {
        if kind(list) == "identifier" {
            let origin = Origin::Pushed(call.clone());
            self.bind(
                list,
                Given::new(Owner::Declarer, origin, call.node.range().end),
            );
        }
    }

    fn assign(&mut self, pattern: Option<Syntax<'a>>, value: Option<Syntax<'a>>, owner: Owner) {
        let Some((pattern, value)) = pattern.zip(value) else {
            return;
        };
        if is_function(kind(&value)) || is_class(kind(&value)) {
            let name = text(&pattern).rsplit('.').next().unwrap_or_default();
            self.given_names.insert(value.node_id(), name);
        }
        let from = value.range().end;
        self.bind(&pattern, Given::new(owner, Origin::Value(value), from));
    }

    fn declare(&mut self, declarator: &Syntax<'a>, owner: Owner) {
        match (declarator.field("name"), declarator.field("value"), owner) {
            (Some(name), None, Owner::Scope(scope)) => {
                self.index.names.entry((scope, text(&name))).or_default();
            }
            (pattern, value, _) => self.assign(pattern, value, owner),
        }
    }

    fn augment(&mut self, node: &Syntax<'a>, owner: Owner) {
        let Some((pattern, value)) = node.field("left").zip(node.field("right")) else {
            return;
        };
        let origin = match field_text(node, "operator") {
            "+=" if kind(&pattern) == "identifier" => Origin::Sum(value),
            "||=" | "??=" => Origin::Value(value),
            _ => return,
        };
        self.bind(&pattern, Given::new(owner, origin, node.range().end));
    }

    fn import_python(&mut self, node: &Syntax<'a>) {
        let (owner, package) = (Owner::Scope(self.holder()), field_text(node, "module_name"));
        let imported: Vec<_> = node.field_children("name").collect();
        for item in imported {
            let path = item.field("name").unwrap_or_else(|| item.clone());
            // `import a.b` binds `a`.
            let Some(name) = item.field("alias").or_else(|| children(&path).next()) else {
                continue;
            };
            let module = match package {
                "" if item.field("alias").is_none() => text(&name).to_owned(),
                "" => text(&path).to_owned(),
                _ => format!("{package}.{}", text(&path)),
            };
            self.bind(
                &name,
                Given::new(owner, Origin::Module(module), node.range().end),
            );
        }
    }

    fn import_javascript(&mut self, node: &Syntax<'a>) {
        let Some(module) = node.field("source").as_ref().and_then(script::string) else {
            return;
        };
        let whole = Given::new(
            Owner::Scope(self.scope),
            Origin::Module(module.to_owned()),
            0,
        );
        let clauses = children(node).filter(|it| kind(it) == "import_clause");
        for part in clauses.flat_map(|clause| children(&clause)) {
            if kind(&part) != "named_imports" {
                self.bind(&children(&part).next().unwrap_or(part), whole.clone());
                continue;
            }
            for specifier in children(&part) {
                if let Some(name) = specifier.field("alias").or_else(|| specifier.field("name")) {
                    self.bind(
                        &name,
                        whole.then(Step::Member(field_text(&specifier, "name"))),
                    );
                }
            }
        }
    }

    fn bind(&mut self, pattern: &Syntax<'a>, given: Given<'a>) {
        if given.steps.len() > MOST_STEPS {
            return;
        }
        let mut bind_field = |name: &str, default: &str| {
            let given = pattern
                .field(default)
                .map_or(given.clone(), |it| given.then(Step::Default(it)));
            pattern.field(name).inspect(|inner| self.bind(inner, given));
        };
        match kind(pattern) {
            "default_parameter" | "typed_default_parameter" => bind_field("name", "value"),
            "required_parameter" | "optional_parameter" => bind_field("pattern", "value"),
            "assignment_pattern" | "object_assignment_pattern" => bind_field("left", "right"),
            "typed_parameter"
            | "list_splat_pattern"
            | "dictionary_splat_pattern"
            | "rest_pattern"
            | "as_pattern_target" => {
                children(pattern)
                    .next()
                    .inspect(|inner| self.bind(inner, given));
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "array_pattern" => {
                for (position, item) in children(pattern).enumerate() {
                    self.bind(&item, given.then(Step::Position(position)));
                }
            }
            "object_pattern" => {
                for item in children(pattern) {
                    let key = item
                        .field("key")
                        .or_else(|| item.field("left"))
                        .unwrap_or_else(|| item.clone());
                    let key = script::string(&key).unwrap_or(text(&key));
                    self.bind(
                        &item.field("value").unwrap_or(item),
                        given.then(Step::Member(key)),
                    );
                }
            }
            "attribute" | "member_expression" | "subscript" | "subscript_expression" => {
                self.bind_member(pattern, given)
            }
            "identifier"
            | "shorthand_property_identifier_pattern"
            | "property_identifier"
            | "private_property_identifier"
            | "type_identifier" => self.bind_name(pattern, given),
            _ => {}
        }
    }

    fn bind_member(&mut self, member: &Syntax<'a>, given: Given<'a>) {
        self.index.stores.push(member.clone());
        if let Origin::Value(value) = &given.origin
            && ["environ", "process.env"]
                .iter()
                .any(|it| value.range().len() < 64 && text(value).contains(it))
            && let Some(map) = children(member)
                .next()
                .filter(|it| kind(it) == "identifier")
        {
            self.bind_name(
                &map,
                Given::new(Owner::Declarer, Origin::Stored(value.clone()), given.from),
            );
        }
        if lists("self cls this", field_text(member, "object"))
            && let Some(class) = self.index.class_around(self.scope)
            && let Some(name) = member
                .field("attribute")
                .or_else(|| member.field("property"))
        {
            let owner = Owner::Scope(class);
            self.bind_name(&name, Given { owner, ..given });
        }
    }

    fn bind_name(&mut self, node: &Syntax<'a>, given: Given<'a>) {
        let (id, name) = (self.index.bindings.len(), text(node));
        self.index.bindings.push(Binding {
            name,
            origin: given.origin,
            steps: given.steps,
            span: script::span(node),
            from: given.from,
            written_in: self.scope,
        });
        match given.owner {
            Owner::Scope(scope) if !self.outer_names.contains(&(scope, name)) => {
                self.index.names.entry((scope, name)).or_default().push(id);
            }
            _ => self.undeclared.push(id),
        }
    }
}
