//! Package scripts, and the targets of Make and just: where they are declared, and how a command runs one.

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::shell::Word;
use crate::syntax::{Source, Span, json};
use crate::text::paths;
use crate::text::phrase::lists;

/// What a package manager does itself, whatever scripts there are.
const OWN_COMMANDS: &str = "add audit build bundle cache ci config create dedupe deploy dlx env exec fetch help import \
    info init install licenses link list ls outdated pack patch prune publish rebuild remove setup store unlink \
    update upgrade version why x";
/// Options whose value says which manifest is meant.
const DIRECTING: &str = "--cwd --dir --directory --file --filter --justfile --prefix --workspace -C -F -d -f -w workspace";
/// Options after which a command runs in other packages, or does not mind a missing task.
const SPREADING: &str = "--recursive --workspaces -r -ws workspaces";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Runner {
    Package,
    Make,
    Just,
}

impl Runner {
    /// The one that reads the file at `path`.
    pub(crate) fn of_file(path: &str) -> Option<Self> {
        match (paths::name(path), paths::extension(path)) {
            ("package.json", _) => Some(Self::Package),
            ("Makefile" | "makefile" | "GNUmakefile", _) | (_, Some("mk")) => Some(Self::Make),
            ("justfile" | "Justfile" | ".justfile", _) | (_, Some("just")) => Some(Self::Just),
            _ => None,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Package => "script",
            Self::Make => "target",
            Self::Just => "recipe",
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Manifest {
    pub(crate) tasks: BTreeMap<String, Span>,
    /// The start and the end of each name that a pattern rule of Make takes.
    patterns: Vec<(String, String)>,
    /// The packages that it depends on, whose programs a package manager runs like scripts.
    programs: BTreeSet<String>,
    /// The words outside its recipes. If it works out its tasks, any of them may be one.
    words: BTreeSet<String>,
    /// Whether it works out some of its tasks, or takes them from other files.
    pub(crate) is_open: bool,
}

impl Manifest {
    /// `None` if the file cannot be parsed.
    pub(crate) fn read(runner: Runner, source: &Source) -> Option<Self> {
        let mut manifest = Self::default();
        if runner == Runner::Package {
            let tree = json::parse(source).ok()?;
            let fields = |key| tree.get(key).into_iter().flat_map(|map| map.fields());
            for script in fields("scripts") {
                let name = source.slice(script.key_span).trim_matches('"');
                manifest
                    .tasks
                    .insert(script.key.to_string(), Span::of(name, &source.text));
            }
            let packages = fields("dependencies").chain(fields("devDependencies"));
            manifest.programs = packages.map(|it| paths::name(&it.key).to_owned()).collect();
            return Some(manifest);
        }
        for line in source.slice(source.content()).lines() {
            if !line.starts_with(['#', '.', '\t']) {
                manifest
                    .words
                    .extend(line.split([' ', '=']).map(str::to_owned));
            }
            if !line.starts_with([' ', '\t', '#']) {
                manifest.take_line(runner, source, line);
            }
        }
        Some(manifest)
    }

    fn take_line(&mut self, runner: Runner, source: &Source, line: &str) {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        self.is_open |=
            lists("-include import import? include mod mod?", first) || line.starts_with("$(");
        let Some((head, rest)) = line.split_once(':') else {
            return;
        };
        let names: Vec<_> = match runner {
            Runner::Just if first == "alias" => words.take(1).collect(),
            _ if rest.trim_start_matches(':').starts_with('=') => return,
            Runner::Just => head
                .trim_start_matches('@')
                .split_whitespace()
                .take(1)
                .collect(),
            _ if head.contains('=') => return,
            _ => head.split_whitespace().collect(),
        };
        for name in names {
            if let Some((start, end)) = name.split_once('%') {
                self.patterns.push((start.to_owned(), end.to_owned()));
            } else if name.contains('$') {
                self.is_open = true;
            } else if !name.starts_with(['.', '[']) {
                self.tasks
                    .entry(name.to_owned())
                    .or_insert(Span::of(name, &source.text));
            }
        }
    }

    pub(crate) fn answers(&self, run: &Run<'_>) -> bool {
        let name = run.task.text.as_str();
        self.tasks.contains_key(name)
            || run.may_be_a_program && self.programs.contains(name)
            || self.is_open && self.words.contains(name)
            || self
                .patterns
                .iter()
                .any(|(start, end)| name.starts_with(start) && name.ends_with(end))
    }
}

/// A task that a command runs.
pub(crate) struct Run<'a> {
    pub(crate) runner: Runner,
    pub(crate) task: &'a Word,
    /// Whether an option sends the command to other manifests than the nearest.
    pub(crate) is_directed: bool,
    /// The package manager, if the task follows it with no `run` between.
    shorthand_of: Option<&'a str>,
    pub(crate) may_be_a_program: bool,
}

impl Run<'_> {
    /// What to write in the place of its task, so that it runs `name`.
    pub(crate) fn spelling(&self, name: &str) -> String {
        match self
            .shorthand_of
            .is_some_and(|program| !runs_unasked(program, name))
        {
            true => format!("run {name}"),
            false => name.to_owned(),
        }
    }
}

/// Whether `program` takes `word` for a script with no `run` before it.
fn runs_unasked(program: &str, word: &str) -> bool {
    match program {
        "npm" => matches!(word, "start" | "test"),
        "bun" => !lists(OWN_COMMANDS, word) && word != "test",
        _ => !lists(OWN_COMMANDS, word) || word == "build",
    }
}

/// The tasks among `words`, which are a program and its arguments.
pub(crate) fn runs(words: &[Word]) -> Vec<Run<'_>> {
    let Some((program, arguments)) = words.split_first() else {
        return Vec::new();
    };
    let program = program.text.as_str();
    let runner = match program {
        "npm" | "pnpm" | "yarn" | "bun" => Runner::Package,
        "make" => Runner::Make,
        "just" => Runner::Just,
        _ => return Vec::new(),
    };
    let mut is_directed = false;
    let mut operands = Vec::new();
    let mut rest = arguments.iter().take_while(|word| word.text != "--");
    while let Some(word) = rest.next() {
        let option = word.text.split('=').next().unwrap_or_default();
        if option == "--if-present" {
            return Vec::new();
        }
        // For pnpm, `-w` means the root and takes no value.
        let takes_a_value = lists(DIRECTING, option) && (program, option) != ("pnpm", "-w");
        is_directed |= takes_a_value || lists(SPREADING, option);
        if takes_a_value && option == word.text {
            rest.next();
        } else if !word.text.starts_with('-') && !word.text.contains('=') {
            operands.push(word);
        }
    }
    let first = operands.first().map_or("", |word| &word.text);
    let is_explicit = runner == Runner::Package && matches!(first, "run" | "run-script");
    let tasks = match runner {
        Runner::Make => &operands[..],
        Runner::Package if is_explicit => operands.get(1..2).unwrap_or_default(),
        Runner::Package if !runs_unasked(program, first) => &[],
        Runner::Package | Runner::Just => operands.get(..1).unwrap_or_default(),
    };
    let run = |&task| Run {
        runner,
        task,
        is_directed,
        shorthand_of: (runner == Runner::Package && !is_explicit).then_some(program),
        may_be_a_program: program != "npm",
    };
    tasks.iter().map(run).collect()
}
