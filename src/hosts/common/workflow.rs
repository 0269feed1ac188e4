//! The steps of a GitHub Actions workflow that start an agent.

use super::fields::{Fields, canonical};
use super::file_reader::FileReader;
use super::host_file::{HostFile, Syntax};
use super::step_inputs::{field, with_variables};
use super::triggers;
use crate::model::grant::{Grants, SettingItem};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::{Field, Node, Source, Value, yaml};

pub(in crate::hosts) const fn file(
    path: &'static str,
    read: fn(&mut FileReader<'_>),
    counts_if: fn(&Source) -> bool,
) -> HostFile {
    HostFile::new(path, Kind::Workflow, Syntax::Yaml, read)
        .if_unparsed(Response::drops("never run[s] in this workflow"))
        // A compiled workflow is reviewed in its source.
        .except(|name| name.contains(".lock."))
        .counting_if(counts_if)
}

/// Whether a step of the workflow uses an action whose name starts with `action`.
pub(in crate::hosts) fn uses(source: &Source, action: &str) -> bool {
    let is_named = source.text.to_ascii_lowercase().contains(action);
    if !is_named
        && !["\\x", "\\u", "\\U"]
            .iter()
            .any(|escape| source.text.contains(escape))
    {
        return false;
    }
    match yaml::parse(source) {
        Ok(documents) => documents
            .iter()
            .any(|tree| steps(tree, action).next().is_some()),
        Err(_) => is_named,
    }
}

fn steps<'n>(tree: &'n Node, action: &'n str) -> impl Iterator<Item = (&'n Field, &'n Node)> {
    let jobs = tree
        .get("jobs")
        .into_iter()
        .flat_map(Node::effective_fields);
    jobs.flat_map(move |job| {
        let all = job.value.get("steps").map_or(&[][..], Node::items);
        let is_the_agents = move |step: &&Node| {
            step.text("uses")
                .is_some_and(|uses| uses.trim().to_ascii_lowercase().starts_with(action))
        };
        all.iter()
            .filter(is_the_agents)
            .map(move |step| (job, step))
    })
}

/// Makes a part of each step that uses `action`. Beside its inputs, `read` gets `on`, which lists the events that
/// anyone can start the step with.
pub(in crate::hosts) fn each_step(
    file: &mut FileReader<'_>,
    action: &str,
    read: fn(&mut FileReader<'_>, &Fields<'_>) -> Grants,
) {
    let (events, guarded) = (
        triggers::public_events(file.tree),
        triggers::guarded_jobs(file.tree),
    );
    let mut variables = [
        file.tree.get("env").map(Node::index).unwrap_or_default(),
        Default::default(),
        Default::default(),
    ];
    let (mut last_job, mut count) = ("", 0);
    for (job, step) in steps(file.tree, action) {
        count = if job.key == last_job { count + 1 } else { 1 };
        last_job = &job.key;
        if count == 1 {
            variables[1] = job.value.get("env").map(Node::index).unwrap_or_default();
        }
        variables[2] = step.get("env").map(Node::index).unwrap_or_default();
        let variable = |name: &str| {
            variables
                .iter()
                .rev()
                .find_map(|all| all.get(name)?.value.as_text())
        };
        let top = step.get("uses").map_or(step.span, |uses| uses.span);
        // GitHub takes an input's name in any case.
        let written = step
            .get("with")
            .into_iter()
            .flat_map(Node::effective_fields);
        let mut inputs: Vec<_> = written
            .map(|field| Field {
                key: field.key.to_lowercase(),
                ..field.clone()
            })
            .collect();
        inputs.retain(|field| !field.is_blank() && field.key != "on");
        for input in &mut inputs {
            if let Some(text) = input.value.as_str() {
                let text = with_variables(text, &variable);
                let is_a_list = input.key.ends_with("_tools");
                input.value.value = Value::String(
                    if is_a_list {
                        text.replace('\n', ",")
                    } else {
                        text
                    }
                    .into(),
                );
            }
        }
        if !events.is_empty() && !guarded.contains(job.key.as_str()) && !triggers::has_a_guard(step)
        {
            inputs.push(field("on", top, Value::List(events.clone())));
        }
        let inputs = Node {
            span: top,
            value: Value::Map(inputs),
        };
        let grants = read(file, &file.fields().of_part(&inputs, top));
        let name = if count == 1 {
            job.key.to_string()
        } else {
            format!("{} ({count})", job.key)
        };
        file.part("job", &name, "", grants).content = canonical(&inputs);
    }
}

/// The actions and the named commands in a list of `steps`. A later release of an action is the same step.
pub(in crate::hosts) fn step_items(fields: &Fields<'_>, steps: Option<&Node>) -> Vec<SettingItem> {
    let item = |step: &Node| {
        let action = step.text("uses").and_then(|uses| uses.split('@').next());
        let label = action
            .or(step.text("name"))
            .or_else(|| step.text("run")?.lines().next())?;
        Some(fields.item(super::hooks::start(step), label))
    };
    steps
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(item)
        .collect()
}
