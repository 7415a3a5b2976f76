//! Fail points: one before each durable write, at which a test can end, starve or hold the process.
//!
//! They exist only with debug assertions, so a released binary has none. `VIKING_FAULT` is
//! `ACTION N` to act at the Nth point, or `ACTION N NAME` to count only the points of that name.
//!
//! | Action | Effect |
//! |---|---|
//! | `kill` | Exits with status 137, running no destructor |
//! | `full` | Fails that write and every later one, as a full disk does |
//! | `hold` | Prints `held` on stderr, and waits for stdin to close |

use std::io;

#[cfg(not(debug_assertions))]
pub(crate) fn point(_name: &str) -> io::Result<()> {
    Ok(())
}

#[cfg(debug_assertions)]
#[expect(clippy::exit, clippy::print_stderr, reason = "a test asked for it")]
pub(crate) fn point(name: &str) -> io::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static PASSED: AtomicUsize = AtomicUsize::new(0);
    let fault = std::env::var("VIKING_FAULT").unwrap_or_default();
    let mut words = fault.split(' ');
    let (action, nth) = (words.next(), words.next().and_then(|nth| nth.parse::<usize>().ok()));
    let Some(nth) = nth.filter(|_| words.next().is_none_or(|only| only == name)) else {
        return Ok(());
    };
    let number = PASSED.fetch_add(1, Ordering::SeqCst) + 1;
    match action {
        Some("kill") if number == nth => std::process::exit(137),
        Some("full") if number >= nth => Err(io::ErrorKind::StorageFull.into()),
        Some("hold") if number == nth => {
            eprintln!("held");
            io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
        }
        _ => Ok(()),
    }
}

/// Whether a test wants the file system to seem one that cannot exchange two folders.
pub(super) fn forbids_exchange() -> bool {
    cfg!(debug_assertions) && std::env::var_os("VIKING_FAULT_NO_EXCHANGE").is_some()
}
