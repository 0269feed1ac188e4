//! Git's packet lines, for the fuzz targets.

use super::wire::next_packet;

pub(crate) fn packets(mut answer: &[u8]) {
    let mut before = answer;
    while let Ok(Some(packet)) = next_packet(&mut answer) {
        assert_eq!(packet, before[4..before.len() - answer.len()]);
        before = answer;
    }
}
