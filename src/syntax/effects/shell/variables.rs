//! What the variables of a shell script may hold at one point of it.

use rustc_hash::FxHashMap;

use crate::syntax::effects::texts::Texts;

/// The words of an array. Any other variable has one.
pub(super) type Words = Vec<Texts>;

#[derive(Default)]
pub(super) struct Variables {
    values: FxHashMap<String, Words>,
    /// For each open branch, the values that its assignments have replaced.
    replaced: Vec<Vec<(String, Words)>>,
    /// For each running function, its arguments and the values that its local variables hide.
    calls: Vec<FunctionCall>,
}

struct FunctionCall {
    /// `None` if they are not known.
    arguments: Option<Words>,
    hidden: Vec<(String, Option<Words>)>,
}

impl Variables {
    pub(super) fn get(&self, name: &str) -> Option<&Words> {
        self.values.get(name)
    }

    pub(super) fn set(&mut self, name: &str, words: Words) {
        let old = self.values.insert(name.to_owned(), words);
        if let (Some(old), Some(branch)) = (old, self.replaced.last_mut()) {
            branch.push((name.to_owned(), old));
        }
    }

    pub(super) fn make_local(&mut self, name: &str) {
        if let Some(call) = self.calls.last_mut() {
            call.hidden
                .push((name.to_owned(), self.values.remove(name)));
        }
    }

    pub(super) fn open_branch(&mut self) {
        self.replaced.push(Vec::new());
    }

    /// After a branch, a variable may hold any of the values that it had in it or before it. Gives the steps taken.
    pub(super) fn close_branch(&mut self) -> usize {
        let mut steps = 0;
        for (name, old) in self.replaced.pop().unwrap_or_default() {
            if let (Some([now]), [old]) =
                (self.values.get_mut(&name).map(|it| &mut it[..]), &old[..])
            {
                steps += old.weight() + now.weight();
                *now = std::mem::take(now).or(old.clone());
            }
            if let Some(outer) = self.replaced.last_mut() {
                outer.push((name, old));
            }
        }
        steps
    }

    pub(super) fn enter_function(&mut self, arguments: Option<Words>) {
        let hidden = Vec::new();
        self.calls.push(FunctionCall { arguments, hidden });
    }

    pub(super) fn leave_function(&mut self) {
        let hidden = self.calls.pop().map(|call| call.hidden);
        for (name, old) in hidden.into_iter().flatten().rev() {
            match old {
                Some(old) => self.values.insert(name, old),
                // The name stays known, as one that the script sets.
                None => self.values.insert(name, vec![Texts::unknown()]),
            };
        }
    }

    /// `$1` and those after it.
    pub(super) fn arguments(&self) -> Option<&Words> {
        self.calls.last()?.arguments.as_ref()
    }

    pub(super) fn shift(&mut self, count: usize) {
        if let Some(arguments) = self.calls.last_mut().and_then(|it| it.arguments.as_mut()) {
            arguments.drain(..count.min(arguments.len()));
        }
    }
}
