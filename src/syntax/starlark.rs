//! The calls that a file of Starlark makes, with their arguments worked out. Its syntax is a part of Python's.
//!
//! Only what rule files use is worked out: strings, lists, variables, `+`, loops and comprehensions. Nothing runs.

use rustc_hash::FxHashMap;
use tree_sitter::Node as Syntax;

use super::script::{Language, parse as script};
use super::{Field, Node, Source, Span, SyntaxError, Value, limits};

/// Statements of Python that Starlark lacks.
const NOT_STARLARK: [&str; 6] = [
    "import_statement",
    "import_from_statement",
    "while_statement",
    "class_definition",
    "try_statement",
    "with_statement",
];

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) positional: Vec<Node>,
    /// A map.
    pub(crate) named: Node,
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) calls: Vec<Call>,
    /// The statements that do more than is worked out here.
    pub(crate) unread: Vec<Span>,
}

/// Why a statement has no result.
enum Stop {
    Unread,
    Error(SyntaxError),
}

pub(crate) fn parse(source: &Source) -> Result<Program, SyntaxError> {
    let top = Span::point(source.content().start);
    if source.text.len() > limits::STARLARK_BYTES {
        return Err(SyntaxError::limit(
            top,
            "it is larger than the limit of 1 MiB for a file of rules",
        ));
    }
    let deadline = script::deadline(&source.text);
    let tree = script::unrepaired(source.text.clone(), Language::Python, deadline)
        .ok_or_else(|| SyntaxError::too_deep(top))?;
    if let Some(error) = first_error(tree.root_node()) {
        return Err(error);
    }
    let mut evaluator = Evaluator {
        source,
        variables: FxHashMap::default(),
        program: Program::default(),
        spent: 0,
    };
    for statement in children(tree.root_node()) {
        match evaluator.statement(statement, 0) {
            Ok(()) => {}
            Err(Stop::Unread) => evaluator.program.unread.push(span(statement)),
            Err(Stop::Error(error)) => return Err(error),
        }
    }
    Ok(evaluator.program)
}

fn span(syntax: Syntax<'_>) -> Span {
    syntax.byte_range().into()
}

fn children(syntax: Syntax<'_>) -> Vec<Syntax<'_>> {
    let mut cursor = syntax.walk();
    let named = syntax.named_children(&mut cursor);
    named.filter(|child| !child.is_extra()).collect()
}

fn first_error(root: Syntax<'_>) -> Option<SyntaxError> {
    let mut at = root.has_error().then_some(root)?;
    while !at.is_error() {
        let mut cursor = at.walk();
        let Some(child) = at.children(&mut cursor).find(Syntax::has_error) else {
            break;
        };
        at = child;
    }
    let message = match at.is_missing() {
        true => format!("a `{}` is missing", at.kind()),
        false => "a bracket, a quote or a comma is out of place".to_owned(),
    };
    Some(SyntaxError::new(Span::point(at.start_byte()), message))
}

struct Evaluator<'a> {
    source: &'a Source,
    variables: FxHashMap<&'a str, Node>,
    program: Program,
    spent: usize,
}

impl<'a> Evaluator<'a> {
    fn text(&self, syntax: Syntax<'_>) -> &'a str {
        self.source.slice(span(syntax))
    }

    /// Loops and variables can multiply a few lines past any size.
    fn spend(&mut self, at: Syntax<'_>, values: usize, depth: usize) -> Result<(), Stop> {
        self.spent += values;
        if depth > limits::NESTING {
            return Err(Stop::Error(SyntaxError::too_deep(span(at))));
        }
        if self.spent > limits::STARLARK_VALUES {
            let message = format!(
                "it works out more than the limit of {} values",
                limits::STARLARK_VALUES
            );
            return Err(Stop::Error(SyntaxError::limit(span(at), message)));
        }
        Ok(())
    }

    fn statement(&mut self, statement: Syntax<'_>, depth: usize) -> Result<(), Stop> {
        self.spend(statement, 1, depth)?;
        match statement.kind() {
            "pass_statement" => Ok(()),
            "expression_statement" | "block" => children(statement)
                .into_iter()
                .try_for_each(|inner| self.statement(inner, depth + 1)),
            "assignment" => {
                let name = self.name_in(statement)?;
                let value = self.value(field(statement, "right")?, depth + 1);
                // What a variable holds is not known once it is set in a way that is not read.
                self.variables.remove(name);
                self.variables.insert(name, value?);
                Ok(())
            }
            "for_statement" => {
                let body = field(statement, "body")?;
                self.each(statement, depth, |own| own.statement(body, depth + 1))
            }
            "call" => self.call(
                field(statement, "function")?,
                field(statement, "arguments")?,
                depth,
            ),
            "list_comprehension" if let [body, clause] = children(statement)[..] => {
                self.each(clause, depth, |own| own.statement(body, depth + 1))
            }
            kind if NOT_STARLARK.contains(&kind) => {
                let start = Span::point(statement.start_byte());
                Err(Stop::Error(SyntaxError::new(
                    start,
                    "Starlark has no such statement",
                )))
            }
            _ => self.value(statement, depth).map(drop),
        }
    }

    /// The variable that an assignment or a loop sets.
    fn name_in(&self, syntax: Syntax<'_>) -> Result<&'a str, Stop> {
        let left = field(syntax, "left")?;
        (left.kind() == "identifier")
            .then(|| self.text(left))
            .ok_or(Stop::Unread)
    }

    fn each(
        &mut self,
        clause: Syntax<'_>,
        depth: usize,
        mut body: impl FnMut(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let name = self.name_in(clause)?;
        let Value::List(items) = self.value(field(clause, "right")?, depth + 1)?.value else {
            return Err(Stop::Unread);
        };
        for item in items {
            self.variables.insert(name, item);
            body(self)?;
        }
        Ok(())
    }

    fn value(&mut self, syntax: Syntax<'_>, depth: usize) -> Result<Node, Stop> {
        self.spend(syntax, 1, depth)?;
        let value = match (syntax.kind(), &children(syntax)[..]) {
            ("string", parts) => {
                self.spend(syntax, syntax.byte_range().len() / 64, depth)?;
                Value::String(self.string(parts)?.into())
            }
            ("integer", _) => Value::Number(self.text(syntax).into()),
            ("true" | "false", _) => Value::Bool(syntax.kind() == "true"),
            ("none", _) => Value::Null,
            ("list" | "tuple", items) => {
                let items = items.iter().map(|item| self.value(*item, depth + 1));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            ("parenthesized_expression", [inner]) => return self.value(*inner, depth + 1),
            ("identifier", _) => {
                let node = self
                    .variables
                    .get(self.text(syntax))
                    .cloned()
                    .ok_or(Stop::Unread)?;
                let (values, levels) = size(&node);
                self.spend(syntax, values, depth + levels)?;
                return Ok(node);
            }
            ("binary_operator", [left, right]) if self.text(field(syntax, "operator")?) == "+" => {
                match (
                    self.value(*left, depth + 1)?.value,
                    self.value(*right, depth + 1)?.value,
                ) {
                    (Value::String(left), Value::String(right)) => Value::String(left + &right),
                    (Value::List(left), Value::List(right)) => Value::List([left, right].concat()),
                    _ => return Err(Stop::Unread),
                }
            }
            ("list_comprehension", [body, clause]) if clause.kind() == "for_in_clause" => {
                let mut items = Vec::new();
                self.each(*clause, depth, |own| {
                    own.value(*body, depth + 1).map(|item| items.push(item))
                })?;
                Value::List(items)
            }
            _ => return Err(Stop::Unread),
        };
        Ok(Node {
            span: span(syntax),
            value,
        })
    }

    fn call(&mut self, name: Syntax<'_>, arguments: Syntax<'_>, depth: usize) -> Result<(), Stop> {
        if name.kind() != "identifier" || arguments.kind() != "argument_list" {
            return Err(Stop::Unread);
        }
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        for argument in children(arguments) {
            if argument.kind() != "keyword_argument" {
                positional.push(self.value(argument, depth + 1)?);
                continue;
            }
            let key = field(argument, "name")?;
            named.push(Field {
                key: self.text(key).into(),
                key_span: span(key),
                value: self.value(field(argument, "value")?, depth + 1)?,
            });
        }
        self.program.calls.push(Call {
            name: self.text(name).to_owned(),
            span: span(name),
            positional,
            named: Node {
                span: span(name),
                value: Value::Map(named),
            },
        });
        Ok(())
    }

    /// `parts` are the opening quote, the text and the closing quote.
    fn string(&self, parts: &[Syntax<'_>]) -> Result<String, Stop> {
        let (opening, inner) = match parts {
            [opening, _] => (opening, ""),
            [opening, inner, _] if inner.kind() == "string_content" => (opening, self.text(*inner)),
            _ => return Err(Stop::Unread),
        };
        if self.text(*opening).starts_with('r') {
            return Ok(inner.to_owned());
        }
        let (mut text, mut characters) = (String::new(), inner.chars());
        while let Some(character) = characters.next() {
            text.push(match character {
                '\\' => match characters.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(kept @ ('\\' | '"' | '\'')) => kept,
                    _ => return Err(Stop::Unread),
                },
                plain => plain,
            });
        }
        Ok(text)
    }
}

fn field<'t>(syntax: Syntax<'t>, name: &str) -> Result<Syntax<'t>, Stop> {
    syntax.child_by_field_name(name).ok_or(Stop::Unread)
}

/// How many values it counts for, and how many levels it has.
fn size(node: &Node) -> (usize, usize) {
    let own = 1 + node.as_text().map_or(0, |text| text.len() / 64);
    let inner = node.items().iter().map(size);
    inner.fold((own, 0), |(values, levels), (more, below)| {
        (values + more, levels.max(below + 1))
    })
}
