//! `viking commit-session`.

use std::path::PathBuf;

use clap::ValueEnum;
use viking::session::{self, Commit, Committed, Extractor, Input, SessionId, Status, Transcript};
use viking::{Error, Result, Store};

use super::changes::DryRun;
use super::global::{read_answer, read_stdin};
use super::memory::{DECISION_FIELDS, render_decision, report_redactions};
use super::output::Fields;
use super::text::{PATH, Text, count};
use super::{App, Outcome};

/// Archive a conversation, and remember what lasts of it
///
/// It reads Claude Code transcripts, Codex rollouts, OpenCode exports, and JSON Lines of {"role",
/// "content", "name", "timestamp"}. Secrets are redacted first. Committing a conversation again
/// adds only its new turns.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  viking commit-session chat.jsonl --dry-run
  viking commit-session chat.jsonl --print-prompt | my-model > answer.json
  viking commit-session chat.jsonl --memories answer.json --git-commit")]
pub struct Args {
    /// The transcript, or - for standard input. Without it, the session that --id names
    #[arg(required_unless_present = "id")]
    file: Option<PathBuf>,
    /// The session's id [default: the transcript's own, else a hash of its turns]
    #[arg(long)]
    id: Option<SessionId>,
    /// The archive's folder or file [default: viking://~/sessions/YYYY-MM/]
    #[arg(long, value_name = "URI")]
    to: Option<String>,
    /// Who finds the memories [default: llm if one is configured, else builtin]
    #[arg(long, value_name = "WHO")]
    extractor: Option<Who>,
    /// Print instructions, schema and related memories for an agent to extract with; write nothing
    #[arg(long, conflicts_with_all = ["memories", "extractor", "git_commit"])]
    print_prompt: bool,
    /// Take the memories from this answer to --print-prompt, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "extractor")]
    memories: Option<PathBuf>,
    /// Extract from every turn, also those that an earlier commit has read
    #[arg(long)]
    reextract: bool,
    /// The name under which you speak in the transcript [default: your id, or your name in git]
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// Tag the archive and its memories with a project
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Commit the files that this writes, and no others, to git
    #[arg(long)]
    git_commit: bool,
    #[command(flatten)]
    mode: DryRun,
    /// The most decisions to list
    #[arg(long, short = 'n', value_name = "N", default_value = "200", value_parser = super::filters::limit)]
    limit: usize,
    #[command(flatten)]
    fields: Fields,
}

#[derive(Clone, Copy, ValueEnum)]
enum Who {
    /// Rules of grammar that quote your own words
    Builtin,
    /// The configured language model
    Llm,
    /// Only archive; a later commit extracts
    None,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Outcome> {
        self.fields.require_among(&DECISION_FIELDS)?;
        let store = app.store()?;
        let is_stdin =
            |path: &Option<PathBuf>| path.as_ref().is_some_and(|path| path.as_os_str() == "-");
        if is_stdin(&self.file) && is_stdin(&self.memories) {
            return Err(Error::usage(
                "the transcript and --memories cannot both be -",
                "put one of them in a file",
            ));
        }
        let extractor = match (&self.memories, self.extractor) {
            (Some(path), _) => Extractor::Answer(read_answer(path)?),
            (None, Some(Who::Builtin)) => Extractor::Builtin,
            (None, Some(Who::Llm)) => Extractor::Llm,
            (None, Some(Who::None)) => Extractor::None,
            (None, None) => Extractor::Auto,
        };
        let input = match (&self.file, &self.id) {
            (None, Some(id)) => Input::Session(id.clone()),
            (Some(path), _) if !is_stdin(&self.file) => {
                Input::Transcript(Transcript::read(&store, path)?)
            }
            _ => Input::Transcript(
                Transcript::from_bytes(
                    &store,
                    "standard input",
                    read_stdin(session::MAX_TRANSCRIPT_MB)?,
                )?
                .read_from("/dev/stdin".as_ref()),
            ),
        };
        let options = Commit {
            id: self.id,
            to: self.to.map(|to| store.address(&to)).transpose()?,
            project: self.project,
            speaker: self.speaker,
            extractor,
            reextract: self.reextract,
            dry_run: self.mode.dry_run,
            git_commit: self.git_commit,
        };
        if self.print_prompt {
            let prompt = session::prompt(&store, &input, &options)?;
            app.out
                .result(&serde_json::json!({ "prompt": prompt }), |text| _ = text.block(&prompt))?;
            return Ok(Outcome::Success);
        }
        let mut done = session::commit(&store, &input, &options)?;
        done.truncate(self.limit);
        self.mode.list(app, &done, &self.fields, |text| render(text, &store, &done))?;
        app.out.note_cut(done.truncated, self.limit);

        Ok(Outcome::Success)
    }
}

fn render(text: &mut Text, store: &Store, done: &Committed) {
    let Some(session) = &done.session else {
        text.line("the transcript is empty");
        return;
    };
    let (status, size) = match session.status {
        Status::Created => ("created", count(session.turns, "turn")),
        Status::Updated => {
            ("updated", format!("{} of {}", count(session.new_turns, "new turn"), session.turns))
        }
        Status::Unchanged => ("unchanged", count(session.turns, "turn")),
    };
    text.plain(status)
        .plain(' ')
        .styled(PATH, store.show(&session.address))
        .line(format_args!(" ({size})"));
    done.results.iter().for_each(|decision| render_decision(text, store, decision));
    report_redactions(text, done.redacted);
    if let Some(commit) = &done.commit {
        text.line(format_args!("committed to git as {commit}"));
    }
}
