//! `--debug`: the library's `tracing` events, one to a line on standard error.

use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::prelude::*;

use super::text::Text;

pub fn start() {
    let lines = tracing_subscriber::fmt::layer().with_timer(Uptime::default()).with_writer(|| Line);
    let own = Targets::new().with_target("viking", Level::DEBUG);
    _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(lines).with(own),
    );
}

/// Takes one event at a time. An event names files, whose names must not drive the terminal.
struct Line;

impl Write for Line {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let mut text = Text::new(false);
        text.line(String::from_utf8_lossy(event).trim().replace('\n', " "));
        io::stderr().write_all(text.finish().as_bytes()).map(|()| event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
