//! The names that Windows cannot give a file.

use crate::text::phrase::{code, lists};

/// What is wrong with one segment of a path, as a clause.
pub(super) fn objection(name: &str) -> Option<String> {
    if let Some(refused) = name
        .bytes()
        .find(|byte| *byte < b' ' || b"<>:\"\\|?*".contains(byte))
    {
        return Some(match refused {
            ..b' ' => "has a control character".to_owned(),
            _ => format!("has a {}", code(&char::from(refused).to_string())),
        });
    }
    if name.ends_with(['.', ' ']) {
        return Some("ends in a dot or a space".to_owned());
    }
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let is_numbered = |device: &str| match stem.as_bytes() {
        [letters @ .., b'1'..=b'9'] => letters.eq_ignore_ascii_case(device.as_bytes()),
        _ => false,
    };
    let is_a_device = stem.len() == 3 && lists("aux con nul prn", &stem.to_ascii_lowercase());
    (is_a_device || is_numbered("com") || is_numbered("lpt"))
        .then(|| "is the name of a device".to_owned())
}
