//! Doing the work through a language model that viking calls itself.

use tracing::debug;

use super::Reflected;
use super::batch::Batch;
use super::budget::{self, Budget};
use super::state::State;
use super::undo::{self, RunId};
use super::work::{self, Task};
use crate::error::{Code, Error, Result};
use crate::memory::answer;
use crate::model::llm::LanguageModel;
use crate::report::Task as Progress;
use crate::store::Store;
use crate::tokens;
use crate::transaction::{Run, Transaction};

/// A model whose answers to so many batches in a row are refused is not up to the job.
const MOST_REFUSALS: usize = 3;
/// The most of a refused answer that is shown to the model again.
const REFUSED_TOKENS: usize = 2000;

/// Does all that there is to do through the user's language model, as far as the daily cap allows.
pub fn run(store: &Store) -> Result<Reflected> {
    store.require_deliberate_root()?;
    let waiting = work::tasks(store, None).len();
    let Some(model) = store.language_model()? else {
        let hint = format!(
            "have your agent answer `viking reflect --print-prompt`, run `viking setup CLIENT --reflect`, \
             or set `command` or `url` under [llm] in {}",
            store.env().config_file.display()
        );
        return Err(Error::new(Code::Config, "no language model is configured", hint));
    };
    if waiting == 0 {
        return Ok(Reflected::default());
    }
    let mut runner = Runner::new(store, &model, Budget::take(store)?);
    let outcome = runner.work(None, |tasks| tasks);
    let (mut done, is_capped) = (runner.done, runner.is_capped);
    done.waiting = work::tasks(store, None).len();
    if is_capped {
        let cap = budget::spending(store).daily_tokens;
        store.reporter().warn(format!(
            "stopped at the daily cap of {cap} tokens; run it again tomorrow, or raise reflect.daily_tokens in {}",
            store.env().config_file.display()
        ));
    }
    outcome.map_err(|error| {
        let hint = format!(
            "{}; {} batches are done, and {} tasks still wait",
            error.hint, done.batches, done.waiting
        );
        Error { hint, ..error }
    })?;
    Ok(done)
}

/// The bounds of a run that nobody asked for.
pub struct Unattended<'a> {
    /// Only this project's conversations are sent, since the others may be meant for another model.
    pub project: Option<&'a str>,
    /// The ids of conversations that are still going on.
    pub live: &'a [String],
}

/// The same in the background. It leaves the work to any other run, and `status` shows its failure.
pub fn run_unattended(store: &Store, model: &LanguageModel, bounds: &Unattended) -> Result<()> {
    let Some(budget) = Budget::try_take(store)? else {
        debug!("not reflecting, since another run is at work");
        return Ok(());
    };
    let (state, mut runner) = (State::read(store), Runner::new(store, model, budget));
    // Under a cap, the latest conversations are worth most.
    let outcome = runner.work(bounds.project, |tasks| {
        let is_due =
            |task: &Task| !state.is_set_aside(&task.key) && !bounds.live.contains(&task.key);
        tasks.into_iter().rev().filter(is_due).collect()
    });
    debug!(
        batches = runner.done.batches,
        tokens = runner.done.tokens,
        runner.is_capped,
        "reflected"
    );
    outcome.or_else(|error| runner.budget.set_failure(Some(error.message.clone())).and(Err(error)))
}

struct Runner<'a> {
    store: &'a Store,
    model: &'a LanguageModel,
    budget: Budget<'a>,
    id: RunId,
    done: Reflected,
    is_capped: bool,
    /// The last refusal, and how many have come in a row.
    refusal: Option<Error>,
    refusals: usize,
}

impl<'a> Runner<'a> {
    fn new(store: &'a Store, model: &'a LanguageModel, budget: Budget<'a>) -> Self {
        let (done, is_capped, refusal, refusals) = Default::default();
        Self { store, model, budget, id: RunId::new(), done, is_capped, refusal, refusals }
    }

    /// Does the tasks that `choose` leaves, in its order. Conversations come first, since what they
    /// teach may need upkeep.
    fn work(
        &mut self,
        project: Option<&str>,
        choose: impl Fn(Vec<Task>) -> Vec<Task>,
    ) -> Result<()> {
        for find in [work::conversations, work::upkeep] {
            let mut tasks = choose(find(self.store, project));
            let total = tasks.len() as u64;
            while !self.is_capped && self.refusals < MOST_REFUSALS {
                self.store.reporter().progress(
                    Progress::Reflect,
                    total - tasks.len() as u64,
                    total,
                );
                let Some((batch, prompt)) =
                    Batch::first_of(self.store, &tasks, self.model.input_tokens())
                else {
                    break;
                };
                let (is_done, keys) = (self.ask(&batch, prompt)?, batch.keys());
                // A conversation stays first for as long as it has another part.
                let may_go_on = is_done && matches!(batch, Batch::Conversation(_));
                let last = tasks.iter().rposition(|task| keys.contains(&task.key)).unwrap_or(0);
                tasks.drain(..(last + usize::from(!may_go_on)).min(tasks.len()));
            }
        }
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Says whether the batch is done. An answer that is refused is sent back once, with its faults.
    fn ask(&mut self, batch: &Batch, mut prompt: String) -> Result<bool> {
        for is_last_try in [false, true] {
            let cost = tokens::estimate(&prompt) + self.model.overhead_tokens();
            if !self.budget.reserve(cost)? {
                self.is_capped = true;
                return Ok(false);
            }
            let reply = self.model.complete_json(&prompt, &batch.schema())?;
            self.budget.charge(tokens::estimate(&reply))?;
            self.done.tokens += cost + tokens::estimate(&reply);
            match self.take(batch, &reply) {
                Ok(()) => return self.budget.set_failure(None).map(|()| true),
                Err(error) if error.code == Code::InvalidInput && !is_last_try => {
                    let answer = serde_json::json!(tokens::shorten(&reply, REFUSED_TOKENS));
                    prompt += &format!(
                        "\nYou answered {answer}\n\nBut {error}. Give the whole answer again, corrected.\n"
                    );
                }
                Err(error) if matches!(error.code, Code::InvalidInput | Code::Conflict) => {
                    let mut tx = Transaction::begin(self.store, Run::Real)?;
                    let mut state = State::read(self.store);
                    state.count_failure(batch);
                    state.write(&mut tx).and_then(|()| tx.commit())?;
                    let hint = "try a more capable model".to_owned();
                    (self.refusal, self.refusals) =
                        (Some(Error { code: Code::Model, hint, ..error }), self.refusals + 1);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    fn take(&mut self, batch: &Batch, reply: &str) -> Result<()> {
        let (answer, mut tx) = (answer::json(reply)?, Transaction::begin(self.store, Run::Real)?);
        let learned = batch.apply(&mut tx, &answer)?;
        undo::record(&mut tx, &self.id, self.done.batches, batch)?;
        tx.commit()?;
        self.done.results.extend(learned.decisions);
        self.done.redacted += learned.redacted;
        (self.done.batches, self.refusals) = (self.done.batches + 1, 0);
        Ok(())
    }
}
