//! Goes through a shell script in order, as if every command ran.
//!
//! A function is read at each call, with the arguments of that call. One that nothing calls is read at the end,
//! since a file that sources this one may call it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expand::spaced;
use super::programs::{self, Launch};
use super::variables::{Variables, Words};
use crate::syntax::Span;
use crate::syntax::effects::Action;
use crate::syntax::effects::log::Log;
use crate::syntax::effects::texts::{TEMPORARY, Texts};
use crate::syntax::shell::{
    Assignment, Block, BlockKind, Command, Input, Pipeline, Reader, Stage, Word,
};
use crate::text::phrase::lists;

/// Levels of blocks, substitutions and calls that are followed.
const MOST_DEPTH: usize = 96;

/// Reads the `parts` of `text` as one script.
pub(in crate::syntax::effects) fn read(log: &Log, text: &str, parts: &[Span]) {
    let reader = Reader::for_text(text);
    let trees: Vec<_> = parts
        .iter()
        .map(|part| reader.read(&text[part.range()]))
        .collect();
    if !reader.is_complete() {
        log.miss();
    } else if reader.has_errors() {
        log.miss_syntax();
    }
    let mut walk = Walk {
        log,
        variables: Variables::default(),
        offset: 0,
        functions: FxHashMap::default(),
        defined: Vec::new(),
        called: FxHashSet::default(),
        running: Vec::new(),
        loop_variable: None,
        printed: Texts::default(),
        depth: 0,
    };
    for (part, pipelines) in parts.iter().zip(&trees) {
        walk.offset = part.start;
        walk.list(pipelines);
    }
    while let Some(function) = walk.defined.pop() {
        if !walk.called.contains(&std::ptr::from_ref(function.block)) {
            walk.call(function, None);
        }
    }
}

#[derive(Clone, Copy)]
struct Function<'a> {
    block: &'a Block,
    /// Where the part of the text that holds it starts.
    offset: usize,
}

pub(super) struct Walk<'a> {
    pub(super) log: &'a Log,
    pub(super) variables: Variables,
    /// Where the part of the text that is being read starts.
    offset: usize,
    functions: FxHashMap<&'a str, Function<'a>>,
    defined: Vec<Function<'a>>,
    called: FxHashSet<*const Block>,
    running: Vec<&'a str>,
    /// The reader gives the list of a `for` as a command of its own, after the one that names this variable.
    loop_variable: Option<&'a str>,
    /// What the commands of the innermost substitution print.
    printed: Texts,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn place(&self, span: Span) -> Span {
        span.shifted(self.offset)
    }

    pub(super) fn output_of(&mut self, pipelines: &'a [Pipeline]) -> Texts {
        let outer = std::mem::take(&mut self.printed);
        self.log.in_subshell(|| self.list(pipelines));
        let printed = std::mem::replace(&mut self.printed, outer);
        printed.or(Texts::unknown())
    }

    fn list(&mut self, pipelines: &'a [Pipeline]) {
        if self.depth == MOST_DEPTH {
            return self.log.miss();
        }
        self.depth += 1;
        for pipeline in pipelines {
            if pipeline.is_chained {
                self.branch(|walk| walk.pipeline(pipeline));
            } else {
                self.pipeline(pipeline);
            }
        }
        self.depth -= 1;
    }

    fn branch(&mut self, read: impl FnOnce(&mut Self)) {
        self.variables.open_branch();
        read(self);
        self.log.spend(self.variables.close_branch());
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline) {
        let mut piped = None;
        for (index, stage) in pipeline.stages.iter().enumerate() {
            if !self.log.spend(1) {
                return;
            }
            let later = &pipeline.stages[index + 1..];
            let outer = (!later.is_empty()).then(|| std::mem::take(&mut self.printed));
            match stage {
                Stage::Command(command) => self.command(command, piped.take(), later),
                Stage::Block(block) => self.block(block),
            }
            piped = outer.map(|outer| std::mem::replace(&mut self.printed, outer));
        }
    }

    fn block(&mut self, block: &'a Block) {
        if block.kind == BlockKind::Function {
            let offset = self.offset;
            let function = Function { block, offset };
            self.functions.insert(&block.name, function);
            self.defined.push(function);
        } else if block.kind == BlockKind::Plain {
            self.list(&block.body);
        } else {
            // Whether a branch runs is not known, so the directory that it goes to does not outlast it.
            self.log
                .in_subshell(|| self.branch(|walk| walk.list(&block.body)));
        }
    }

    fn call(&mut self, function: Function<'a>, arguments: Option<Words>) {
        let name = function.block.name.as_str();
        if self.running.contains(&name) {
            return;
        }
        self.called.insert(function.block);
        self.running.push(name);
        let offset = std::mem::replace(&mut self.offset, function.offset);
        self.variables.enter_function(arguments);
        self.log.in_subshell(|| self.list(&function.block.body));
        self.variables.leave_function();
        self.offset = offset;
        self.running.pop();
    }

    /// `piped` is what the stage before it prints, and `later` are the stages after it.
    fn command(&mut self, command: &'a Command, piped: Option<Texts>, later: &[Stage]) {
        let span = self.place(command.span);
        let mut words = Vec::new();
        for word in &command.words {
            words.extend(self.fields(word));
        }
        if let Some(name) = self.loop_variable.take() {
            let mut any = Texts::default();
            words.into_iter().for_each(|word| any.merge(word));
            return self.variables.set(name, vec![any.or(Texts::unknown())]);
        }
        let is_local = lists("local declare typeset", command.name());
        for assignment in &command.assignments {
            self.assign(assignment, is_local);
        }
        let input = match &command.input {
            Some(Input::File(word)) => {
                programs::redirect(self.log, Action::Read, &self.text(word), span);
                None
            }
            Some(Input::Text(word)) => Some(self.text(word)),
            None => piped,
        };
        // `2>&1` names no file.
        let is_descriptor = |word: &Word| word.text.bytes().all(|it| it.is_ascii_digit());
        for output in command.outputs.iter().filter(|it| !is_descriptor(it)) {
            programs::redirect(self.log, Action::Write, &self.text(output), span);
        }

        let Some((program, arguments)) = words.split_first() else {
            return;
        };
        let name = program.first();
        if let Some(&function) = self
            .functions
            .get(name)
            .filter(|_| !self.running.contains(&name))
        {
            return self.call(function, Some(arguments.to_vec()));
        }
        self.builtin(command, arguments);
        if command
            .outputs
            .iter()
            .all(|it| it.text == "/dev/null" || it.text == "1")
        {
            self.printed
                .merge(printed_by(name, arguments, input.as_ref()));
        }
        if lists_the_environment(name, arguments) && !picks_from(later) {
            self.log.note(Action::ReadEnvironment, "", span);
        }
        let launch = Launch {
            words: &words,
            input: input.as_ref(),
            span,
        };
        programs::run(self.log, &launch);
    }

    fn assign(&mut self, assignment: &'a Assignment, is_local: bool) {
        let name = assignment.name.split('[').next().unwrap_or_default();
        let mut words = match &assignment.items {
            Some(items) => items.iter().flat_map(|item| self.fields(item)).collect(),
            None => vec![self.text(&assignment.value)],
        };
        let is_item = assignment.items.is_some() || name != assignment.name;
        let adds = assignment.appends || name != assignment.name;
        if let Some(old) = self.variables.get(name).filter(|_| adds)
            && self.log.spend(old.iter().map(Texts::weight).sum())
        {
            words = match is_item {
                true => [&old[..], &words].concat(),
                false => vec![spaced(old).then(&spaced(&words))],
            };
        }
        if is_local {
            self.variables.make_local(name);
        }
        self.variables.set(name, words);
    }

    /// The commands that set variables in another way than by `=`.
    fn builtin(&mut self, command: &'a Command, arguments: &[Texts]) {
        let names = arguments.iter().map(Texts::first);
        let names = names.filter(|name| !name.starts_with('-'));
        match command.name() {
            "for" | "select" => {
                self.loop_variable = command.arguments().first().map(|it| &*it.text)
            }
            "cd" | "pushd" | "popd" => self
                .log
                .change_directory(arguments.last().map_or("", Texts::first)),
            "shift" => {
                let count = arguments.first().and_then(|it| it.first().parse().ok());
                self.variables.shift(count.unwrap_or(1));
            }
            "local" | "declare" | "typeset" => {
                for name in names {
                    self.variables.make_local(name);
                    self.variables.set(name, vec![Texts::unknown()]);
                }
            }
            "read" | "mapfile" | "readarray" | "getopts" => {
                names.for_each(|name| self.variables.set(name, vec![Texts::unknown()]));
            }
            "printf"
                if let [option, name, ..] = arguments
                    && option.first() == "-v" =>
            {
                self.variables.set(name.first(), vec![Texts::unknown()]);
            }
            _ => {}
        }
    }
}

/// What a command prints, where that follows from its words.
fn printed_by(program: &str, arguments: &[Texts], input: Option<&Texts>) -> Texts {
    let options = arguments
        .iter()
        .take_while(|it| it.first().starts_with('-'));
    match (program, &arguments[options.count()..]) {
        ("echo", operands) => spaced(operands),
        ("printf", [format, operands @ ..]) => {
            let format = format.map(|it| it.trim_end_matches("\\n").to_owned());
            operands.iter().fold(format, |text, operand| {
                text.combine(operand, |text, operand| text.replacen("%s", operand, 1))
            })
        }
        ("cat", []) => input.cloned().unwrap_or_default(),
        ("dirname", [path]) => path.parents(),
        ("realpath" | "readlink" | "which" | "command", [path]) => path.clone(),
        ("pwd", []) => Texts::one("."),
        ("git", [_, option]) if option.first() == "--show-toplevel" => Texts::one("."),
        ("git", [_, option]) if lists("--git-dir --git-common-dir", option.first()) => {
            Texts::one(".git")
        }
        ("mktemp", _) => Texts::one(TEMPORARY),
        _ => Texts::default(),
    }
}

fn lists_the_environment(program: &str, arguments: &[Texts]) -> bool {
    match arguments {
        [] => lists("env printenv set", program),
        [option] => lists("env printenv export declare", program) && lists("-0 -p", option.first()),
        _ => false,
    }
}

/// Whether the `later` stages of a pipeline pick some lines, and send them nowhere.
fn picks_from(later: &[Stage]) -> bool {
    let is_one_of = |stage: Option<&Stage>, names| {
        stage
            .and_then(Stage::command)
            .is_some_and(|it| lists(names, it.name()))
    };
    is_one_of(later.first(), "grep egrep rg awk sed cut")
        && !is_one_of(later.last(), "curl wget nc")
}
