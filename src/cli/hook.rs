//! `viking hook`.
//!
//! A client takes any other exit status for a verdict: 2 erases the prompt, or keeps the agent
//! running. So the work is done on a thread, and this one outlives its errors, panics and stalls.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use viking::agents::hook::{self, Event, Kind, Options, ledger};
use viking::agents::setup::Client;
use viking::browse::Page;
use viking::{Error, Result};

use super::filters::between;
use super::global::read_stdin;
use super::{App, Outcome};

/// A prompt may have a log pasted into it.
const EVENT_MB: u64 = 32;
/// What a main thread gets. Parsers that recurse count on it.
const STACK_BYTES: usize = 8 << 20;

/// Handle one hook event of Claude Code or Codex, read from standard input
///
/// It gives the agent your profile at the start and relevant notes on each prompt, and records the
/// conversation in your personal store. It always exits with 0. `viking setup` installs it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '{\"hook_event_name\": \"UserPromptSubmit\", \"prompt\": \"how do we deploy?\"}' | viking hook
  viking hook --retry")]
pub struct Args {
    /// Record in the project's store, where git can publish it
    #[arg(long)]
    shared: bool,
    /// The most tokens to inject at a time. Clients cut what is over about 2,400
    #[arg(long, value_name = "TOKENS", default_value = "1200", value_parser = between::<100, 2400>)]
    budget: usize,
    /// Give up after this long, and go on in the background [default: 3000; 800 at the end]
    #[arg(long, value_name = "MILLISECONDS", value_parser = between::<1, 600_000>)]
    deadline: Option<usize>,
    /// Have this client's own model reflect on conversations that are over, in the background
    #[arg(long, value_name = "CLIENT")]
    reflect: Option<Client>,
    /// Read no event; finish every capture that is waiting or has failed
    #[arg(long)]
    retry: bool,
    /// Do what a handler left. The value is the conversation that has just begun, if one has
    #[arg(long, hide = true, value_name = "ID")]
    background: Option<String>,
    /// With --background: the event was at the start or the end of a conversation
    #[arg(long, hide = true)]
    at_break: bool,
}

impl Args {
    pub fn run(self, app: &App) -> Outcome {
        // A language model that viking calls may be an agent with this hook installed.
        if std::env::var_os(viking::model::llm::MARKER_VARIABLE).is_some() {
            return Outcome::Success;
        }
        let work = std::panic::AssertUnwindSafe(|| match &self.background {
            Some(started) => {
                let started = Some(started.as_str()).filter(|id| !id.is_empty());
                let (location, env) = (app.location(), app.environment()?);
                hook::catch_up(&location, &env, started)?;
                let client = self.reflect.filter(|_| self.at_break);
                client.map_or(Ok(()), |client| hook::reflect(&location, &env, client, self.shared))
            }
            None if self.retry => retry(app),
            None => self.answer(app),
        });
        if let Ok(Err(error)) = std::panic::catch_unwind(work) {
            app.out.error(&error);
        }
        Outcome::Success
    }

    fn answer(&self, app: &App) -> Result<()> {
        let began = Instant::now();
        let time_left = |kind: Kind| {
            let chosen = self.deadline.map(|millis| Duration::from_millis(millis as u64));
            chosen.unwrap_or(kind.deadline()).saturating_sub(began.elapsed())
        };
        let read = || Event::parse(&read_stdin(EVENT_MB)?);
        let Some(event) = within(time_left(Kind::Other), read)? else { return Ok(()) };
        let (location, mut env) = (app.location(), app.environment()?);
        let cwd = event.cwd.as_ref().and_then(|cwd| cwd.canonicalize().ok());
        env.cwd = cwd.unwrap_or(env.cwd);
        let (kind, cwd) = (event.kind, env.cwd.clone());
        let started = event.started().unwrap_or_default().to_owned();
        let options = Options { shared: self.shared, budget: self.budget };
        let outcome =
            within(time_left(kind), move || hook::handle(&event, &location, &env, &options));
        if kind.leaves_work() || matches!(outcome, Ok(None)) {
            detach(cwd, &started, kind.is_break()).unwrap_or_else(|error| app.out.error(&error));
        }
        match outcome? {
            Some(Some(text)) => {
                let output = json!({ "hookEventName": kind, "additionalContext": text });
                app.out.raw(&format!("{}\n", json!({ "hookSpecificOutput": output })))?;
            }
            Some(None) => {}
            None => app.out.warn("the hook gave up at its deadline, and goes on in the background"),
        }
        Ok(())
    }
}

/// What `work` returns; `None` if it panics or takes longer than `time`.
fn within<T: Send + 'static>(
    time: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread
        .spawn(move || _ = sender.send(work()))
        .map_err(|it| Error::io("start", "a thread", &it))?;
    match receiver.recv_timeout(time) {
        Ok(outcome) => outcome.map(Some),
        Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => Ok(None),
    }
}

/// Starts this command again where the client can neither wait for it nor stop it.
fn detach(cwd: PathBuf, started: &str, at_break: bool) -> Result<()> {
    let start = || {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg(format!("--background={started}"));
        command.args(at_break.then_some("--at-break"));
        command.current_dir(cwd).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(drop)
    };
    start().map_err(|error| Error::io("start", "the background capture", &error))
}

fn retry(app: &App) -> Result<()> {
    hook::retry(&app.environment()?);
    let personal = viking::Store::open(&viking::Location::Personal, app.environment()?)?;
    let page = Page::whole(ledger::failures(&personal));
    app.out.result(&page, |text| page.results.iter().for_each(|failed| _ = text.line(failed)))
}

/// Whether arguments that clap has refused were meant for this command.
pub fn is_meant(mut args: impl Iterator<Item = OsString>, commands: &clap::Command) -> bool {
    args.find(|arg| commands.find_subcommand(arg).is_some()).is_some_and(|name| name == "hook")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_or_a_stall_is_no_answer() {
        assert_eq!(within(Duration::MAX, || Ok(1)).unwrap(), Some(1));
        assert_eq!(within::<()>(Duration::MAX, || panic!("on purpose")).unwrap(), None);
        let stall = || loop {
            thread::park();
        };
        assert_eq!(within::<()>(Duration::from_millis(1), stall).unwrap(), None);
    }
}
