//! The command line: arguments in, text or JSON and an exit status out.
//!
//! Each command has a file with its arguments, its run and its rendering.

mod add;
mod changes;
mod commit_session;
mod completions;
mod context;
mod debug;
mod doctor;
mod eval;
mod explain;
mod export;
mod filters;
mod find;
mod forget;
mod generate;
mod global;
mod grep;
mod hook;
mod import;
mod index;
mod init;
mod link;
mod links;
mod ls;
mod mcp;
mod memory;
mod mv;
mod new;
mod output;
mod progress;
mod query;
mod read;
mod recall;
mod reflect;
mod remember;
mod review;
mod rm;
mod search;
mod session;
mod setup;
mod skill;
mod status;
mod summarize;
mod text;
mod tree;
mod watch;
mod write;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use viking::{Error, Layer, Result};

use self::global::{App, Global};

/// A context store for AI agents, over a git-tracked folder of markdown
#[derive(Parser)]
#[command(
    name = "viking",
    version,
    max_term_width = 100,
    args_override_self = true,
    after_help = "\
Examples:
  viking search \"how do we roll back a deploy?\"
  viking overview docs/deploys.md
  viking read docs/deploys.md --section \"Rolling back\""
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Global options")]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Ls(ls::Args),
    Tree(tree::Args),
    Find(find::Args),
    Grep(grep::Args),
    Read(read::Args),
    /// Print the abstract (L0) of files or folders: at most 100 tokens each
    #[command(after_help = "Example:\n  viking abstract docs docs/deploys.md")]
    Abstract(read::Summaries),
    /// Print the overview (L1) of files or folders: at most 2,000 tokens each
    #[command(after_help = "Example:\n  viking overview docs/deploys.md")]
    Overview(read::Summaries),
    Links(links::Args),

    Write(write::Args),
    New(new::Args),
    Mv(mv::Args),
    Rm(rm::Args),
    Link(link::Link),
    Unlink(link::Unlink),
    Add(add::Args),
    Import(import::Args),
    Export(export::Args),

    Search(search::Args),
    Context(context::Args),
    Eval(eval::Args),

    CommitSession(commit_session::Args),
    Session(session::Args),
    Remember(remember::Args),
    Recall(recall::Args),
    Reflect(reflect::Args),
    Forget(forget::Args),
    Memory(memory::Args),
    Skill(skill::Args),

    Init(init::Args),
    Index(index::Args),
    Summarize(summarize::Args),
    Status(status::Args),
    Doctor(doctor::Args),
    Watch(watch::Args),

    Setup(setup::Args),
    Hook(hook::Args),
    Mcp(mcp::Args),
    Completions(completions::Args),
    Complete(completions::Complete),
    Generate(generate::Args),
}

/// How a command that did not fail came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Success,
    /// `grep` matched nothing, or a check failed.
    Negative,
}

impl Outcome {
    fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Negative }
    }
}

impl Command {
    fn run(self, app: &App) -> Result<Outcome> {
        match self {
            Self::Ls(args) => args.run(app),
            Self::Tree(args) => args.run(app),
            Self::Find(args) => args.run(app),
            Self::Grep(args) => args.run(app),
            Self::Read(args) => args.run(app),
            Self::Abstract(args) => args.run(app, Layer::Abstract),
            Self::Overview(args) => args.run(app, Layer::Overview),
            Self::Links(args) => args.run(app),

            Self::Write(args) => args.run(app),
            Self::New(args) => args.run(app),
            Self::Mv(args) => args.run(app),
            Self::Rm(args) => args.run(app),
            Self::Link(args) => args.run(app),
            Self::Unlink(args) => args.run(app),
            Self::Add(args) => args.run(app),
            Self::Import(args) => args.run(app),
            Self::Export(args) => args.run(app),

            Self::Search(args) => args.run(app),
            Self::Context(args) => args.run(app),
            Self::Eval(args) => args.run(app),

            Self::CommitSession(args) => args.run(app),
            Self::Session(args) => args.run(app),
            Self::Remember(args) => args.run(app),
            Self::Recall(args) => args.run(app),
            Self::Reflect(args) => args.run(app),
            Self::Forget(args) => args.run(app),
            Self::Memory(args) => args.run(app),
            Self::Skill(args) => args.run(app),

            Self::Init(args) => args.run(app),
            Self::Index(args) => args.run(app),
            Self::Summarize(args) => args.run(app),
            Self::Status(args) => args.run(app),
            Self::Doctor(args) => args.run(app),
            Self::Watch(args) => args.run(app),

            Self::Setup(args) => args.run(app),
            Self::Hook(args) => Ok(args.run(app)),
            Self::Mcp(args) => args.run(app),
            Self::Completions(args) => args.run(app),
            Self::Complete(args) => args.run(app),
            Self::Generate(args) => args.run(),
        }
    }
}

pub fn main() -> ExitCode {
    // A write past `ulimit -f` is then an error, as one to a full disk is.
    // SAFETY: ignoring a signal installs no handler.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with_usage(&error));
    let app = App::new(cli.global);
    match cli.command.run(&app) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            app.out.error(&error);
            ExitCode::from(2)
        }
    }
}

/// A script that asked for JSON gets its usage errors as JSON too.
fn exit_with_usage(error: &clap::Error) -> ! {
    if hook::is_meant(std::env::args_os().skip(1), &Cli::command()) {
        _ = error.print();
        std::process::exit(0);
    }
    let wants_json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
    if !wants_json || !error.use_stderr() {
        error.exit();
    }
    let rendered = error.render().to_string();
    let message = rendered.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    output::error_as_json(&Error::usage(
        message,
        "run the command with --help to see what it takes",
    ));
    std::process::exit(2)
}
