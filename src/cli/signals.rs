//! Ctrl-C ends the program at once, as by default, except while it has a temporary file.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[derive(Default)]
struct State {
    may_end: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let state = State::default();
    for signal in [SIGINT, SIGTERM] {
        // Without a handler, the worst is a temporary file left behind.
        let _ = flag::register_usize(signal, state.pending.clone(), signal as usize);
        let _ = flag::register_conditional_default(signal, state.may_end.clone());
    }
    state
});

/// Whether a signal waits for [`put_off`] to end.
pub fn is_pending() -> bool {
    STATE.pending.load(SeqCst) != 0
}

/// A signal that comes during `work` takes effect after it.
pub fn put_off<T>(work: impl FnOnce() -> T) -> T {
    STATE.may_end.store(false, SeqCst);
    let result = work();
    STATE.may_end.store(true, SeqCst);
    if let signal @ 1.. = STATE.pending.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
