//! Pins and suppression comments, as users wrote them into their files.

use super::assert_kept;
use super::case::Replay;

#[test]
fn pins_in_every_format_are_still_read() {
    assert_kept(|release| {
        release
            .replay("pins.toml")
            .iter()
            .flat_map(Replay::lost_values)
            .collect()
    });
}

#[test]
fn suppression_comments_in_every_form_still_silence() {
    assert_kept(|release| {
        release
            .replay("suppressions.toml")
            .iter()
            .flat_map(Replay::lost_values)
            .collect()
    });
}
