//! A `skillwire.toml` that uses every key.

use super::assert_kept;
use super::keys::Keys;
use super::schemas::described;

#[test]
fn the_recorded_configuration_uses_every_key() {
    assert_kept(|release| {
        let schema = described(&release.text("schemas/config.schema.json"));
        let keys: Vec<_> = schema
            .into_iter()
            .filter(|line| !line.contains(' '))
            .collect();
        assert!(!keys.is_empty());
        Keys::of([&release.toml("skillwire.toml")]).lost("skillwire.toml", &keys)
    });
}

#[test]
fn the_recorded_configuration_loads_without_complaint_and_takes_effect() {
    assert_kept(|release| {
        let mut lost = Vec::new();
        for replay in release.replay("configuration.toml") {
            if !replay.run.stderr.is_empty() {
                lost.push(format!("{}: {}", replay.case.name, replay.run.stderr));
            }
            lost.extend(replay.lost_values());
        }
        lost
    });
}
