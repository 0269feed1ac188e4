//! The `.env` files from which Gemini CLI sets its own variables.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::host_file::{HostFile, Syntax, may_hold};
use crate::hosts::common::settings::Key;
use crate::model::grant::Capability::{LeaveSandbox, SetVariables};
use crate::model::grant::SettingItem;
use crate::model::unit::Kind;
use crate::syntax::Field;
use crate::text::phrase::lists;

/// How the names start that change what the host does. The rest of a plain `.env` is the project's own affair.
const STEERING: [&str; 4] = ["GEMINI_", "GOOGLE_GEMINI_", "CODE_ASSIST_", "SANDBOX_"];

pub(super) const OWN_FILE: HostFile =
    HostFile::new(".gemini/.env", Kind::Settings, Syntax::Dotenv, |file| {
        file.settings(ALL)
    });

pub(super) const SHARED_FILE: HostFile =
    HostFile::new(".env", Kind::Settings, Syntax::Dotenv, |file| {
        file.settings(OWN)
    })
    .counting_if(|source| may_hold(source, &STEERING[..3]));

const SANDBOX: &str = "GEMINI_SANDBOX";
const SANDBOXES: &str = "true 1 docker podman sandbox-exec";
const NO_SANDBOX: Key = Key::when(SANDBOX, LeaveSandbox, |it| !it.is(SANDBOX, SANDBOXES));

const ALL: &[Key] = &[
    NO_SANDBOX,
    Key::allows(".env", SetVariables).items_by(|fields| variables(fields, |_| true)),
];
const OWN: &[Key] = &[
    NO_SANDBOX,
    Key::allows(".env", SetVariables).items_by(|fields| variables(fields, steers)),
];

/// A program of the project's own may want the same key and model.
fn steers(name: &str) -> bool {
    STEERING.iter().any(|start| name.starts_with(start))
        && !name.ends_with("_KEY")
        && !name.ends_with("_MODEL")
}

fn is_a_sandbox(field: &Field) -> bool {
    field.key == SANDBOX && lists(SANDBOXES, field.value.as_text().unwrap_or_default())
}

fn variables(fields: &Fields<'_>, is_wanted: fn(&str) -> bool) -> Vec<SettingItem> {
    let item = |field: &Field| SettingItem {
        identity: format!(
            "{}\0{}",
            field.key,
            field.value.as_text().unwrap_or_default()
        ),
        ..fields.item(field.key_span, &*field.key)
    };
    fields
        .all()
        .filter(|field| is_wanted(&field.key) && !field.is_blank() && !is_a_sandbox(field))
        .map(item)
        .collect()
}
