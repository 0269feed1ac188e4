//! The pages that a diff reads to see whether the change concerns them.
//!
//! The scope and the search for stale mentions both go through all of them, and inflating a page costs more than
//! either does with it. So pages are kept, up to a bound.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::model::files::Files;
use crate::syntax::{Source, limits};

const MOST_BYTES: usize = 32 * limits::MIB as usize;

#[derive(Default)]
struct Kept {
    texts: FxHashMap<String, Arc<Source>>,
    bytes: usize,
}

fn kept<T>(files: &dyn Files, with: impl FnOnce(&mut Kept) -> T) -> T {
    let kept = files.memo().of("", Mutex::<Kept>::default);
    with(&mut kept.lock().unwrap_or_else(PoisonError::into_inner))
}

/// For a reader that another may follow.
pub(crate) fn read(files: &dyn Files, path: &str) -> Option<Arc<Source>> {
    if let Some(source) = kept(files, |kept| kept.texts.get(path).cloned()) {
        return Some(source);
    }
    let source = files.text(path).ok()?;
    kept(files, |kept| {
        if kept.bytes + source.text.len() <= MOST_BYTES {
            kept.bytes += source.text.len();
            kept.texts.insert(path.to_owned(), Arc::clone(&source));
        }
    });
    Some(source)
}

/// For the last reader.
pub(crate) fn take(files: &dyn Files, path: &str) -> Option<Arc<Source>> {
    kept(files, |kept| kept.texts.remove(path)).or_else(|| files.text(path).ok())
}
