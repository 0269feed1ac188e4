//! Reading a file that a loadout reaches, which may or may not be text. Its name does not decide.

use std::sync::Arc;

use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::syntax::{ReadError, Source, limits};
use crate::text::phrase::code;

/// How much of a file is searched for a NUL, as git does it.
const PROBE_BYTES: usize = 8000;

pub(in crate::hosts) enum Content {
    Text(Arc<Source>),
    Binary,
}

/// `is_run` says that a shell is given the file. A shell refuses it only for a NUL in the first line.
pub(in crate::hosts) fn read(
    files: &dyn Files,
    path: &str,
    is_run: bool,
) -> Result<Content, ReadError> {
    let real = files.file_at(path)?;
    let bytes = files.raw(&real, limits::TEXT_FILE_BYTES)?;
    let start = &bytes[..bytes.len().min(PROBE_BYTES)];
    let probed = if is_run {
        start.split(|&byte| byte == b'\n').next().unwrap_or(start)
    } else {
        start
    };
    let is_marked = [&b"#!"[..], b"\xFF\xFE", b"\xFE\xFF"]
        .iter()
        .any(|mark| bytes.starts_with(mark));
    // A NUL does not keep a model from reading what is valid UTF-8.
    if probed.contains(&0) && !is_marked && str::from_utf8(&bytes).is_err() {
        return Ok(Content::Binary);
    }
    Ok(Content::Text(Arc::new(Source::decode(real, bytes))))
}

/// `cause` is a clause in lower case.
pub(crate) fn gap(path: &str, cause: &str) -> Gap {
    Gap::lasting(
        "unread-file",
        format!("{} was not read: {cause}", code(path)),
    )
    .at(path)
}

/// The same for a file of which the rest was read.
pub(in crate::hosts) fn partial_gap(path: &str, cause: &str) -> Gap {
    Gap::lasting(
        "unread-file",
        format!("{} was read only in part: {cause}", code(path)),
    )
    .at(path)
}
