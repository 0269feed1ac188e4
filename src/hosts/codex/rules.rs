//! `.codex/rules/*.rules`: which commands run unasked outside the sandbox, which are asked about, and which never run.
//!
//! A pattern is a prefix of the arguments, with no wildcards. The strictest rule that matches decides.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::tools;
use crate::model::grant::Capability::ReachHostsFromSandbox;
use crate::model::grant::Matching::Hosts;
use crate::model::grant::{Decision, ListedPermission, PermissionList, Spelling};
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::starlark::{self, Call};
use crate::syntax::{Field, Node, Span, Value, limits, one_or_many};
use crate::text::phrase::{code, lists, shell_word};

const DISABLES: Response =
    Response::drops("ignore[s] every rules file, and `codex exec` refuses to start");

pub(super) const FILE: HostFile =
    HostFile::new(".codex/rules/*.rules", Kind::Settings, Syntax::Text, read)
        .without_byte_order_mark()
        .if_unparsed(DISABLES);

const SPELLING: Spelling = Spelling {
    command: r#"pattern = ["npm", "test"]"#,
    leaves_sandbox: true,
    ..Spelling::NONE
};

const DECISIONS: [(&str, Decision); 3] = [
    ("allow", Decision::Approve),
    ("prompt", Decision::Ask),
    ("forbidden", Decision::Deny),
];

/// In their order, for a call that does not name them.
const PARAMETERS: &str = "pattern decision match not_match justification";

const HOST_RULES: &[Key] = &[
    Key::allows("allow", ReachHostsFromSandbox)
        .matching(Hosts)
        .because("a `network_rule` allows it"),
    Key::denies("forbidden", ReachHostsFromSandbox)
        .matching(Hosts)
        .because("no `network_rule` forbids it now"),
];

/// What is wrong with a rule: where, a sentence, and what to do.
type Slip = (Span, String, &'static str);

fn read(file: &mut FileReader<'_>) {
    let program = match starlark::parse(file.source) {
        Ok(program) => program,
        Err(error) if error.past_limit => return file.refuse_past_limit(error.span, error.message),
        Err(error) => {
            let what = format!("This is not valid Starlark: {}.", error.message);
            file.object(Ground::Rules, error.span, what, DISABLES)
                .help("Check the commas, quotes and brackets here.");
            return;
        }
    };
    if let Some(first) = program.unread.first() {
        let line = file.source.line_of(first.start);
        file.leave_unread(&format!(
            "line {line} works out rules in a way that skillwire does not follow"
        ));
    }
    let mut by_decision = DECISIONS.map(|(key, effect)| PermissionList {
        key,
        effect,
        spelling: &SPELLING,
        entries: Vec::new(),
        location: file.at(file.top()),
    });
    let mut room = limits::STARLARK_VALUES;
    for call in program
        .calls
        .iter()
        .filter(|call| call.name == "prefix_rule")
    {
        match rule(call) {
            Ok((pattern, effect)) => match prefixes(file, pattern, &mut room) {
                Some(entries) => by_decision[effect as usize].entries.extend(entries),
                None => {
                    return file.refuse_past_limit(
                        call.span,
                        format!(
                            "its alternatives multiply to more than the limit of {} words",
                            limits::STARLARK_VALUES
                        ),
                    );
                }
            },
            Err((span, what, help)) => drop(
                file.object(Ground::Rules, span, what, DISABLES)
                    .about("prefix_rule")
                    .help(help),
            ),
        }
    }
    let is_unknown =
        |call: &&Call| !lists("prefix_rule network_rule host_executable print", &call.name);
    // A statement that is not followed may define a function.
    if let Some(call) = program
        .calls
        .iter()
        .find(is_unknown)
        .filter(|_| program.unread.is_empty())
    {
        file.object(
            Ground::Rules,
            call.span,
            format!("{} is not a known function.", code(&call.name)),
            DISABLES,
        )
        .about(&call.name)
        .help("Write `prefix_rule`.")
        .footing(Footing::Release);
    }
    file.grants.permissions.extend(by_decision);
    let hosts = host_rules(&program.calls);
    file.grants.settings = settings::read(&file.fields().of_part(&hosts, file.top()), HOST_RULES);
}

fn argument<'c>(call: &'c Call, name: &str) -> Option<&'c Node> {
    let place = PARAMETERS
        .split(' ')
        .position(|parameter| parameter == name)?;
    call.named
        .get(name)
        .or(call.positional.get(place))
        .filter(|value| !value.is_null())
}

fn rule(call: &Call) -> Result<(&[Node], Decision), Slip> {
    if let Some(unknown) = call
        .named
        .fields()
        .iter()
        .find(|field| !lists(PARAMETERS, &field.key))
    {
        return Err((
            unknown.key_span,
            format!("`prefix_rule` takes no {}.", code(&unknown.key)),
            "Remove it.",
        ));
    }
    let pattern = argument(call, "pattern").map_or(&[][..], Node::items);
    let is_words = |token: &Node| {
        !one_or_many(token).is_empty()
            && one_or_many(token)
                .iter()
                .all(|word| word.as_str().is_some())
    };
    if pattern.is_empty() || !pattern.iter().all(is_words) {
        return Err((
            call.span,
            "`pattern` is not a list of words.".to_owned(),
            r#"Write it as `["git", ["diff", "log"]]` is written."#,
        ));
    }
    let decision = argument(call, "decision");
    let name = decision.map_or("allow", |decision| decision.as_str().unwrap_or_default());
    let Some((_, effect)) = DECISIONS.iter().find(|(known, _)| *known == name) else {
        let span = decision.map_or(call.span, |decision| decision.span);
        return Err((
            span,
            format!("{} is not a decision.", code(name)),
            "Write `allow`, `prompt` or `forbidden`.",
        ));
    };
    for (key, is_meant) in [("match", true), ("not_match", false)] {
        let examples = argument(call, key).map_or(&[][..], Node::items);
        if let Some(example) = examples
            .iter()
            .find(|example| matches(pattern, example) != is_meant)
        {
            return Err((
                example.span,
                format!("This example of `{key}` fails."),
                "Correct the example or the pattern.",
            ));
        }
    }
    Ok((pattern, *effect))
}

fn matches(pattern: &[Node], example: &Node) -> bool {
    let words = match example.as_str() {
        Some(line) => shlex::split(line).unwrap_or_default(),
        None => example
            .items()
            .iter()
            .filter_map(Node::as_str)
            .map(str::to_owned)
            .collect(),
    };
    let fits = |(token, word): (&Node, &String)| {
        one_or_many(token)
            .iter()
            .any(|choice| choice.as_str() == Some(word))
    };
    words.len() >= pattern.len() && pattern.iter().zip(&words).all(fits)
}

/// One entry for each choice among the alternatives. `None` if they have more words than there is `room` for.
fn prefixes(
    file: &FileReader<'_>,
    pattern: &[Node],
    room: &mut usize,
) -> Option<Vec<ListedPermission>> {
    let choices = pattern.iter().try_fold(1_usize, |all, token| {
        all.checked_mul(one_or_many(token).len())
    })?;
    let longest = |token: &Node| {
        one_or_many(token)
            .iter()
            .map(|word| 1 + word.span.range().len() / 64)
            .max()
            .unwrap_or_default()
    };
    *room = room.checked_sub(choices.checked_mul(pattern.iter().map(longest).sum())?)?;
    let entry = |mut choice: usize| {
        let (mut words, mut span) = (Vec::new(), pattern[0].span);
        for alternatives in pattern.iter().map(one_or_many) {
            let word = &alternatives[choice % alternatives.len()];
            choice /= alternatives.len();
            span = if alternatives.len() > 1 {
                word.span
            } else {
                span
            };
            words.push(shell_word(&tools::literal(
                word.as_str().unwrap_or_default(),
            )));
        }
        let written = words.join(" ");
        tools::entry(tools::command_prefix(&written), &written, file.at(span))
    };
    Some((0..choices).map(entry).collect())
}

/// The hosts of the `network_rule`s, under `allow` or `forbidden`.
fn host_rules(calls: &[Call]) -> Node {
    let with = |key: &str, decisions: &str| {
        let rules = calls.iter().filter(|call| call.name == "network_rule");
        let rules = rules.filter(|call| {
            call.named
                .get("decision")
                .or(call.positional.get(2))
                .and_then(Node::as_str)
                .is_some_and(|it| lists(decisions, it))
        });
        let hosts =
            rules.filter_map(|call| call.named.get("host").or(call.positional.first()).cloned());
        let span = Span::default();
        Field {
            key: key.into(),
            key_span: span,
            value: Node {
                span,
                value: Value::List(hosts.collect()),
            },
        }
    };
    Node {
        span: Span::default(),
        value: Value::Map(vec![
            with("allow", "allow"),
            with("forbidden", "forbidden deny prompt"),
        ]),
    }
}
