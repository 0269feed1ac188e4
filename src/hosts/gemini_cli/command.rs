//! Gemini CLI's commands. It asks before it runs a `!{…}` in one, unless the settings approve that.

use super::{permission, settings};
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::{self as keys, Key};
use crate::hosts::common::shape::Shape::{Object, Text};
use crate::hosts::common::shape::{Shape, optional, required};
use crate::model::grant::Capability::OfferCommands;
use crate::model::grant::Matching::Never;
use crate::model::grant::{Permission, Permissions, Trigger};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Field, Node, Span, Value, one_or_many};

const SKIPS: Response = Response::drops("skip[s] the command");

pub(super) const FILE: HostFile = HostFile::new(
    ".gemini/commands/**/*.toml",
    Kind::Command,
    Syntax::Toml,
    read,
)
.without_byte_order_mark()
.if_unparsed(SKIPS);

const SHAPE: Shape = Object(&[required("prompt", Text), optional("description", Text)]);

const ASKED: &[Key] = &[Key::allows("prompt", OfferCommands)
    .matching(Never)
    .because("`prompt` has it in `!{…}`")];

fn read(file: &mut FileReader<'_>) {
    file.name_by_path(":");
    file.expect(&SHAPE, SKIPS);
    let Some(prompt) = file.tree.get("prompt") else {
        return;
    };
    let (approved, commands) = (approved(file), file.commands());
    let written = file.source.slice(prompt.span);
    let (mut asked, mut passed) = (Vec::new(), 0);
    for expansion in expansions(prompt.as_str().unwrap_or_default()) {
        // An escape may spell the mark, and the command then stands for the whole prompt.
        let at = written[passed..].find("!{").map(|at| passed + at);
        passed = at.map_or(written.len(), |at| at + 2);
        let span = at.map_or(prompt.span, |at| {
            Span::new(at, at + 2).shifted(prompt.span.start)
        });
        let Some(line) = expansion else {
            file.object(
                Ground::WrongValue,
                span,
                "This `!{` is never closed.",
                SKIPS,
            )
            .about("prompt")
            .help("Balance its braces.");
            break;
        };
        if approved.covers(&Permission::limited("Bash", line)) {
            file.grants.commands.push(commands.of_line(
                Trigger::Expansion,
                file.source,
                span,
                line.to_owned(),
            ));
        } else {
            asked.push(Node {
                span,
                value: Value::String(line.into()),
            });
        }
    }
    let value = Node {
        span: prompt.span,
        value: Value::List(asked),
    };
    let tree = Node {
        span: prompt.span,
        value: Value::Map(vec![Field {
            key: "prompt".into(),
            key_span: prompt.span,
            value,
        }]),
    };
    file.grants.settings = keys::read(&file.fields().of_part(&tree, file.top()), ASKED);
}

fn approved(file: &FileReader<'_>) -> Permissions {
    let own = settings::of(file.files, file.root()).filter(|_| !file.entry.root.is_plugin);
    let lists = own
        .iter()
        .flat_map(|tree| ["allowed", "core"].map(|key| tree.at(&["tools", key])))
        .flatten();
    lists
        .flat_map(one_or_many)
        .filter_map(Node::as_str)
        .flat_map(permission::parse)
        .collect()
}

/// What each `!{…}` holds, up to the brace that balances its own. `None` for one that is never closed.
fn expansions(prompt: &str) -> impl Iterator<Item = Option<&str>> {
    let mut rest = prompt;
    std::iter::from_fn(move || {
        rest = rest.split_once("!{")?.1;
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i64::from(c == '{') - i64::from(c == '}');
            depth == 0
        });
        let (inside, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        Some(end.map(|_| inside.trim()))
    })
}
