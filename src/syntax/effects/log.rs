//! The effects that one file has shown so far, and the work that is left for it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::texts::{HOLE, Texts};
use super::{Action, Effect, Effects};
use crate::syntax::Span;
use crate::syntax::shell::MOST_NESTED_SHELLS;
use crate::text::paths;

/// The steps that a file may take. They grow with its length alone, which keeps the cost linear.
const STEPS: usize = 50_000;
const STEPS_PER_BYTE: usize = 12;
/// What it costs to start a parser, in steps.
const PARSER_STEPS: usize = 100;
const LONGEST_DIRECTORY: usize = 256;

pub(super) struct Log {
    found: RefCell<Vec<Effect>>,
    seen: RefCell<FxHashSet<(Action, String)>>,
    steps_left: Cell<usize>,
    is_complete: Cell<bool>,
    /// The commands that hold the code at hand in a string, the outermost first.
    holders: RefCell<Vec<Span>>,
    /// Where a shell has gone, if that is a known place outside the project. Otherwise it is empty.
    directory: RefCell<String>,
}

impl Log {
    pub(super) fn for_text(text: &str) -> Self {
        Self {
            found: RefCell::default(),
            seen: RefCell::default(),
            steps_left: Cell::new(STEPS + STEPS_PER_BYTE * text.len()),
            is_complete: Cell::new(true),
            holders: RefCell::default(),
            directory: RefCell::default(),
        }
    }

    pub(super) fn finish(self) -> Effects {
        Effects {
            found: self.found.into_inner(),
            is_complete: self.is_complete.get(),
        }
    }

    pub(super) fn note(&self, action: Action, object: &str, span: Span) {
        let is_relative =
            matches!(action, Action::Read | Action::Write) && !object.starts_with(['/', '~', HOLE]);
        let object = match is_relative {
            true => paths::join(&self.directory.borrow(), object),
            false => object.to_owned(),
        };
        if self.seen.borrow_mut().insert((action, object.clone())) {
            self.found.borrow_mut().push(Effect {
                action,
                object,
                span: self.holders.borrow().first().copied().unwrap_or(span),
            });
        }
    }

    pub(super) fn note_each(&self, action: Action, objects: &Texts, span: Span) {
        if objects.is_cut_short() {
            self.miss();
        }
        for object in objects.iter() {
            self.note(action, object, span);
        }
    }

    pub(super) fn change_directory(&self, to: &str) {
        let is_known = to.starts_with(['/', '~']) && to.len() < LONGEST_DIRECTORY;
        self.directory.replace(if is_known {
            to.to_owned()
        } else {
            String::new()
        });
    }

    /// Runs `read`, and undoes its changes of directory.
    pub(super) fn in_subshell(&self, read: impl FnOnce()) {
        let directory = self.directory.borrow().clone();
        read();
        self.directory.replace(directory);
    }

    /// Whether there is work left for `steps` more.
    pub(super) fn spend(&self, steps: usize) -> bool {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        if left.is_none() {
            self.miss();
        }
        left.is_some()
    }

    /// Records that something was left out.
    pub(super) fn miss(&self) {
        self.is_complete.set(false);
    }

    /// Records a syntax error. Code in a string is known only in part, so its errors need not be real.
    pub(super) fn miss_syntax(&self) {
        if self.holders.borrow().is_empty() {
            self.miss();
        }
    }

    /// Runs `read` on `code`, and puts what it finds at `holder`.
    pub(super) fn embedded(&self, code: &str, holder: Span, read: impl FnOnce()) {
        if self.holders.borrow().len() == MOST_NESTED_SHELLS {
            return self.miss();
        }
        if self.spend(PARSER_STEPS + code.len()) {
            self.holders.borrow_mut().push(holder);
            self.in_subshell(read);
            self.holders.borrow_mut().pop();
        }
    }
}
