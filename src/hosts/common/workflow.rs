//! The steps of a GitHub Actions workflow that start an agent, and the ways in which their inputs are written.

use std::sync::Arc;

use super::fields::{Fields, canonical};
use super::file_reader::{FileReader, local_path};
use super::host_file::{HostFile, Syntax};
use super::triggers;
use crate::model::grant::{Grants, SettingItem};
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::{Kind, Location};
use crate::syntax::{Field, Node, Source, Span, Value, json, one_or_many, yaml};
use crate::text::phrase::code;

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

/// Where the input `key` stands, or else the step.
pub(in crate::hosts) fn near(inputs: &Fields<'_>, key: &str) -> Span {
    match inputs.near(key) {
        Location::Text(_, span) => span,
        Location::File(_) => Span::default(),
    }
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
        .or_else(|| shlex::split(&without_expressions(text, as_words)));
    let Some::<Vec<String>>(words) = words else {
        file.leave_unread(&format!("a quote in {} is never closed", code(key)));
        return Node::EMPTY_MAP;
    };
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    if before
        .zip(&words)
        .any(|(last, word)| word.starts_with("${{") && !last.starts_with('-'))
    {
        file.leave_unread(&format!(
            "an expression in {} may stand for any option",
            code(key)
        ));
    }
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

/// `text` with each `${{ … }}` replaced by what `stand_in` makes of its inside.
fn without_expressions(text: &str, mut stand_in: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split("${{");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let (inside, rest) = part.split_once("}}").unwrap_or(("", part));
        all + &stand_in(inside.trim()) + rest
    })
}

/// `text` with the values of the workflow's own `env`.
fn with_variables<'n>(text: &str, variable: &dyn Fn(&str) -> Option<&'n str>) -> String {
    // So that a long value that is named often stays cheap.
    let mut room: usize = 16 * 1024;
    without_expressions(text, |inside| {
        let value = inside
            .strip_prefix("env.")
            .and_then(variable)
            .filter(|value| value.len() <= room);
        room -= value.map_or(0, str::len);
        value.map_or_else(|| format!("${{{{ {inside} }}}}"), str::to_owned)
    })
}

/// All the options that an expression chooses among, or else the expression as one word.
fn as_words(inside: &str) -> String {
    let quoted = inside.split('\'').skip(1).step_by(2);
    let options: Vec<_> = quoted
        .filter(|text| text.trim_start().starts_with("--"))
        .collect();
    let is_plain = |c: &char| c.is_alphanumeric() || "._-".contains(*c);
    match options.is_empty() {
        true => format!(
            "${{{{{}}}}}",
            inside.chars().filter(is_plain).collect::<String>()
        ),
        false => options.join(" "),
    }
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
    let mut texts = [
        text.to_owned(),
        without_expressions(text, |_| "0".to_owned()),
    ]
    .into_iter()
    .map(|text| Source::new("", text));
    let Some((inner, mut tree)) = texts.find_map(|inner| {
        json::parse_with_comments(&inner)
            .ok()
            .map(|tree| (inner, tree))
    }) else {
        if text.contains("${{") {
            file.leave_unread(
                "an input of an agent's step is not valid JSON without its expressions",
            );
        } else {
            let (span, loses) = (
                Span::point(input.span.start),
                Response::skips("get[s] none of it"),
            );
            file.object(Ground::Json, span, "This input is not valid JSON.", loses)
                .help("Check the commas, quotes and brackets in it.")
                .footing(Footing::Unconfirmed);
        }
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
