//! An endpoint's address, as it is compared and as it is shown.

use url::Url;

pub(crate) fn normal(written: &str) -> &str {
    written.trim().trim_end_matches('/')
}

/// Without the parts that can hold credentials.
pub(crate) fn shown(written: &str) -> String {
    match Url::parse(normal(written))
        .ok()
        .filter(|url| url.origin().is_tuple())
    {
        Some(url) => format!(
            "{}{}",
            url.origin().ascii_serialization(),
            url.path().trim_end_matches('/')
        ),
        None => "an invalid address".to_owned(),
    }
}
