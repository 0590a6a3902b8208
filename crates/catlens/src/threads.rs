//! The threads that commands run on.
//!
//! rayon's global pool would hang in a forked process, whose threads are gone. So each calling
//! thread keeps a pool of its own, and starts another once it finds itself in a new process.

use std::cell::RefCell;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

struct Kept {
    process: u32,
    threads: Option<u16>,
    pool: Arc<ThreadPool>,
}

thread_local! {
    static KEPT: RefCell<Option<Kept>> = const { RefCell::new(None) };
}

/// The calling thread's pool of so many threads; `None` for one on each core.
pub fn pool(threads: Option<u16>) -> Result<Arc<ThreadPool>, Error> {
    KEPT.with_borrow_mut(|kept| {
        let process = std::process::id();
        // Dropping an inherited pool would wait for locks that nobody is left to release.
        std::mem::forget(kept.take_if(|kept| kept.process != process));
        if let Some(kept) = kept.as_ref().filter(|kept| kept.threads == threads) {
            return Ok(kept.pool.clone());
        }
        let built = ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
        let refused = |error| {
            Error::Usage(format!("cannot start threads: {error}; try fewer with --threads"))
        };
        let pool = Arc::new(built.map_err(refused)?);
        *kept = Some(Kept { process, threads, pool: pool.clone() });
        Ok(pool)
    })
}

/// Runs `work` on that pool, unless it is on a suitable one already.
pub(crate) fn run<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let is_suitable =
        || threads.is_none_or(|threads| usize::from(threads) == rayon::current_num_threads());
    if rayon::current_thread_index().is_some() && is_suitable() {
        return work();
    }
    pool(threads)?.install(work)
}
