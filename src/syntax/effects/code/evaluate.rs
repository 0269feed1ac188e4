//! Works out what an expression may come to, from the bindings of the same file.
//!
//! A name has the bindings that can reach the place where it is used. A parameter has the arguments of all calls,
//! unless one call is being followed for what it returns.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::expression::{Call, Expression, Piece, entries, kind, spread};
use super::index::{BindingId, Index, Origin, ScopeId, Step, option_key};
use super::table::Table;
use super::value::{Frame, Object, Value};
use crate::syntax::effects::log::Log;
use crate::syntax::effects::texts::{Texts, UNKNOWN};
use crate::syntax::script::{self, Syntax};
use crate::text::phrase::lists;

/// Levels of expressions and bindings that are followed.
const MOST_DEPTH: usize = 160;
/// The items of a list that are told apart. Those after them count as one.
const MOST_ITEMS: usize = 64;
/// What the parsed options of a command line are called.
const OPTIONS: &str = "args opts options flags";

/// A value that is worked out once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Binding(BindingId, Frame),
    Result(ScopeId, Frame),
}

enum Progress<'a> {
    /// At this depth.
    Started(usize),
    Done(Value<'a>),
}

/// A call of `function` that is followed.
pub(super) struct Activation<'a> {
    pub(super) function: ScopeId,
    pub(super) call: Call<'a>,
    pub(super) caller: Frame,
}

pub(super) struct Evaluator<'a, 'i> {
    pub(super) index: &'i Index<'a>,
    pub(super) table: &'static Table,
    pub(super) log: &'i Log,
    pub(super) frames: RefCell<Vec<Activation<'a>>>,
    pub(super) frame_of_call: RefCell<FxHashMap<(usize, ScopeId, Frame), usize>>,
    slots: RefCell<FxHashMap<Slot, Progress<'a>>>,
    depth: Cell<usize>,
    /// The least depth of a slot that was met again while it was worked out.
    cycle: Cell<usize>,
}

impl<'a, 'i> Evaluator<'a, 'i> {
    pub(super) fn new(index: &'i Index<'a>, table: &'static Table, log: &'i Log) -> Self {
        Self {
            index,
            table,
            log,
            frames: RefCell::default(),
            frame_of_call: RefCell::default(),
            slots: RefCell::default(),
            depth: Cell::new(0),
            cycle: Cell::new(usize::MAX),
        }
    }

    pub(super) fn value(&self, node: &Syntax<'a>, frame: Frame) -> Value<'a> {
        self.deeper(|| self.compute(node, frame))
    }

    pub(super) fn text(&self, node: &Syntax<'a>, frame: Frame) -> Texts {
        self.value(node, frame).text()
    }

    pub(super) fn deeper(&self, compute: impl FnOnce() -> Value<'a>) -> Value<'a> {
        let depth = self.depth.get();
        if depth == MOST_DEPTH {
            self.log.miss();
            return Value::unknown();
        }
        if !self.log.spend(1) {
            return Value::default();
        }
        self.depth.set(depth + 1);
        let value = compute();
        self.depth.set(depth);
        self.log.spend(value.weight());
        value
    }

    /// A value that depends on itself gains nothing from that.
    pub(super) fn once(&self, slot: Slot, compute: impl FnOnce() -> Value<'a>) -> Value<'a> {
        match self.slots.borrow().get(&slot) {
            Some(Progress::Done(value)) => return value.clone(),
            Some(&Progress::Started(depth)) => {
                self.cycle.set(self.cycle.get().min(depth));
                return Value::default();
            }
            None => {}
        }
        let depth = self.depth.get();
        self.slots
            .borrow_mut()
            .insert(slot, Progress::Started(depth));
        let outer = self.cycle.replace(usize::MAX);
        let value = self.deeper(compute);
        let mut slots = self.slots.borrow_mut();
        // Inside another slot's cycle the value is only a part of what it will be.
        if self.cycle.get() < depth {
            slots.remove(&slot);
            self.cycle.set(self.cycle.get().min(outer));
        } else {
            slots.insert(slot, Progress::Done(value.clone()));
            self.cycle.set(outer);
        }
        value
    }

    fn compute(&self, node: &Syntax<'a>, frame: Frame) -> Value<'a> {
        let value = |node: &Syntax<'a>| self.value(node, frame);
        match Expression::of(node) {
            Expression::Nothing => Value::default(),
            Expression::Text(pieces) => self.interpolated(pieces, frame).into(),
            Expression::Name(name) => self.name(name, node.range().start, frame),
            Expression::This => {
                let class = self
                    .index
                    .class_around(self.index.scope_at(node.range().start));
                class.map_or_else(Value::unknown, |it| Object::Class(it).into())
            }
            Expression::Member(object, name) => {
                let owner = value(&object);
                let is_options = lists(OPTIONS, script::text(&object))
                    || owner
                        .names()
                        .any(|it| it.contains("parse_") || it.ends_with("opts()"));
                match self.option_default(name).filter(|_| is_options) {
                    Some(default) => self.member(&owner, name).or(default),
                    None => self.member(&owner, name),
                }
            }
            Expression::Index(object, key) => self.item(&value(&object), &self.text(&key, frame)),
            Expression::Call(call) => self.result(&call, frame),
            Expression::Binary(left, operator, right) => match operator {
                "+" => self.sum(&value(&left), &value(&right)),
                "/" => value(&left).text().join(&value(&right).text()).into(),
                "%" => self
                    .formatted(&value(&left).texts, "%s", &self.spread_out(&value(&right)))
                    .into(),
                "or" | "||" | "??" => value(&left).or(value(&right)),
                "and" | "&&" => value(&right),
                _ => Value::unknown(),
            },
            Expression::Either(first, second) => value(&first).or(value(&second)),
            Expression::Same(inner) => value(&inner),
            Expression::List(items) => Value::list(self.items(&items, frame)),
            Expression::Map => Object::Map(node.clone(), frame).into(),
            Expression::Definition => match self.index.definitions.get(&node.node_id()) {
                Some(&scope) if kind(node).contains("class") => Object::Class(scope).into(),
                Some(&scope) => Object::Function(scope).into(),
                None => Value::unknown(),
            },
            Expression::Unknown => Value::unknown(),
        }
    }

    fn interpolated(&self, pieces: Vec<Piece<'a>>, frame: Frame) -> Texts {
        let mut text = Texts::one("");
        for piece in pieces {
            if !self.log.spend(text.weight()) {
                break;
            }
            text = text.then(&match piece {
                Piece::Literal(literal) => Texts::one(literal),
                Piece::Code(code) => self.text(&code, frame).or_unknown(),
            });
        }
        text
    }

    pub(super) fn items(&self, nodes: &[Syntax<'a>], frame: Frame) -> Vec<Value<'a>> {
        let mut items = Vec::new();
        for node in nodes {
            match spread(node) {
                Some(list) => items.extend(self.spread_out(&self.value(&list, frame))),
                None => items.push(self.value(node, frame)),
            }
        }
        capped(items)
    }

    /// The items of a list. Of several lists, those at the same position count as one.
    pub(super) fn spread_out(&self, value: &Value<'a>) -> Vec<Value<'a>> {
        if value.lists().next().is_none() {
            return vec![value.clone()];
        }
        let mut items: Vec<Value<'a>> = Vec::new();
        for (position, item) in value.lists().flat_map(|list| list.iter().enumerate()) {
            items.resize_with(items.len().max(position + 1), Value::default);
            if self.log.spend(item.weight()) {
                items[position].merge(item.clone());
            }
        }
        items
    }

    pub(super) fn sum(&self, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        if left.lists().next().is_none() {
            return left.text().then(&right.text()).into();
        }
        let mut ends: Vec<_> = right.lists().map(<[_]>::to_vec).collect();
        if ends.is_empty() {
            ends.push(vec![right.clone()]);
        }
        let pairs = left
            .lists()
            .flat_map(|start| ends.iter().map(move |end| [start, end]));
        let afforded = pairs.take_while(|pair| {
            self.log
                .spend(pair.iter().copied().flatten().map(Value::weight).sum())
        });
        afforded
            .map(|pair| Value::list(capped(pair.concat())))
            .collect()
    }

    /// `templates` with one of `arguments` in the place of each `marker`.
    pub(super) fn formatted(
        &self,
        templates: &Texts,
        marker: &str,
        arguments: &[Value<'a>],
    ) -> Texts {
        let afforded = arguments
            .iter()
            .take_while(|_| self.log.spend(templates.weight()));
        let filled = afforded.fold(templates.clone(), |texts, argument| {
            texts.combine(&argument.text().or_unknown(), |text, argument| {
                text.replacen(marker, argument, 1)
            })
        });
        filled
            .map(|text| text.replace(marker, UNKNOWN))
            .or_unknown()
    }

    fn name(&self, name: &str, offset: usize, frame: Frame) -> Value<'a> {
        let index = self.index;
        let here = index.scope_at(offset);
        let Some(scope) = index.declaring(here, name) else {
            return self.table.value_of(name);
        };
        let all = index
            .names
            .get(&(scope, name))
            .map_or(&[][..], Vec::as_slice);
        let function = index.scopes[here].holder;
        let mut value = Value::default();
        let mut is_settled = false;
        for &id in all.iter().rev().take_while(|_| self.log.spend(1)) {
            let binding = &index.bindings[id];
            // Another function may have run at any time.
            if index.holder_of(id) != function {
                value.merge(self.binding(id, frame));
            } else if !is_settled && binding.from <= offset {
                value.merge(self.binding(id, frame));
                let adds = matches!(
                    binding.origin,
                    Origin::Sum(_) | Origin::Pushed(_) | Origin::Stored(_)
                );
                is_settled = adds || index.holds(binding.written_in, offset);
            }
        }
        value
    }

    pub(super) fn binding(&self, id: BindingId, frame: Frame) -> Value<'a> {
        let (binding, function) = (&self.index.bindings[id], self.index.holder_of(id));
        let frame = frame.filter(|&it| self.frames.borrow()[it].function == function);
        self.once(Slot::Binding(id, frame), || {
            let origin = self.origin(id, frame);
            binding.steps.iter().fold(origin, |value, step| match step {
                Step::Member(name) => self.member(&value, name),
                Step::Position(position) => self.item(&value, &Texts::one(position.to_string())),
                Step::Each => self.each(&value),
                Step::Default(default) => value.or(self.value(default, frame)),
            })
        })
    }

    pub(super) fn origin(&self, id: BindingId, frame: Frame) -> Value<'a> {
        let binding = &self.index.bindings[id];
        let before = || self.name(binding.name, binding.span.start, frame);
        match &binding.origin {
            Origin::Value(node) => self.value(node, frame),
            Origin::Sum(node) => self.sum(&before(), &self.value(node, frame)),
            Origin::Pushed(call) => match before() {
                other if other.lists().next().is_none() => other,
                list => {
                    let added = self.items(&call.positional(), frame);
                    let added = match call.receiver_and_name().1 {
                        "extend" => added.into_iter().collect(),
                        _ => Value::list(added),
                    };
                    self.sum(&list, &added)
                }
            },
            Origin::Stored(node) => match self.value(node, frame) {
                stored if stored.is_environment() => {
                    [before(), Value::list([stored])].into_iter().collect()
                }
                _ => before(),
            },
            Origin::Module(name) => self.table.module(name),
            Origin::Parameter { .. } => self.parameter(id, frame),
            Origin::Instance(class) => Object::Class(*class).into(),
            Origin::Unknown => Value::unknown(),
        }
    }

    pub(super) fn option_default(&self, name: &str) -> Option<Value<'a>> {
        let defaults = self.index.option_defaults.get(&option_key(name))?;
        Some(defaults.iter().map(|it| self.value(it, None)).collect())
    }

    pub(super) fn member(&self, owner: &Value<'a>, name: &str) -> Value<'a> {
        let of_object = |object: &Object<'a>| match object {
            Object::Named(_) if owner.is_environment() && name.starts_with(char::is_uppercase) => {
                Texts::of_variable(name).into()
            }
            Object::Named(_) if name == "default" => object.clone().into(),
            Object::Named(outer) => self.table.value_of(&format!("{outer}.{name}")),
            Object::Map(node, frame) => self
                .entry(node, *frame, Some(name))
                .unwrap_or_else(Value::unknown),
            Object::Class(class) => self.field(*class, name),
            Object::List(_) | Object::Function(_) => Value::unknown(),
        };
        let mut value: Value = owner.objects.iter().map(of_object).collect();
        value.texts.merge(match name {
            "parent" => owner.texts.parents(),
            // A part of a URL that holds its host stands for all of it.
            "href" | "origin" | "host" | "hostname" | "netloc" => owner.texts.clone(),
            // The member of an enumeration.
            "value" => owner.texts.clone(),
            _ => owner.texts.map(|_| UNKNOWN.to_owned()),
        });
        value
    }

    fn field(&self, class: ScopeId, name: &str) -> Value<'a> {
        if let Some(ids) = self.index.names.get(&(class, name)) {
            let afforded = ids.iter().take_while(|_| self.log.spend(1));
            return afforded.map(|&id| self.binding(id, None)).collect();
        }
        let bases = &self.index.scopes[class].bases;
        let inherited = bases
            .iter()
            .map(|base| self.deeper(|| self.member(&self.value(base, None), name)));
        inherited.fold(Value::unknown(), Value::or)
    }

    /// What a map has under `key`, or under any key. `None` if it has nothing there.
    pub(super) fn entry(
        &self,
        map: &Syntax<'a>,
        frame: Frame,
        key: Option<&str>,
    ) -> Option<Value<'a>> {
        let all = entries(map);
        self.log.spend(all.len() / 4);
        let mut found: Option<Value<'a>> = None;
        for entry in all.iter().rev() {
            let own = entry
                .key
                .as_ref()
                .map(|it| script::string(it).unwrap_or(script::text(it)));
            let value = match (own, key) {
                (Some(own), Some(key)) if own == key => {
                    return Some(
                        found
                            .unwrap_or_default()
                            .or(self.value(&entry.value, frame)),
                    );
                }
                (Some(_), Some(_)) => continue,
                (None, Some(key)) => {
                    self.deeper(|| self.member(&self.value(&entry.value, frame), key))
                }
                (_, None) => self.value(&entry.value, frame),
            };
            found = Some(found.unwrap_or_default().or(value));
        }
        found
    }

    pub(super) fn item(&self, owner: &Value<'a>, keys: &Texts) -> Value<'a> {
        let one = |key: &str| match key.parse::<usize>() {
            Ok(position) if owner.lists().next().is_some() => {
                let at = |list: &[Value<'a>]| list.get(position).or(list.last()).cloned();
                owner.lists().filter_map(at).collect()
            }
            _ if key.contains(UNKNOWN) => self.each(owner),
            _ => self.member(owner, key),
        };
        keys.iter().map(|key| self.deeper(|| one(key))).collect()
    }

    /// Any item of a list, or any value of a map.
    pub(super) fn each(&self, owner: &Value<'a>) -> Value<'a> {
        let of_object = |object: &Object<'a>| match object {
            Object::List(items) => items.iter().cloned().collect(),
            Object::Map(node, frame) => self
                .entry(node, *frame, None)
                .unwrap_or_else(Value::unknown),
            _ => Value::unknown(),
        };
        let mut value: Value = owner
            .objects
            .iter()
            .map(|it| self.deeper(|| of_object(it)))
            .collect();
        value.texts.merge(owner.texts.map(|_| UNKNOWN.to_owned()));
        value
    }
}

fn capped(mut items: Vec<Value<'_>>) -> Vec<Value<'_>> {
    if items.len() > MOST_ITEMS {
        let rest = items.drain(MOST_ITEMS - 1..).collect();
        items.push(rest);
    }
    items
}
