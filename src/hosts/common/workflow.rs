//! The steps of a GitHub Actions workflow that start an agent, and the ways in which their inputs are written.

use std::sync::Arc;

use super::fields::Fields;
use super::file_reader::{FileReader, local_path};
use super::host_file::{HostFile, Syntax};
use crate::model::grant::{Grants, SettingItem};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::{Field, Node, Source, Span, Value, json, one_or_many, yaml};
use crate::text::phrase::{code, lists};

/// The events that anyone can cause, and whose runs have the repository's secrets.
const PUBLIC_EVENTS: &str = "issues issue_comment pull_request_target pull_request_review pull_request_review_comment \
    discussion discussion_comment fork watch";

/// What a condition looks at to tell who started the run. Only those who may triage can set a label.
const ACTOR_TESTS: [&str; 9] = [
    "author_association",
    "actor",
    "sender",
    "user.login",
    "label",
    "fork",
    "head.repo",
    "needs.",
    "steps.",
];

pub(in crate::hosts) const fn file(
    path: &'static str,
    read: fn(&mut FileReader<'_>),
    counts_if: fn(&Source) -> bool,
) -> HostFile {
    HostFile::new(path, Kind::Workflow, Syntax::Yaml, read)
        .if_unparsed(Response::drops("get[s] no run from the workflow"))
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
    let events = public_events(file.tree);
    let (mut last_job, mut count) = ("", 0);
    for (job, step) in steps(file.tree, action) {
        count = if job.key == last_job { count + 1 } else { 1 };
        last_job = &job.key;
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
        for input in inputs
            .iter_mut()
            .filter(|input| input.key.ends_with("_tools"))
        {
            input.value.value = Value::String(
                input
                    .value
                    .as_text()
                    .unwrap_or_default()
                    .replace('\n', ",")
                    .into(),
            );
        }
        let conditions = [&job.value, step].map(|holder| holder.text("if").unwrap_or_default());
        let tests_the_actor = conditions
            .iter()
            .any(|it| ACTOR_TESTS.iter().any(|test| it.contains(test)));
        if !events.is_empty() && !tests_the_actor {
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
        file.part("job", &name, "", grants);
    }
}

fn public_events(tree: &Node) -> Vec<Node> {
    let Some(on) = tree.get("on") else {
        return Vec::new();
    };
    let text = |span, text: &str| Node {
        span,
        value: Value::String(text.into()),
    };
    let is_for_triagers = |event: &Field| {
        let types = event.value.get("types").map_or(&[][..], one_or_many);
        !types.is_empty()
            && types.iter().all(|it| {
                it.as_str()
                    .is_some_and(|it| lists("labeled unlabeled assigned", it))
            })
    };
    let keys = on
        .fields()
        .iter()
        .filter(|event| !is_for_triagers(event))
        .map(|event| text(event.key_span, &event.key));
    let mut events: Vec<_> = keys.chain(one_or_many(on).iter().cloned()).collect();
    events.retain(|event| {
        event
            .as_str()
            .is_some_and(|name| lists(PUBLIC_EVENTS, name))
    });
    events
}

fn field(key: &str, span: Span, value: Value) -> Field {
    Field {
        key: key.into(),
        key_span: span,
        value: Node { span, value },
    }
}

/// Where `part` stands in the text of `input`, or else where that starts.
fn span_in(source: &Source, input: &Node, part: &str) -> Span {
    // Each search is short, so that a long input of many parts stays linear.
    const REACH: usize = 16 * 1024;
    let written = source.slice(input.span);
    let at = written[..written.floor_char_boundary(REACH)]
        .find(part)
        .filter(|_| !part.is_empty());
    at.map_or(Span::point(input.span.start), |at| {
        Span::new(at, at + part.len()).shifted(input.span.start)
    })
}

/// The entries of an input that has commas or line ends between them, or is a list in JSON.
pub(in crate::hosts) fn entries(inputs: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let Some(input) = inputs.get(key) else {
        return Vec::new();
    };
    let texts = one_or_many(input).iter().filter_map(Node::as_text);
    let parts = texts
        .flat_map(|text| text.split([',', '\n']))
        .map(|part| part.trim_matches([' ', '\r', '\t', '"']));
    let parts = parts.map(|part| {
        part.strip_prefix('[')
            .map_or(part, |rest| rest.trim_start_matches([' ', '"']))
    });
    let parts = parts.map(|part| {
        if part.contains('[') {
            part
        } else {
            part.trim_end_matches([']', '"', ' '])
        }
    });
    parts
        .filter(|part| !part.is_empty())
        .map(|part| inputs.item(span_in(inputs.source, input, part), part))
        .collect()
}

/// The command-line options in the input `key`, as a map from each to the list of its values. `aliases` has the
/// other spellings of an option.
pub(in crate::hosts) fn options(
    file: &mut FileReader<'_>,
    inputs: &Fields<'_>,
    key: &str,
    aliases: &[(&str, &str)],
) -> Node {
    let Some((input, text)) = inputs.get(key).zip(inputs.text(key)) else {
        return Node::EMPTY_MAP;
    };
    let words = serde_json::from_str(text)
        .ok()
        .or_else(|| shlex::split(&without_expressions(text, "expression")));
    let Some::<Vec<String>>(words) = words else {
        file.leave_unread(&format!("a quote in {} is never closed", code(key)));
        return Node::EMPTY_MAP;
    };
    let mut options: Vec<Field> = Vec::new();
    let mut current = None;
    for word in &words {
        let mut value = Some(word.as_str());
        if word.starts_with('-') {
            let (name, attached) = word
                .split_once('=')
                .map_or((&**word, None), |(name, rest)| (name, Some(rest)));
            let span = span_in(file.source, input, name);
            let name = aliases
                .iter()
                .find(|(alias, _)| *alias == name)
                .map_or(name, |(_, name)| name);
            current = aliases.iter().any(|(_, known)| *known == name).then(|| {
                options
                    .iter()
                    .position(|option| option.key == name)
                    .unwrap_or_else(|| {
                        options.push(field(name, span, Value::List(Vec::new())));
                        options.len() - 1
                    })
            });
            value = attached;
        }
        if let Some((index, value)) = current.zip(value)
            && let Value::List(values) = &mut options[index].value.value
        {
            values.push(Node {
                span: span_in(file.source, input, value),
                value: Value::String(value.into()),
            });
        }
    }
    // An option that is given one value is a plain key.
    for option in &mut options {
        if let [only] = option.value.items() {
            option.value = only.clone();
        }
    }
    Node {
        span: input.span,
        value: Value::Map(options),
    }
}

/// `text` with `stand_in` for each `${{ … }}`, which only a run can work out.
fn without_expressions(text: &str, stand_in: &str) -> String {
    let mut parts = text.split("${{");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        all + stand_in + part.split_once("}}").map_or(part, |(_, rest)| rest)
    })
}

/// The JSON that `input` holds or is the path of, with the file that has it.
pub(in crate::hosts) fn document(
    file: &mut FileReader<'_>,
    input: &Node,
) -> Option<(Arc<Source>, Node)> {
    let text = input.as_str()?.trim();
    if !text.starts_with('{') {
        let path = local_path("", text)?;
        file.unit.named_paths.push(path.clone());
        let source = file.attach(&path)?;
        return Some((
            Arc::clone(&source),
            json::parse_with_comments(&source).ok()?,
        ));
    }
    let mut texts = [text.to_owned(), without_expressions(text, "0")]
        .into_iter()
        .map(|text| Source::new("", text));
    let Some((inner, mut tree)) = texts.find_map(|inner| {
        json::parse_with_comments(&inner)
            .ok()
            .map(|tree| (inner, tree))
    }) else {
        file.leave_unread("an input of an agent's step is not valid JSON");
        return None;
    };
    place(&mut tree, &|span| {
        span_in(
            file.source,
            input,
            inner.slice(span).lines().next().unwrap_or_default(),
        )
    });
    Some((Arc::clone(file.source), tree))
}

/// Gives each span of `node` its place in the file.
pub(in crate::hosts) fn place(node: &mut Node, in_file: &dyn Fn(Span) -> Span) {
    node.span = in_file(node.span);
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| place(item, in_file)),
        Value::Map(fields) => {
            for field in fields {
                field.key_span = in_file(field.key_span);
                place(&mut field.value, in_file);
                // The same text may stand earlier in the input, and a value never comes before its key.
                field.value.span = field.value.span.max(field.key_span);
            }
        }
        _ => {}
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
