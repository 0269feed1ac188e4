//! What a call gives, and what it gives to the parameters of a function of the same file.

use super::evaluate::{Activation, Evaluator, Slot};
use super::expression::{Call, spread};
use super::index::{BindingId, Origin, ScopeId};
use super::table::{Gives, Match, Meaning};
use super::value::{Frame, Object, Value};
use crate::syntax::effects::hosts::after_scheme;
use crate::syntax::effects::texts::{HOLE, Texts, UNKNOWN};
use crate::syntax::script::Syntax;

/// Calls within calls that are told apart. Below them, a function returns what it does for any call.
const MOST_FRAMES: usize = 3;

/// What is called, and on what.
pub(super) struct Target<'a> {
    /// Nothing, for a function.
    pub(super) receiver: Value<'a>,
    pub(super) callee: Value<'a>,
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn target(&self, call: &Call<'a>, frame: Frame) -> Target<'a> {
        match call.receiver_and_name() {
            (Some(receiver), name) => {
                let receiver = self.value(&receiver, frame);
                let callee = self.member(&receiver, name);
                Target { receiver, callee }
            }
            (None, name) => Target {
                receiver: Value::default(),
                callee: match name {
                    "import" => Value::named("require"),
                    _ => self.value(&call.callee, frame),
                },
            },
        }
    }

    pub(super) fn result(&self, call: &Call<'a>, frame: Frame) -> Value<'a> {
        let target = self.target(call, frame);
        let gives = |meaning| match meaning {
            Meaning::Gives(gives) => Some(gives),
            Meaning::Does(_) => None,
        };
        if let Some(found) = self.table.find(call, &target, gives) {
            return self.given(&found, call, &target.receiver, frame);
        }
        let of_object = |object: &Object<'a>| match object {
            Object::Named(name) => Value::named(&format!("{name}()")),
            Object::Function(function) => self.returned(*function, call, frame),
            Object::Class(_) => object.clone().into(),
            Object::List(_) | Object::Map(..) => Value::unknown(),
        };
        let mut value: Value = target.callee.objects.iter().map(of_object).collect();
        if target.callee.objects.is_empty() && !target.callee.is_nothing() {
            value = Value::unknown();
        }
        value
    }

    fn returned(&self, function: ScopeId, call: &Call<'a>, caller: Frame) -> Value<'a> {
        let frame = self.frame(function, call, caller);
        self.once(Slot::Result(function, frame), || {
            let returns = self.index.scopes[function].returns.iter();
            returns
                .map(|it| self.value(it, frame))
                .fold(Value::default(), Value::or)
        })
    }

    fn frame(&self, function: ScopeId, call: &Call<'a>, caller: Frame) -> Frame {
        let mut frames = self.frames.borrow_mut();
        let callers: Vec<_> = std::iter::successors(caller, |&it| frames[it].caller).collect();
        if callers.len() == MOST_FRAMES || callers.iter().any(|&it| frames[it].function == function)
        {
            return None;
        }
        let mut known = self.frame_of_call.borrow_mut();
        Some(
            *known
                .entry((call.node.node_id(), function, caller))
                .or_insert_with(|| {
                    let call = call.clone();
                    frames.push(Activation {
                        function,
                        call,
                        caller,
                    });
                    frames.len() - 1
                }),
        )
    }

    pub(super) fn parameter(&self, id: BindingId, frame: Frame) -> Value<'a> {
        if let Some(frame) = frame {
            let (call, caller) = {
                let activation = &self.frames.borrow()[frame];
                (activation.call.clone(), activation.caller)
            };
            return self.argument(id, &call, caller);
        }
        let function = self.index.holder_of(id);
        let scope = &self.index.scopes[function];
        let mut value: Option<Value<'a>> = None;
        if let Origin::Parameter { position: 0, .. } = self.index.bindings[id].origin {
            let by_name = self
                .index
                .iterated_by_name
                .get(scope.name)
                .into_iter()
                .flatten();
            for list in by_name
                .chain(&scope.iterated)
                .take_while(|_| self.log.spend(1))
            {
                value
                    .get_or_insert_default()
                    .merge(self.each(&self.value(list, None)));
            }
        }
        let class = self.index.scopes[scope.parent].holder;
        let is_meant = |object: &Object<'a>| match object {
            Object::Function(called) => *called == function,
            Object::Class(made) => *made == class,
            _ => false,
        };
        let named = self
            .index
            .calls_by_name
            .get(scope.name)
            .filter(|_| !scope.name.is_empty());
        for call in named.into_iter().flatten() {
            if !self.log.spend(1) {
                break;
            }
            // A method may be called on an object that has come a way that is not followed.
            let callee = self.target(call, None).callee;
            let is_on_unknown =
                callee.objects.is_empty() && self.index.class_around(function).is_some();
            if is_on_unknown || callee.objects.iter().any(is_meant) {
                value
                    .get_or_insert_default()
                    .merge(self.argument(id, call, None));
            }
        }
        value
            .or_else(|| self.option_default(self.index.bindings[id].name))
            .unwrap_or_else(Value::unknown)
    }

    /// What `call` gives the parameter `id`. Nothing, if it leaves it out.
    fn argument(&self, id: BindingId, call: &Call<'a>, frame: Frame) -> Value<'a> {
        let Origin::Parameter {
            position,
            name,
            takes_the_rest,
        } = self.index.bindings[id].origin
        else {
            return Value::unknown();
        };
        let positional = call.positional();
        if takes_the_rest {
            return Value::list(self.items(positional.get(position..).unwrap_or_default(), frame));
        }
        if positional
            .iter()
            .take(position + 1)
            .any(|it| spread(it).is_some())
        {
            return Value::unknown();
        }
        let given = call
            .keyword(name)
            .or_else(|| positional.get(position).cloned());
        given.map(|it| self.value(&it, frame)).unwrap_or_default()
    }

    /// The value of a call that the table lists.
    fn given(
        &self,
        found: &Match<'a, Gives>,
        call: &Call<'a>,
        receiver: &Value<'a>,
        frame: Frame,
    ) -> Value<'a> {
        let value = |node: &Option<Syntax<'a>>| node.as_ref().map(|it| self.value(it, frame));
        let first = || value(&found.first).unwrap_or_else(|| receiver.clone());
        let second = || value(&found.second).unwrap_or_default();
        let all = || self.items(&call.positional(), frame);
        match found.meaning {
            Gives::Same => first(),
            Gives::Text(text) => Texts::one(text).into(),
            Gives::Module => first()
                .texts
                .iter()
                .map(|name| self.table.module(name))
                .collect(),
            Gives::Variable => {
                let names = first().text();
                let held: Value = names
                    .iter()
                    .map(|name| Texts::of_variable(name).into())
                    .collect();
                held.or(second())
            }
            Gives::Path => {
                let start = if found.is_method {
                    receiver.text()
                } else {
                    Texts::one("")
                };
                all()
                    .iter()
                    .fold(start, |path, next| path.join(&next.text()))
                    .into()
            }
            Gives::Parent => first().text().parents().into(),
            Gives::Url => {
                let base = value(&found.second).map_or_else(Texts::unknown, |it| it.text());
                let resolved = |url: &str, base: &str| match after_scheme(url) {
                    Some(_) => url.to_owned(),
                    None => format!("{}/{url}", base.trim_end_matches('/')),
                };
                first().text().combine(&base, resolved).into()
            }
            Gives::Format => {
                let mut texts = receiver.texts.clone();
                for (name, argument) in call.keywords() {
                    texts = self.formatted(
                        &texts,
                        &format!("{{{name}}}"),
                        &[self.value(&argument, frame)],
                    );
                }
                self.formatted(&texts.map(|it| it.replace("{0}", "{}")), "{}", &all())
                    .into()
            }
            Gives::Joined => {
                let (list, glue) = match value(&found.first) {
                    Some(list) => (list, receiver.text()),
                    None => (receiver.clone(), second().text()),
                };
                let items = self.spread_out(&list);
                let glue = if glue.is_empty() { "," } else { glue.first() };
                let joined = items.iter().map(Value::text).reduce(|all, next| {
                    self.log.spend(all.weight());
                    all.combine(&next, |left, right| [left, glue, right].concat())
                });
                joined.unwrap_or_default().or_unknown().into()
            }
            Gives::Replaced => {
                let (old, new) = (first().text(), second().text().or_unknown());
                let is_plain = !old.first().is_empty()
                    && !old.first().contains(HOLE)
                    && new.first().len() < 256;
                let replaced =
                    |text: &str| text.replacen(old.first(), new.first(), usize::from(is_plain));
                receiver.text().map(replaced).into()
            }
            Gives::Concatenated => all()
                .iter()
                .fold(receiver.clone(), |sum, next| self.sum(&sum, next)),
            Gives::Entry => self.item(receiver, &first().text()).or(second()),
            Gives::Item => self.each(&first()),
            Gives::Children => {
                Value::list([receiver.text().join(&second().text().or_unknown()).into()])
            }
            Gives::Values => Value::list([self.each(&first())]),
            Gives::Entries => {
                let owner = first();
                let pair = Value::list([Texts::one(UNKNOWN).into(), self.each(&owner)]);
                if owner.is_environment() {
                    owner
                } else {
                    Value::list([pair])
                }
            }
        }
    }
}
