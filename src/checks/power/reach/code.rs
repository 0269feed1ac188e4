//! The pieces of code that a unit runs, or tells an agent to run.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::approval::Approvals;
use super::imports;
use super::indirect::Indirect;
use crate::hosts::common::skill::is_markdown;
use crate::hosts::common::{scripts, text_file};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::grant::{Command, Grants, ProgramRole, ReachedFile, Trigger};
use crate::model::unit::Unit;
use crate::syntax::script::Language;
use crate::syntax::shell::Runner;
use crate::syntax::{Source, Span, limits};
use crate::text::paths;
use crate::text::phrase::{code, lists};

/// Code in these folders is there to be tested with, read or copied, or serves the repository, and no agent runs it.
const UNRUN_FOLDERS: &str = "test tests __tests__ spec evals fixtures __fixtures__ testdata sample samples example \
    examples template templates assets reference references docs node_modules vendor .venv .github .circleci .husky website";
/// The extensions of scripts in the languages that have no table.
const OTHER_LANGUAGES: &str =
    "ps1 psm1 bat cmd vbs rb pl php lua r fish nu go rs swift java kts cs csx applescript";

/// How a piece of code comes to run.
#[derive(Debug, Clone)]
pub(in crate::checks::power) enum Start {
    Unattended(Trigger),
    /// With the entry that approves it.
    Approved(String),
    /// An agent runs it, and asks as it does for any command.
    Asked,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::checks::power) enum Form {
    Script(Language),
    /// A script in a language that has no table.
    Foreign,
    /// The shell blocks of a Markdown file.
    Fences,
    /// A command that a file of configuration or a `package.json` spells out, and where it does.
    Inline(String, Span),
}

#[derive(Debug, Clone)]
pub(in crate::checks::power) struct Piece {
    pub(in crate::checks::power) source: Arc<Source>,
    pub(in crate::checks::power) form: Form,
    pub(in crate::checks::power) start: Start,
    /// Whether it is only here because another piece loads it.
    pub(in crate::checks::power) is_imported: bool,
}

/// Each file comes once, with the way to start it that asks least.
#[derive(Default)]
pub(in crate::checks::power) struct Code {
    pub(in crate::checks::power) pieces: Vec<Piece>,
    /// The imports that were not read.
    pub(super) gaps: Vec<Gap>,
    known: FxHashSet<String>,
}

impl Start {
    pub(super) fn is_unattended(&self) -> bool {
        matches!(self, Self::Unattended(_))
    }
}

impl Piece {
    pub(in crate::checks::power) fn is_script(&self) -> bool {
        matches!(self.form, Form::Script(_) | Form::Foreign)
    }

    /// What makes two pieces the same code, wherever they lie.
    pub(super) fn identity(&self) -> (Option<Language>, &str) {
        match &self.form {
            Form::Script(language) => (Some(*language), &self.source.text),
            Form::Inline(line, _) => (Some(Language::Bash), line),
            Form::Foreign | Form::Fences => (None, &self.source.text),
        }
    }
}

impl Code {
    pub(in crate::checks::power) fn of(files: &dyn Files, unit: &Unit) -> Self {
        let mut code = Self::default();
        code.add_unattended(files, &unit.scripts, unit.commands());
        for program in unit.grants().filter_map(|grants| grants.program.as_ref()) {
            let start = match program.role {
                ProgramRole::Extension => Start::Unattended(Trigger::Extension),
                ProgramRole::OnPath | ProgramRole::Workflow => Start::Asked,
            };
            if let Some(source) = &program.source {
                code.add(
                    files,
                    source,
                    script_form(source).unwrap_or(Form::Script(Language::Bash)),
                    start,
                );
            }
        }
        let Some(entry) = unit
            .skill()
            .map(|it| &it.entry)
            .or(unit.agent().map(|it| &it.entry))
        else {
            return code;
        };
        code.add_offered(files, unit, entry);
        let documents = unit
            .skill()
            .into_iter()
            .flat_map(|skill| skill.documents().skip(1));
        code.pieces
            .extend(std::iter::once(entry).chain(documents).map(|source| Piece {
                source: Arc::clone(source),
                form: Form::Fences,
                start: Start::Asked,
                is_imported: false,
            }));
        code
    }

    /// What `grants` run, for those of another file of a unit's root.
    pub(in crate::checks::power) fn of_grants<'a>(
        files: &dyn Files,
        grants: impl Iterator<Item = &'a Grants>,
    ) -> Self {
        let commands: Vec<_> = grants.flat_map(Grants::all_commands).collect();
        let mut code = Self::default();
        let reached = scripts::follow(files, commands.iter().copied(), &[]);
        code.add_unattended(files, &reached.scripts, commands.into_iter());
        code
    }

    /// Without the pieces that `other` has too.
    pub(in crate::checks::power) fn without(mut self, other: &Self) -> Self {
        let key = |piece: &Piece| match &piece.form {
            Form::Inline(line, _) => line.clone(),
            _ => piece.source.path.clone(),
        };
        let theirs: FxHashSet<_> = other.pieces.iter().map(key).collect();
        self.pieces.retain(|piece| !theirs.contains(&key(piece)));
        self
    }

    fn add_unattended<'a>(
        &mut self,
        files: &dyn Files,
        scripts: &[ReachedFile],
        commands: impl Iterator<Item = &'a Command>,
    ) {
        for script in scripts.iter().filter(|script| script.is_run) {
            if let Some(form) = reached_form(script) {
                self.add(
                    files,
                    &script.source,
                    form,
                    Start::Unattended(script.trigger.clone()),
                );
            }
        }
        for command in commands {
            let start = Start::Unattended(command.trigger.clone());
            let Indirect { tasks, scripts } = Indirect::of(files, command);
            self.pieces.extend(tasks.into_iter().map(|task| Piece {
                source: task.manifest,
                form: Form::Inline(task.line, task.span),
                start: start.clone(),
                is_imported: true,
            }));
            let unknown: Vec<_> = scripts
                .iter()
                .filter(|it| !self.known.contains(*it))
                .collect();
            for source in unknown.iter().filter_map(|it| files.text(it).ok()) {
                let first = self.pieces.len();
                if let Some(form) = script_form(&source) {
                    self.add(files, &source, form, start.clone());
                }
                self.pieces[first..]
                    .iter_mut()
                    .for_each(|piece| piece.is_imported = true);
            }
            self.pieces.push(Piece {
                source: Arc::clone(&command.source),
                form: Form::Inline(command.line.clone(), command.span),
                start,
                is_imported: false,
            });
        }
    }

    /// The scripts that a skill brings, and those of its plugin that `entry` names.
    fn add_offered(&mut self, files: &dyn Files, unit: &Unit, entry: &Source) {
        let running_lines = LazyCell::new(|| running_words(entry));
        let is_offered = |source: &&Arc<Source>| {
            !is_unrun(&unit.root, &source.path) || running_lines.contains(paths::name(&source.path))
        };
        let bundled = unit.skill().map_or(&[][..], |_| &unit.sources[1..]);
        let bundled = bundled
            .iter()
            .filter(|it| script_form(it).is_some())
            .filter(is_offered);
        let named = unit
            .prompt()
            .map(|it| it.plugin_files(files))
            .unwrap_or_default();
        let named = named.iter().filter(|path| !is_markdown(path));
        let named: Vec<_> = named.filter_map(|path| files.text(path).ok()).collect();

        let approvals = LazyCell::new(|| Approvals::of(files, unit));
        let mut asked = Vec::new();
        for source in bundled.chain(&named) {
            let Some(form) = script_form(source) else {
                continue;
            };
            match approvals.of_script(&unit.root, &source.path, Language::of(source)) {
                Some(entry) => {
                    self.add(files, source, form, Start::Approved(entry.written.clone()))
                }
                None => asked.push((source, form)),
            }
        }
        for (source, form) in asked {
            self.add(files, source, form, Start::Asked);
        }
    }

    /// Adds a script, and then what it imports.
    fn add(&mut self, files: &dyn Files, source: &Arc<Source>, form: Form, start: Start) {
        if !self.known.insert(source.path.clone()) {
            return;
        }
        let first = self.pieces.len();
        let mut next = first;
        self.pieces.push(Piece {
            source: Arc::clone(source),
            form,
            start: start.clone(),
            is_imported: false,
        });
        while let Some(importer) = self.pieces.get(next).cloned() {
            next += 1;
            let Form::Script(language) = importer.form else {
                continue;
            };
            for path in imports::of(files, &importer.source, language).iter() {
                if self.pieces.len() - first > limits::IMPORTED_FILES {
                    let reason = format!(
                        "{} imports over {} files, so what the rest of them reach is not known",
                        code(&source.path),
                        limits::IMPORTED_FILES
                    );
                    return self
                        .gaps
                        .push(Gap::lasting("unparsed-script", reason).at(&source.path));
                }
                if self.known.insert(path.clone()) {
                    self.import(files, path, language, &start);
                }
            }
        }
    }

    /// A file that is imported is in its importer's language, unless it says otherwise.
    fn import(&mut self, files: &dyn Files, path: &str, language: Language, start: &Start) {
        match files.text(path) {
            Ok(source) => self.pieces.push(Piece {
                form: script_form(&source).unwrap_or(Form::Script(language)),
                source,
                start: start.clone(),
                is_imported: true,
            }),
            Err(error) => self.gaps.push(text_file::gap(path, &error.to_string())),
        }
    }
}

/// `None` if nothing says that the file is a script.
fn script_form(source: &Source) -> Option<Form> {
    let extension = paths::extension(&source.path)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let shebang = source
        .text
        .strip_prefix("#!")
        .and_then(|it| it.lines().next());
    let is_of_a_shell = |word: &str| lists("zsh ksh", paths::name(word));
    match Language::of(source) {
        _ if source.path.ends_with(".d.ts") || is_markdown(&source.path) => None,
        Some(Language::Rust) => Some(Form::Foreign),
        Some(language) => Some(Form::Script(language)),
        None if is_of_a_shell(&extension)
            || shebang.is_some_and(|it| it.split(' ').any(is_of_a_shell)) =>
        {
            Some(Form::Script(Language::Bash))
        }
        None => (shebang.is_some() || lists(OTHER_LANGUAGES, &extension)).then_some(Form::Foreign),
    }
}

/// The program that is given a file decides its language, whatever the file is called.
fn reached_form(script: &ReachedFile) -> Option<Form> {
    let is_javascript = |it| !matches!(it, Language::Python | Language::Bash | Language::Rust);
    match (script_form(&script.source), script.interpreter) {
        (Some(Form::Script(own)), Some(given)) if is_javascript(own) && is_javascript(given) => {
            Some(Form::Script(own))
        }
        (_, Some(given)) => Some(Form::Script(given)),
        (None, None) if script.is_code => Some(Form::Script(Language::Bash)),
        (form, None) => form,
    }
}

/// Whether the file at `path` in the directory `dir` is a test, a sample, a template or somebody else's.
fn is_unrun(dir: &str, path: &str) -> bool {
    let stem = paths::stem_and_extension(path).0;
    let endings = [
        "_test",
        ".test",
        ".spec",
        ".min",
        ".example",
        ".sample",
        ".template",
        "conftest",
    ];
    let folders = paths::parent(paths::below(dir, path).unwrap_or_default());
    stem.starts_with("test_")
        || stem.starts_with("test-")
        || endings.iter().any(|ending| stem.ends_with(ending))
        || folders
            .split('/')
            .any(|folder| lists(UNRUN_FOLDERS, folder))
}

/// The names of the files that `entry` says to run: those after an interpreter, or after a word such as "run".
fn running_words(entry: &Source) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let is_in_word = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    for line in entry.text.lines() {
        let mut runs = false;
        for word in line
            .split(|c| !is_in_word(c))
            .map(|it| it.trim_end_matches('.'))
        {
            if runs || word.starts_with("./") && line.trim_start().starts_with(word) {
                names.insert(paths::name(word));
            }
            let is_interpreter = || {
                word.starts_with(char::is_lowercase)
                    && Runner::find(word, "").is_some_and(Runner::takes_code)
            };
            runs = runs || lists("run Run execute Execute", word) || is_interpreter();
        }
    }
    names
}
