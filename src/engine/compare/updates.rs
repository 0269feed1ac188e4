//! A pin that moves says little to a reviewer, so the update of an installed skill leads with what its code gained.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::model::finding::{Finding, Status};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) fn lead_with_gains(findings: &mut [Finding]) {
    let gains = findings
        .iter()
        .filter(|it| it.rule == "power/new-reach" && it.status == Status::New);
    let by_folder: FxHashMap<_, _> = gains
        .filter_map(|it| {
            Some((
                paths::parent(it.unit.as_deref()?).to_owned(),
                text(it, "gained")?.to_owned(),
            ))
        })
        .collect();
    for update in findings
        .iter_mut()
        .filter(|it| it.rule == "drift/changed-install-pin")
    {
        let copies = update
            .data
            .get("folders")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        // A skill may hold its own record.
        let own = update
            .unit
            .as_deref()
            .filter(|it| it.ends_with(".md"))
            .map(paths::parent);
        let mut folders = copies.filter_map(Value::as_str).chain(own);
        if let Some(gained) = folders.find_map(|it| by_folder.get(it))
            && let Some(name) = text(update, "name").map(code)
            && let Some(rest) = update.message.strip_prefix(&name)
        {
            update.message = format!("{name} can now {gained}. It{rest}");
            update
                .data
                .insert("gained".to_owned(), gained.as_str().into());
        }
    }
}

fn text<'a>(finding: &'a Finding, key: &str) -> Option<&'a str> {
    finding.data.get(key)?.as_str()
}
