//! What has been worked out from one side of a change, so that many units share one reading of a file.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

type Shared = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(crate) struct Memo(Mutex<FxHashMap<(TypeId, String), Shared>>);

impl Memo {
    /// The `T` of `path`. Other threads wait while `compute` runs, so it must start no parallel work.
    pub(crate) fn of<T: Send + Sync + 'static>(
        &self,
        path: &str,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let slot = slots.entry((TypeId::of::<T>(), path.to_owned()));
            Arc::clone(slot.or_insert_with(|| Arc::new(OnceLock::<Arc<T>>::new())))
        };
        match slot.downcast_ref::<OnceLock<Arc<T>>>() {
            Some(slot) => Arc::clone(slot.get_or_init(|| Arc::new(compute()))),
            None => Arc::new(compute()),
        }
    }
}
