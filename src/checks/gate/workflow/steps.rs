//! Finding the steps that run skillwire, from each workflow down through its jobs and the local files that they use.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::{self, Conditions};
use super::events::{self, Events};
use super::options::{ACTION, Options, WORKING_DIRECTORY};
use super::script::{self, Script};
use super::{Review, WORKFLOWS, Written, expression};
use crate::model::files::Files;
use crate::model::unit::{Location, Problem};
use crate::syntax::{Node, ReadError, Source, one_or_many, yaml};
use crate::text::paths;

/// How many runs of skillwire are kept, since each is compared with every one of the other side.
const MOST_RUNS: usize = 64;
/// How many bytes of jobs and steps are visited. A local action can be used many times over.
const MOST_BYTES: usize = 16 << 20;
/// How many local workflows and actions are followed, one inside another.
const MOST_DEPTH: usize = 4;

type Read<'a> = &'a dyn Fn(&str) -> Result<Arc<Source>, ReadError>;

/// One run of skillwire.
#[derive(Debug)]
pub(super) struct Step {
    pub(super) location: Location,
    pub(super) command: &'static str,
    pub(super) surroundings: Surroundings,
}

/// What a step takes from its workflow and its job, and then what it adds itself.
#[derive(Debug, Clone)]
pub(super) struct Surroundings {
    pub(super) events: Rc<Events>,
    pub(super) conditions: Conditions,
    /// Why its failure may not fail the check, to follow "skillwire".
    pub(super) excuse: Option<Written>,
    pub(super) options: Options,
    shell: Option<Arc<str>>,
    /// What the caller of a local workflow or action gives it, by the expression that reads it.
    inputs: Rc<FxHashMap<String, Written>>,
    depth: usize,
}

#[derive(Debug, Default)]
pub(in crate::checks::gate) struct Steps {
    pub(super) all: Vec<Step>,
    /// The files that may hold a step, and cannot be read.
    pub(super) problems: Vec<Problem>,
    /// The file in which a limit ended the search.
    pub(in crate::checks::gate) cut_short: Option<String>,
}

struct File {
    source: Arc<Source>,
    tree: Node,
}

impl File {
    fn written(&self, text: &str, node: &Node) -> Written {
        Written::new(text, &self.source, node)
    }
}

struct Search<'a> {
    read: Read<'a>,
    files: FxHashMap<String, Option<Rc<File>>>,
    called: FxHashSet<String>,
    visited_bytes: usize,
    found: Steps,
}

impl Steps {
    pub(in crate::checks::gate) fn of(files: &dyn Files) -> Self {
        let names = files.list(WORKFLOWS);
        let workflows: Vec<_> = names
            .iter()
            .filter(|entry| matches!(paths::extension(&entry.name), Some("yml" | "yaml")))
            .map(|entry| paths::join(WORKFLOWS, &entry.name))
            .collect();
        Self::read(&workflows, &|path| files.text(path))
    }

    pub(in crate::checks::gate) fn read(workflows: &[String], read: Read<'_>) -> Self {
        let mut search = Search {
            read,
            files: FxHashMap::default(),
            called: FxHashSet::default(),
            visited_bytes: 0,
            found: Self::default(),
        };
        // A workflow that none here calls may be for other repositories, and is then a gate of its own.
        for is_for_callers in [false, true] {
            for path in workflows {
                let Some(file) = search.file(path) else {
                    continue;
                };
                let mut events = file
                    .tree
                    .get("on")
                    .map(|on| events::read(&file.source, on))
                    .unwrap_or_default();
                events.retain(|name, _| {
                    name != "workflow_dispatch" && (name == "workflow_call") == is_for_callers
                });
                if events.is_empty() || (is_for_callers && search.called.contains(path)) {
                    continue;
                }
                search.workflow(
                    &file,
                    Surroundings {
                        events: Rc::new(events),
                        conditions: Conditions::default(),
                        excuse: None,
                        options: Options::default(),
                        shell: None,
                        inputs: Rc::default(),
                        depth: 0,
                    },
                );
            }
        }
        search.found
    }

    /// Those that run `ci` on `pull_request`, each with its workflow's path.
    pub(in crate::checks::gate) fn reviews(&self) -> impl Iterator<Item = Review> {
        self.all.iter().filter_map(|step| {
            let Surroundings {
                events, options, ..
            } = &step.surroundings;
            let event = events
                .get("pull_request")
                .filter(|_| step.command == "ci")?;
            Some(Review {
                workflow: event.location.path().to_owned(),
                uploads_sarif: options.uploads_sarif(),
            })
        })
    }

    pub(in crate::checks::gate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

impl Search<'_> {
    /// `None` for a file that neither names skillwire nor can use a local one that does.
    fn file(&mut self, path: &str) -> Option<Rc<File>> {
        if !self.files.contains_key(path) {
            let file = self
                .parse(path)
                .map_err(|problem| self.found.problems.push(problem));
            self.files
                .insert(path.to_owned(), file.ok().flatten().map(Rc::new));
        }
        self.files.get(path)?.clone()
    }

    fn parse(&self, path: &str) -> Result<Option<File>, Problem> {
        let source = match (self.read)(path) {
            Ok(source) => source,
            Err(ReadError::Missing) => return Ok(None),
            Err(error) => return Err(Problem::unread(path, &error)),
        };
        let uses_local = source
            .text
            .lines()
            .any(|line| line.contains("uses") && line.contains("./"));
        if !uses_local && !source.text.to_ascii_lowercase().contains("skillwire") {
            return Ok(None);
        }
        let documents = yaml::parse(&source).map_err(|error| Problem::unparsed(&source, &error))?;
        Ok(documents
            .into_iter()
            .next()
            .map(|tree| File { source, tree }))
    }

    /// Whether there is room to visit `node`.
    fn enters(&mut self, file: &File, node: &Node) -> bool {
        self.visited_bytes += node.span.end.saturating_sub(node.span.start).max(64);
        let has_room = self.visited_bytes <= MOST_BYTES && self.found.all.len() < MOST_RUNS;
        if !has_room {
            self.found
                .cut_short
                .get_or_insert_with(|| file.source.path.clone());
        }
        has_room
    }

    fn workflow(&mut self, file: &File, mut outer: Surroundings) {
        outer.take(file, &file.tree);
        let Some(jobs) = file.tree.get("jobs") else {
            return;
        };
        let by_name = jobs.index();
        for job in jobs.effective_fields().map(|job| &job.value) {
            if !self.enters(file, job) {
                return;
            }
            let mut inner = outer.clone();
            inner.take(file, job);
            // A job is skipped along with one that it needs, and a skipped check counts as passed.
            if !job
                .text("if")
                .is_some_and(|text| text.contains("always()") || text.contains("cancelled()"))
            {
                let needs = job.get("needs").map_or(&[][..], one_or_many);
                for needed in needs.iter().filter_map(|name| by_name.get(name.as_str()?)) {
                    if self.enters(file, &needed.value) {
                        inner.take_condition(file, &needed.value);
                    }
                }
            }
            match local_path(job).filter(|_| inner.depth < MOST_DEPTH) {
                Some(path) => {
                    if let Some(called) = self
                        .file(&path)
                        .filter(|called| self.enters(called, &called.tree))
                    {
                        let declared = called.tree.at(&["on", "workflow_call", "inputs"]);
                        let mut inner = inner.calling(file, job, &called, declared);
                        // A caller's variables do not reach the workflow that it calls.
                        inner.options = Options::default();
                        self.workflow(&called, inner);
                    }
                    self.called.insert(path);
                }
                None => match remote_name(job).filter(|name| name.contains("skillwire")) {
                    Some(name) => self.action(file, job, inner, Some(&name)),
                    None => self.steps(file, job, inner),
                },
            }
        }
    }

    fn steps(&mut self, file: &File, holder: &Node, mut outer: Surroundings) {
        let steps = holder.get("steps").map_or(&[][..], Node::items);
        let passed_on: FxHashMap<_, _> = steps
            .iter()
            .filter_map(|step| Some((fails_for(step)?, step.span.start)))
            .collect();
        for step in steps {
            if !self.enters(file, step) {
                return;
            }
            let mut inner = outer.clone();
            inner.take(file, step);
            let failing = step.text("id").and_then(|id| passed_on.get(id));
            if failing.is_some_and(|start| *start > step.span.start) {
                inner.excuse.clone_from(&outer.excuse);
            }
            if let Some(run) = step.get("run") {
                self.script(file, run, inner, &mut outer.options);
            } else if let Some(path) = local_path(step) {
                self.local_action(file, step, &path, inner);
            } else if let Some(name) = remote_name(step).filter(|name| is_skillwire(name)) {
                self.action(file, step, inner, Some(&name));
            }
        }
    }

    fn local_action(&mut self, file: &File, step: &Node, path: &str, inner: Surroundings) {
        let action = ["action.yml", "action.yaml"]
            .iter()
            .find_map(|name| self.file(&paths::join(path, name)));
        let Some(action) = action else {
            // A copy of the Action may be a submodule, or checked out by an earlier step.
            let is_absent = || {
                matches!(
                    (self.read)(&paths::join(path, "action.yml")),
                    Err(ReadError::Missing | ReadError::InSubmodule)
                )
            };
            if is_skillwire(path) && is_absent() {
                self.action(file, step, inner, None);
            }
            return;
        };
        if action.tree.at(&["inputs", "config-from"]).is_some()
            && action.source.text.contains("SKILLWIRE_CONFIG_FROM")
        {
            self.action(file, step, inner, None);
        } else if let Some(runs) = action
            .tree
            .get("runs")
            .filter(|_| inner.depth < MOST_DEPTH && self.enters(&action, &action.tree))
        {
            let inner = inner.calling(file, step, &action, action.tree.get("inputs"));
            self.steps(&action, runs, inner);
        }
    }

    /// `name` is where the Action comes from, unless that is this repository.
    fn action(
        &mut self,
        file: &File,
        step: &Node,
        mut surroundings: Surroundings,
        name: Option<&str>,
    ) {
        let uses = step.get("uses").unwrap_or(step);
        surroundings.options.drop_stricter();
        // The Action has a directory of its own, whatever the job's default.
        surroundings
            .options
            .set(WORKING_DIRECTORY, file.written("", uses));
        surroundings
            .options
            .set(ACTION, file.written(name.unwrap_or("./"), uses));
        for input in step.get("with").map_or(&[][..], Node::fields) {
            let value = surroundings.resolve(file, &input.value);
            surroundings
                .options
                .set(&input.key.to_ascii_lowercase(), value);
        }
        let location = file.written("", uses).location;
        self.found.all.push(Step {
            location,
            command: "ci",
            surroundings,
        });
    }

    fn script(
        &mut self,
        file: &File,
        run: &Node,
        surroundings: Surroundings,
        exported: &mut Options,
    ) {
        let text = run.as_str().unwrap_or_default();
        if !text.to_ascii_lowercase().contains("skillwire") {
            return;
        }
        let location = file.written("", run).location;
        let script = Script {
            text,
            shell: surroundings.shell.as_deref(),
            location: location.clone(),
        };
        for call in script.calls(
            surroundings.options.clone(),
            exported,
            MOST_RUNS - self.found.all.len(),
        ) {
            let excuse = call.excuse.map(|words| file.written(words, run));
            let surroundings = Surroundings {
                options: call.options,
                excuse: surroundings.excuse.clone().or(excuse),
                ..surroundings.clone()
            };
            self.found.all.push(Step {
                location: location.clone(),
                command: call.command,
                surroundings,
            });
        }
    }
}

impl Surroundings {
    /// Adds what a workflow, a job or a step says for all that is inside it.
    fn take(&mut self, file: &File, holder: &Node) {
        self.take_condition(file, holder);
        self.options.set_environment(&file.source, holder);
        let is_set = |node: &&Node| {
            node.as_text()
                .is_some_and(|text| !expression::bare(text).eq_ignore_ascii_case("false"))
        };
        if let Some(node) = holder.get("continue-on-error").filter(is_set) {
            self.excuse = Some(file.written("runs with `continue-on-error`", node));
        }
        let run = holder.at(&["defaults", "run"]).unwrap_or(holder);
        if let Some(shell) = run.text("shell") {
            self.shell = Some(shell.into());
        }
        if let Some(directory) = run.get(WORKING_DIRECTORY) {
            self.options
                .set(WORKING_DIRECTORY, self.resolve(file, directory));
        }
    }

    fn take_condition(&mut self, file: &File, holder: &Node) {
        let Some(node) = holder.get("if") else { return };
        let text = expression::bare(node.as_text().unwrap_or_default());
        self.conditions.add(&file.written(&text, node));
    }

    /// A value, or the caller's where it only reads an input.
    fn resolve(&self, file: &File, node: &Node) -> Written {
        let text = node.as_text().unwrap_or_default();
        let given = self.inputs.get(&expression::bare(text));
        given.cloned().unwrap_or_else(|| file.written(text, node))
    }

    /// The same inside the local file `called`, which `caller` uses and which has the inputs `declared`.
    fn calling(self, file: &File, caller: &Node, called: &File, declared: Option<&Node>) -> Self {
        let mut inputs = FxHashMap::default();
        for input in declared.map_or(&[][..], Node::fields) {
            let default = input.value.get("default").unwrap_or(&input.value);
            inputs.insert(
                format!("inputs.{}", input.key),
                called.written(default.as_text().unwrap_or_default(), default),
            );
        }
        for input in caller.get("with").map_or(&[][..], Node::fields) {
            inputs.insert(
                format!("inputs.{}", input.key),
                self.resolve(file, &input.value),
            );
        }
        Self {
            inputs: Rc::new(inputs),
            depth: self.depth + 1,
            ..self
        }
    }
}

/// The id of the earlier step for whose failure `step` fails the job.
fn fails_for(step: &Node) -> Option<String> {
    let id = conditions::failed_step(&expression::bare(step.text("if")?))?;
    (step.get("continue-on-error").is_none() && script::always_fails(step.text("run")?))
        .then_some(id)
}

fn local_path(holder: &Node) -> Option<String> {
    paths::normalise("", holder.text("uses")?.trim().strip_prefix("./")?)
}

/// What a job or a step uses, without its version.
fn remote_name(holder: &Node) -> Option<String> {
    let uses = holder.text("uses")?.trim().trim_start_matches("docker://");
    Some(uses.split(['@', ':']).next()?.to_ascii_lowercase())
}

/// An action that only installs it checks nothing.
fn is_skillwire(name: &str) -> bool {
    let mut segments = name.split('/').skip(usize::from(name.contains('/')));
    segments.any(|segment| segment.contains("skillwire"))
        && !name.contains("setup")
        && !name.contains("install")
}
