//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use viking::report::Task;

/// Quick tasks show nothing.
const BAR_AFTER: Duration = Duration::from_millis(300);
const LOG_EVERY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Progress(Mutex<Option<Running>>);

struct Running {
    task: Task,
    bar: ProgressBar,
    logged: Instant,
}

impl Progress {
    pub fn update(&self, task: Task, done: u64, total: u64) {
        let mut slot = self.slot();
        if let Some(over) = slot.take_if(|running| running.task != task || done >= total) {
            over.bar.finish_and_clear();
        }
        if done >= total {
            return;
        }
        let running = slot.get_or_insert_with(|| Running {
            task,
            bar: bar(task, done),
            logged: Instant::now(),
        });
        let bar = &running.bar;
        bar.set_length(total);
        bar.set_position(done);
        if io::stderr().is_terminal() {
            if bar.is_hidden() && bar.elapsed() > BAR_AFTER {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
        } else if running.logged.elapsed() > LOG_EVERY {
            let _ = writeln!(
                io::stderr(),
                "{}: {}%, {} left",
                bar.prefix(),
                done * 100 / total,
                HumanDuration(bar.eta())
            );
            running.logged = Instant::now();
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &*self.slot() {
            Some(running) => running.bar.suspend(print),
            None => print(),
        }
    }

    pub fn clear(&self) {
        if let Some(running) = self.slot().take() {
            running.bar.finish_and_clear();
        }
    }

    fn slot(&self) -> MutexGuard<'_, Option<Running>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bar(task: Task, done: u64) -> ProgressBar {
    let (name, amount) = match task {
        Task::Download => ("downloading the model", "{bytes}/{total_bytes}"),
        Task::Index => ("indexing", "{human_pos}/{human_len} files"),
        Task::Fetch => ("fetching", "{bytes}/{total_bytes}"),
        Task::Add => ("converting", "{human_pos}/{human_len} files"),
        Task::Write => ("writing", "{human_pos}/{human_len} files"),
        Task::Summarize => ("summarising", "{human_pos}/{human_len}"),
        Task::Reflect => ("reflecting", "{human_pos}/{human_len} tasks"),
        Task::Embed => ("embedding", "{human_pos}/{human_len} vectors"),
    };
    let style =
        ProgressStyle::with_template(&format!("{{prefix}} {{bar:30}} {amount}, {{eta}} left"));
    let bar = ProgressBar::hidden().with_prefix(name).with_position(done);
    // Work done by an earlier run says nothing about this one's speed.
    bar.reset_eta();
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
