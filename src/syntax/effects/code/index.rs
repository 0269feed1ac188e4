//! The scopes of a file, what each of their names is bound to, and where each function is called.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Call, Expression, children, is_class, is_function, kind};
use crate::syntax::Span;
use crate::syntax::script::{self, Language, Script, Syntax, field_text};
use crate::text::phrase::lists;

pub(super) type ScopeId = usize;
pub(super) type BindingId = usize;

pub(super) const FILE: ScopeId = 0;

/// The methods of a list that call their argument with each item.
const ITERATORS: &str = "map forEach flatMap filter find some every";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// The file's scope is one too.
    Function,
    Class,
    Block,
}

pub(super) struct Scope<'a> {
    pub(super) kind: ScopeKind,
    pub(super) span: Span,
    pub(super) parent: ScopeId,
    /// The nearest function or class, which may be this scope.
    pub(super) holder: ScopeId,
    /// What calls of it are written with. A constructor has the name of its class.
    pub(super) name: &'a str,
    pub(super) returns: Vec<Syntax<'a>>,
    /// The list with whose items it is called.
    pub(super) iterated: Option<Syntax<'a>>,
    /// The classes that it extends.
    pub(super) bases: Vec<Syntax<'a>>,
}

#[derive(Clone)]
pub(super) enum Origin<'a> {
    Value(Syntax<'a>),
    /// The value before, with this added by `+=`.
    Sum(Syntax<'a>),
    /// The list before, with the arguments of this call of `push` or its kin.
    Pushed(Call<'a>),
    /// The map before, with this put in it. It is followed only for the sake of the environment.
    Stored(Syntax<'a>),
    Module(String),
    /// The function is the binding's holder. The position of Python's `self` does not count.
    Parameter {
        position: usize,
        name: &'a str,
        takes_the_rest: bool,
    },
    /// Python's `self`.
    Instance(ScopeId),
    Unknown,
}

/// The way from an origin to the part of it that a name gets.
#[derive(Clone)]
pub(super) enum Step<'a> {
    Member(&'a str),
    Position(usize),
    Each,
    Default(Syntax<'a>),
}

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub(super) name: &'a str,
    pub(super) origin: Origin<'a>,
    pub(super) steps: Vec<Step<'a>>,
    /// Where the name stands.
    pub(super) span: Span,
    /// From where on it holds.
    pub(super) from: usize,
    /// The innermost scope that it is written in.
    pub(super) written_in: ScopeId,
}

pub(super) struct Index<'a> {
    pub(super) is_python: bool,
    /// In the order of their starts.
    pub(super) scopes: Vec<Scope<'a>>,
    pub(super) bindings: Vec<Binding<'a>>,
    /// A class has its fields and methods for names. Each list is in the order of `from`.
    pub(super) names: FxHashMap<(ScopeId, &'a str), Vec<BindingId>>,
    /// The scope of each function and class, by its node.
    pub(super) definitions: FxHashMap<usize, ScopeId>,
    pub(super) calls: Vec<Call<'a>>,
    pub(super) calls_by_name: FxHashMap<&'a str, Vec<Call<'a>>>,
    /// The lists with whose items the function of each name is called.
    pub(super) iterated_by_name: FxHashMap<&'a str, Vec<Syntax<'a>>>,
    /// The members and the items that are read, of what may be the environment.
    pub(super) lookups: Vec<Syntax<'a>>,
    /// The members and the items that are assigned or deleted.
    pub(super) stores: Vec<Syntax<'a>>,
    /// The default of each option of the command line, by its name in lower case and without punctuation.
    pub(super) option_defaults: FxHashMap<String, Vec<Syntax<'a>>>,
}

/// The index while the tree is walked.
pub(super) struct Indexer<'a> {
    pub(super) index: Index<'a>,
    pub(super) scope: ScopeId,
    /// Bindings of names that an outer scope may declare, later in the file too.
    pub(super) undeclared: Vec<BindingId>,
    /// The names that Python's `global` and `nonlocal` list.
    pub(super) outer_names: FxHashSet<(ScopeId, &'a str)>,
    /// What is known of a function before the walk comes to it.
    pub(super) given_names: FxHashMap<usize, &'a str>,
    iterated: FxHashMap<usize, Syntax<'a>>,
}

impl<'a> Index<'a> {
    pub(super) fn of(script: &'a Script) -> Self {
        let mut indexer = Indexer {
            index: Self {
                is_python: script.language == Language::Python,
                scopes: vec![Scope::new(
                    ScopeKind::Function,
                    Span::new(0, usize::MAX),
                    FILE,
                    FILE,
                )],
                bindings: Vec::new(),
                names: FxHashMap::default(),
                definitions: FxHashMap::default(),
                calls: Vec::new(),
                calls_by_name: FxHashMap::default(),
                iterated_by_name: FxHashMap::default(),
                lookups: Vec::new(),
                stores: Vec::new(),
                option_defaults: FxHashMap::default(),
            },
            scope: FILE,
            undeclared: Vec::new(),
            outer_names: FxHashSet::default(),
            given_names: FxHashMap::default(),
            iterated: FxHashMap::default(),
        };
        script.walk(|node| indexer.visit(node));
        let mut index = indexer.index;
        for id in indexer.undeclared {
            let Binding {
                name, written_in, ..
            } = index.bindings[id];
            let scope = index.declaring(written_in, name).unwrap_or(FILE);
            index.names.entry((scope, name)).or_default().push(id);
        }
        for ids in index.names.values_mut() {
            ids.sort_by_key(|&id| index.bindings[id].from);
        }
        index
    }

    /// `scope`, and then those around it.
    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&it| {
            (it != FILE).then(|| self.scopes[it].parent)
        })
    }

    pub(super) fn scope_at(&self, offset: usize) -> ScopeId {
        let last = self.scopes.partition_point(|it| it.span.start <= offset) - 1;
        self.outwards(last)
            .find(|&it| self.holds(it, offset))
            .unwrap_or(FILE)
    }

    pub(super) fn holds(&self, scope: ScopeId, offset: usize) -> bool {
        self.scopes[scope].span.contains(offset)
    }

    /// The scope whose `name` is meant in `scope`. The methods of a class do not see its names.
    pub(super) fn declaring(&self, scope: ScopeId, name: &str) -> Option<ScopeId> {
        let is_seen = |it: ScopeId| {
            self.scopes[it].kind != ScopeKind::Class
                || (self.is_python && it == self.scopes[scope].holder)
        };
        self.outwards(scope)
            .find(|&it| is_seen(it) && self.names.contains_key(&(it, name)))
    }

    pub(super) fn class_around(&self, scope: ScopeId) -> Option<ScopeId> {
        self.outwards(scope)
            .find(|&it| self.scopes[it].kind == ScopeKind::Class)
    }

    pub(super) fn holder_of(&self, binding: BindingId) -> ScopeId {
        self.scopes[self.bindings[binding].written_in].holder
    }
}

impl Scope<'_> {
    fn new(kind: ScopeKind, span: Span, parent: ScopeId, holder: ScopeId) -> Self {
        Self {
            kind,
            span,
            parent,
            holder,
            name: "",
            returns: Vec::new(),
            iterated: None,
            bases: Vec::new(),
        }
    }
}

impl<'a> Indexer<'a> {
    /// Whether to enter `node`.
    fn visit(&mut self, node: &Syntax<'a>) -> bool {
        let start = node.range().start;
        while !self.index.holds(self.scope, start) {
            self.scope = self.index.scopes[self.scope].parent;
        }
        match kind(node) {
            "identifier"
            | "property_identifier"
            | "string_content"
            | "comment"
            | "type"
            | "type_annotation"
            | "interface_declaration"
            | "type_alias_declaration" => return false,
            "call" | "call_expression" | "new_expression" => self.call(node),
            "attribute" | "member_expression" | "subscript" | "subscript_expression" => {
                self.lookup(node)
            }
            "delete_statement" | "unary_expression" if script::text(node).starts_with("del") => {
                self.index.stores.extend(children(node));
            }
            "return_statement" => {
                let holder = self.holder();
                self.index.scopes[holder]
                    .returns
                    .extend(children(node).next());
            }
            "block"
            | "statement_block"
            | "if_statement"
            | "else_clause"
            | "switch_case"
            | "while_statement"
            | "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                self.open(ScopeKind::Block, node);
            }
            "for_statement" | "for_in_statement" | "catch_clause" => {
                self.open(ScopeKind::Block, node);
                self.bind_statement(node);
            }
            other if is_function(other) => self.function(node),
            other if is_class(other) => self.class(node),
            _ => self.bind_statement(node),
        }
        true
    }

    pub(super) fn holder(&self) -> ScopeId {
        self.index.scopes[self.scope].holder
    }

    fn open(&mut self, kind: ScopeKind, node: &Syntax<'a>) -> &mut Scope<'a> {
        let id = self.index.scopes.len();
        let holder = if kind == ScopeKind::Block {
            self.holder()
        } else {
            id
        };
        self.index
            .scopes
            .push(Scope::new(kind, script::span(node), self.scope, holder));
        self.scope = id;
        &mut self.index.scopes[id]
    }

    fn define(&mut self, kind: ScopeKind, node: &Syntax<'a>) -> &mut Scope<'a> {
        self.bind_definition(node);
        let given = self.given_names.remove(&node.node_id());
        self.index
            .definitions
            .insert(node.node_id(), self.index.scopes.len());
        let scope = self.open(kind, node);
        scope.name = given.unwrap_or_else(|| field_text(node, "name"));
        scope
    }

    fn class(&mut self, node: &Syntax<'a>) {
        let listed = node.field("superclasses").or_else(|| {
            let heritage = children(node).find(|it| kind(it) == "class_heritage")?;
            Some(
                children(&heritage)
                    .find(|it| kind(it) == "extends_clause")
                    .unwrap_or(heritage),
            )
        });
        self.define(ScopeKind::Class, node).bases = listed.iter().flat_map(children).collect();
    }

    fn function(&mut self, node: &Syntax<'a>) {
        let outer = self.holder();
        let class = (self.index.scopes[outer].kind == ScopeKind::Class).then_some(outer);
        let class_name = self.index.scopes[outer].name;
        let iterated = self.iterated.remove(&node.node_id());
        let function = self.define(ScopeKind::Function, node);
        function.iterated = iterated;
        if class.is_some() && lists("__init__ constructor", function.name) {
            function.name = class_name;
        }
        let body = node.field("body");
        function
            .returns
            .extend(body.filter(|it| !matches!(kind(it), "block" | "statement_block")));
        self.bind_parameters(node, class);
    }

    fn call(&mut self, node: &Syntax<'a>) {
        let Some(call) = Call::of(node) else { return };
        match call.receiver_and_name() {
            (_, "map" | "imap") if self.index.is_python => {
                if let [callback, list] = &call.positional()[..] {
                    self.iterate(list, callback);
                }
            }
            (Some(list), name) if lists(ITERATORS, name) => {
                call.positional()
                    .first()
                    .inspect(|callback| self.iterate(&list, callback));
            }
            (_, "submit" | "to_thread") => call
                .forwarded()
                .into_iter()
                .for_each(|it| self.name_call(it)),
            (Some(list), "push" | "append" | "extend" | "add") => self.bind_pushed(&list, &call),
            (_, "add_argument" | "add_option" | "option" | "requiredOption") => self.option(&call),
            _ => {}
        }
        self.name_call(call.clone());
        self.index.calls.push(call);
    }

    fn name_call(&mut self, call: Call<'a>) {
        let name = call.receiver_and_name().1;
        self.index.calls_by_name.entry(name).or_default().push(call);
    }

    fn iterate(&mut self, list: &Syntax<'a>, callback: &Syntax<'a>) {
        match Expression::of(callback) {
            Expression::Name(name) | Expression::Member(_, name) => {
                self.index
                    .iterated_by_name
                    .entry(name)
                    .or_default()
                    .push(list.clone());
            }
            _ => drop(self.iterated.insert(callback.node_id(), list.clone())),
        }
    }

    /// An option as argparse, click and commander declare it.
    fn option(&mut self, call: &Call<'a>) {
        let positional = call.positional();
        let last = positional.get(2).filter(|_| !self.index.is_python).cloned();
        let Some(default) = call.keyword("default").or(last) else {
            return;
        };
        let names = positional.iter().cloned().chain(call.keyword("dest"));
        for written in names.filter_map(|it| script::string(&it)).take(3) {
            let long = written
                .rsplit("--")
                .next()
                .and_then(|it| it.split(' ').next());
            let defaults = self
                .index
                .option_defaults
                .entry(option_key(long.unwrap_or(written)));
            defaults.or_default().push(default.clone());
        }
    }

    fn lookup(&mut self, node: &Syntax<'a>) {
        let (object, key) = match Expression::of(node) {
            Expression::Member(object, name) => (object, name),
            Expression::Index(object, key) => (object, script::string(&key).unwrap_or_default()),
            _ => return,
        };
        let written = script::text(&object);
        if is_variable_name(key)
            || ["env", "ENV", "environ"]
                .iter()
                .any(|it| written.ends_with(it))
        {
            self.index.lookups.push(node.clone());
        }
    }
}

pub(super) fn option_key(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|it| it.to_ascii_lowercase()).collect()
}

pub(super) fn is_variable_name(name: &str) -> bool {
    name.len() > 2
        && !name.contains(|c: char| !c.is_ascii_uppercase() && !c.is_ascii_digit() && c != '_')
}
