//! What GitHub answers, for the fuzz targets.

use super::diff::Diff;
use super::error::ApiError;
use super::marker::Marker;
use crate::system::net::Reply;

pub(crate) fn patch(text: &str) {
    let diff = Diff::of([("a", text)]);
    for line in 0..64 {
        let lines = line..=line + 3;
        if let Some(first) = diff.first_shown("a", &lines) {
            assert!(first > 0 && lines.contains(&first));
        }
        assert!(!diff.shows("a", &lines) || diff.first_shown("a", &lines) == Some(line));
        assert!(!diff.adds("a", line) || text.contains("\n+"));
    }
}

pub(crate) fn marker(body: &str) {
    if let Some(marker) = Marker::of(body) {
        assert_eq!(marker.above("").lines().next(), body.lines().next());
        assert_eq!(Marker::of(&marker.above(body)), Some(marker));
    }
}

pub(crate) fn api_error(body: &[u8]) {
    const TOKEN: &str = "t0ken";
    let reply = Reply {
        status: 403,
        headers: Default::default(),
        body: body.to_vec(),
    };
    assert!(
        !ApiError::of_reply(&reply, Some(TOKEN))
            .to_string()
            .contains(TOKEN)
    );
}
