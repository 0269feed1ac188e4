//! Gemini CLI's hooks. Their time limits are in milliseconds.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::hooks::{self, HookDialect};
use crate::model::objection::{Footing, Ground, Response};
use crate::syntax::{Node, Value};

const EVENTS: &str = "BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection SessionStart \
    SessionEnd PreCompress Notification";

/// A limit up to this is meant as seconds, since no program answers in so many milliseconds.
const MEANT_AS_SECONDS: f64 = 120.0;

const DIALECT: HookDialect = HookDialect {
    takes_groups: true,
    takes_handlers: false,
    types: &["command"],
    timeout: ("timeout", 1000.0),
    listless: None,
    ..HookDialect::new(EVENTS, "BeforeTool")
};

pub(super) fn read(file: &mut FileReader<'_>, events: &Node) {
    let mut events = events.clone();
    if let Value::Map(fields) = &mut events.value {
        // It is the list of the hooks that are switched off.
        fields.retain(|field| field.key != "disabled");
    }
    hooks::read(file, &events, &DIALECT);
    let groups = events.fields().iter().flat_map(|event| event.value.items());
    for handler in groups
        .filter_map(|group| group.get("hooks"))
        .flat_map(Node::items)
    {
        let Some(limit) = handler.field("timeout") else {
            continue;
        };
        let written = limit
            .value
            .as_text()
            .filter(|_| limit.value.as_str().is_none())
            .unwrap_or_default();
        if written
            .parse()
            .is_ok_and(|units: f64| units > 0.0 && units <= MEANT_AS_SECONDS)
        {
            let what = format!(
                "`timeout` is in milliseconds, and {written} is too short for a program to answer."
            );
            file.object(
                Ground::Hook,
                limit.span(),
                what,
                Response::skips("stop[s] the hook before it finishes"),
            )
            .about("timeout")
            .help("Multiply it by 1000.")
            .footing(Footing::Unconfirmed);
        }
    }
}
