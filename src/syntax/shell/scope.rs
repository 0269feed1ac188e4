//! What a word stands for at one point of a text, given the variables and the working directory there.
//!
//! A directory of the repository has no known absolute path, so a [`Value`] keeps it apart from the text after it.
//! The few commands that print a path, such as `dirname` and `git rev-parse`, are worked out by their text.

use rustc_hash::FxHashMap;

use super::command::{Command, Pipeline};
use super::word::{Part, Variable, Word};
use crate::text::paths;

/// No path is longer, and the bound keeps `a=$a$a` from doubling without end.
pub(super) const LONGEST_PATH: usize = 1024;

/// Where a text of shell runs.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Surroundings<'a> {
    /// The working directory, from the repository's root ("" is the root). `None` if it is not in the repository.
    pub(crate) directory: Option<&'a str>,
    /// Variables that stand for directories of the repository, such as `("CLAUDE_PROJECT_DIR", "app")`.
    pub(crate) variables: &'a [(&'a str, &'a str)],
    /// The path of the script that the text is, for `$0` and `${BASH_SOURCE[0]}`.
    pub(crate) script: Option<&'a str>,
}

/// A file or a directory of the repository.
#[derive(Debug, Clone)]
pub(super) struct Location {
    pub(super) path: String,
    /// Whether it is the same wherever the text is started.
    pub(super) is_anchored: bool,
}

/// An expanded word.
#[derive(Debug, Clone, Default)]
pub(super) struct Value {
    /// The directory whose absolute path it starts with.
    pub(super) base: Option<Location>,
    pub(super) rest: String,
}

impl Value {
    fn at(base: Location) -> Self {
        Self {
            base: Some(base),
            rest: String::new(),
        }
    }

    fn anchored(path: &str) -> Self {
        Self::at(Location {
            path: path.to_owned(),
            is_anchored: true,
        })
    }

    /// The path from its base, or else from the working directory. `None` if it is no plain relative path.
    pub(super) fn relative(&self) -> Option<&str> {
        let relative = match &self.base {
            Some(_) if !self.rest.is_empty() => self.rest.strip_prefix('/')?,
            _ => &self.rest,
        };
        let is_plain = !relative.starts_with(['/', '~', '-'])
            && !relative.contains(['$', '*', '?', '{', '`', '\\', ':', '\n']);
        is_plain.then_some(relative)
    }

    fn parent(mut self) -> Option<Self> {
        match (self.rest.trim_end_matches('/').rfind('/'), &mut self.base) {
            (Some(slash), _) => self.rest.truncate(slash),
            (None, Some(base)) => base.path = paths::normalise(&base.path, "..")?,
            (None, None) => self.rest = ".".to_owned(),
        }
        Some(self)
    }
}

/// A variable as it was before an assignment.
struct Overwritten {
    name: String,
    value: Option<Value>,
}

/// What a subshell changes, as it was before.
pub(super) struct Checkpoint {
    directory: Option<Location>,
    assignments: usize,
}

pub(super) struct Scope {
    /// `None` if it is not known to be in the repository.
    pub(super) directory: Option<Location>,
    variables: FxHashMap<String, Value>,
    /// Undoing a subshell's assignments is cheaper than copying the variables for it.
    history: Vec<Overwritten>,
}

impl Scope {
    pub(super) fn new(surroundings: &Surroundings<'_>) -> Self {
        let mut variables = FxHashMap::default();
        for (name, directory) in surroundings.variables {
            variables.insert((*name).to_owned(), Value::anchored(directory));
        }
        if let Some(script) = surroundings.script {
            let mut value = Value::anchored(paths::parent(script));
            value.rest = format!("/{}", paths::name(script));
            variables.insert("0".to_owned(), value.clone());
            variables.insert("BASH_SOURCE".to_owned(), value);
        }
        let directory = surroundings.directory.map(|path| Location {
            path: path.to_owned(),
            is_anchored: false,
        });
        Self {
            directory,
            variables,
            history: Vec::new(),
        }
    }

    /// `None` makes the variable unknown.
    pub(super) fn assign(&mut self, name: &str, value: Option<Value>) {
        let name = name.to_owned();
        let value = self.replace(name.clone(), value);
        self.history.push(Overwritten { name, value });
    }

    fn replace(&mut self, name: String, value: Option<Value>) -> Option<Value> {
        match value {
            Some(value) => self.variables.insert(name, value),
            None => self.variables.remove(&name),
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            directory: self.directory.clone(),
            assignments: self.history.len(),
        }
    }

    pub(super) fn restore(&mut self, checkpoint: Checkpoint) {
        self.directory = checkpoint.directory;
        let undone = self.history.split_off(checkpoint.assignments);
        for Overwritten { name, value } in undone.into_iter().rev() {
            self.replace(name, value);
        }
    }

    /// `None` if any part of the word is unknown.
    pub(super) fn expand(&self, word: &Word) -> Option<Value> {
        self.view().expand(word)
    }

    pub(super) fn locate(&self, value: &Value) -> Option<Location> {
        self.view().locate(value)
    }

    /// Where a `cd` or a `pushd` leads.
    pub(super) fn destination(&self, arguments: &[Word]) -> Option<Location> {
        self.view().locate_operand(arguments)
    }

    fn view(&self) -> View<'_> {
        View {
            variables: &self.variables,
            directory: self.directory.as_ref(),
        }
    }
}

/// A scope as a substitution sees it, which may have changed its own directory.
#[derive(Clone, Copy)]
struct View<'a> {
    variables: &'a FxHashMap<String, Value>,
    directory: Option<&'a Location>,
}

impl View<'_> {
    fn expand(self, word: &Word) -> Option<Value> {
        let mut whole = Value::default();
        for part in &word.parts {
            let value = match part {
                Part::Text(text) => Value {
                    base: None,
                    rest: text.clone(),
                },
                Part::Variable(variable) => self.variable(variable)?,
                Part::Substitution(it) if !it.is_process => self.output(&it.body)?,
                Part::Substitution(_) | Part::Unknown => return None,
            };
            if value.base.is_some() {
                if whole.base.is_some() || !whole.rest.is_empty() {
                    return None;
                }
                whole.base = value.base;
            }
            whole.rest.push_str(&value.rest);
            if whole.rest.len() > LONGEST_PATH {
                return None;
            }
        }
        Some(whole)
    }

    fn variable(self, variable: &Variable) -> Option<Value> {
        let known = match &*variable.name {
            "PWD" => self.directory.cloned().map(Value::at),
            name => self.variables.get(name).cloned(),
        };
        let Some(mut value) = known else {
            return self.expand(variable.default()?);
        };
        match (&*variable.operator, &*variable.operand.text) {
            (":-" | ":=", _) if value.base.is_none() && value.rest.is_empty() => {
                self.expand(&variable.operand)
            }
            ("" | ":-" | "-" | ":=" | "=" | ":?" | "?", _) => Some(value),
            ("%", "/*") => value.parent(),
            ("%", "/") => {
                value.rest.truncate(value.rest.trim_end_matches('/').len());
                Some(value)
            }
            _ => None,
        }
    }

    /// What the first command that prints anything prints. Any after it is taken for a fallback.
    fn output(self, body: &[Pipeline]) -> Option<Value> {
        let mut directory = self.directory.cloned();
        for pipeline in body {
            let [stage] = &pipeline.stages[..] else {
                return None;
            };
            let command = stage.command()?;
            let view = View {
                directory: directory.as_ref(),
                ..self
            };
            match command.name() {
                "cd" | "pushd" => directory = view.locate_operand(command.arguments()),
                "exit" | "unset" => {}
                _ => return view.printed(command),
            }
        }
        None
    }

    fn printed(self, command: &Command) -> Option<Value> {
        let arguments = command.arguments();
        match paths::name(command.name()) {
            "pwd" => self.directory.cloned().map(Value::at),
            "echo" if arguments.len() == 1 => self.expand(&arguments[0]),
            "dirname" => self.expand(operand(arguments)?)?.parent(),
            "realpath" | "readlink" => self.locate_operand(arguments).map(Value::at),
            "git" => self.git_root(arguments),
            _ => None,
        }
    }

    fn git_root(self, arguments: &[Word]) -> Option<Value> {
        let (is_in_repository, query) = match arguments {
            [option, directory, query @ ..] if option.text == "-C" => {
                (self.locate(&self.expand(directory)?).is_some(), query)
            }
            _ => (self.directory.is_some(), arguments),
        };
        let is_root = matches!(query, [first, .., last] if first.text == "rev-parse" && last.text == "--show-toplevel");
        (is_in_repository && is_root).then(|| Value::anchored(""))
    }

    fn locate_operand(self, arguments: &[Word]) -> Option<Location> {
        self.locate(&self.expand(operand(arguments)?)?)
    }

    fn locate(self, value: &Value) -> Option<Location> {
        let base = value.base.as_ref().or(self.directory)?;
        let path = paths::normalise(&base.path, value.relative()?)?;
        (path.len() <= LONGEST_PATH).then_some(Location {
            path,
            is_anchored: base.is_anchored,
        })
    }
}

/// The first argument that is no option.
fn operand(arguments: &[Word]) -> Option<&Word> {
    arguments.iter().find(|word| !word.text.starts_with('-'))
}
