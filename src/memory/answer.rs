//! Reading a model's answer, and checking each memory in it against the turns that it cites.

use serde_json::Value;

use super::candidate::Proposal;
use super::remember::{MOST_TOKENS, active};
use super::support::{self, Stems};
use super::{Candidate, Category, Conversation, Memory, parse_share};
use crate::error::{Code, Error, Result};
use crate::markdown::conversation::{Role, Turn};
use crate::markdown::prose;
use crate::model::llm;
use crate::shelf::Tier;
use crate::statement::claim::Claim;
use crate::statement::{self, own_words};
use crate::store::Store;
use crate::terms::Analyzer;
use crate::{secrets, tokens};

/// An answer with more memories than this is junk, whatever the conversation.
const MOST_MEMORIES: usize = 200;
const MOST_CITED: usize = 12;
/// More than this of the cited turns cannot have been in a prompt.
const LONGEST_TURNS: usize = 30_000;
const FAULTS_SHOWN: usize = 10;
/// Above the review threshold, and below a quotation of the user's own words.
const UNSTATED_CONFIDENCE: f64 = 0.7;

/// The error for an answer that cannot be used, with what to correct in it.
pub fn refusal(faults: &[String]) -> Error {
    let shown = faults[..faults.len().min(FAULTS_SHOWN)].join("; ");
    let more =
        faults.len().checked_sub(FAULTS_SHOWN + 1).map(|it| format!("; and {} more", it + 1));
    let message = format!("the answer is refused: {shown}{}", more.unwrap_or_default());
    let hint = "correct it and give the whole answer again; the prompt has its schema";
    Error::new(Code::InvalidInput, secrets::redact(&message).0, hint)
}

/// The JSON in a reply.
pub fn json(answer: &str) -> Result<Value> {
    // An error message may well have brackets in it.
    let is_stray = |value: &Value| {
        value.as_array().is_some_and(Vec::is_empty) && !answer.trim_start().starts_with(['[', '`'])
    };
    let value = llm::json_in(answer)
        .and_then(|it| if is_stray(&it) { serde_json::from_str(answer) } else { Ok(it) });
    value.map_err(|error| {
        let start = prose::one_line(tokens::prefix(&secrets::redact(answer).0, 15));
        let why =
            if error.is_eof() && !start.is_empty() { "it is cut short" } else { "it is not JSON" };
        Error::new(
            Code::InvalidInput,
            format!("cannot parse the model's answer: {why} ({error}) and starts {start:?}"),
            "answer with one whole JSON object; --print-prompt gives the schema",
        )
    })
}

/// The candidates in an answer, and what is wrong with each item that gives none.
pub fn read(
    store: &Store,
    answer: &Value,
    conversation: &Conversation,
) -> Result<(Vec<Candidate>, Vec<String>)> {
    let items = answer.as_array().or(answer["memories"].as_array());
    let items = items.ok_or_else(|| refusal(&["it has no list named \"memories\"".to_owned()]))?;
    if items.len() > MOST_MEMORIES {
        return Err(refusal(&[format!(
            "it has {} memories, and the most is {MOST_MEMORIES}",
            items.len()
        )]));
    }
    let shown = conversation.turns.iter().filter(|turn| !turn.is_forgotten && !items.is_empty());
    let whole: String = shown.flat_map(|turn| [turn.text.as_str(), "\n"]).collect();
    let (mut candidates, mut faults) = (Vec::new(), Vec::new());
    for (number, fields) in (1..).zip(items) {
        match (Item { store, fields, conversation, whole: &whole }).candidate() {
            Ok(candidate) => candidates.push(candidate),
            Err(why) => faults.push(format!("memory {number}: {why}")),
        }
    }
    Ok((candidates, faults))
}

/// The same for `commit-session`, where one faulty item among good ones is reported and left out.
pub fn read_leniently(
    store: &Store,
    answer: &str,
    conversation: &Conversation,
) -> Result<Vec<Candidate>> {
    let (candidates, faults) = read(store, &json(answer)?, conversation)?;
    if candidates.is_empty() && !faults.is_empty() {
        return Err(refusal(&faults));
    }
    for fault in faults {
        store.reporter().warn(format!("left out of the answer, {}", secrets::redact(&fault).0));
    }
    Ok(candidates)
}

/// A field as text, if it has any.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The model's reason, fit for a file or a terminal.
pub fn reason_in(item: &Value) -> Option<String> {
    let reason = prose::one_line(&text_of(&item["reason"])?);
    Some(tokens::shorten(&secrets::redact(&reason).0, 60).into_owned())
}

struct Item<'a> {
    store: &'a Store,
    fields: &'a Value,
    conversation: &'a Conversation<'a>,
    /// The text of every turn.
    whole: &'a str,
}

impl Item<'_> {
    fn text(&self, key: &str) -> Option<String> {
        text_of(&self.fields[key])
    }

    fn word(&self, key: &str) -> Option<String> {
        self.text(key).map(|word| word.to_lowercase())
    }

    fn share(&self, key: &str) -> Result<Option<f64>, String> {
        self.text(key)
            .map(|it| parse_share(&it).map_err(|why| format!("its {key} {why}")))
            .transpose()
    }

    fn cited(&self) -> Result<Vec<&Turn>, String> {
        let listed =
            |value| Value::as_array(value).map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut cited: Vec<&Turn> = Vec::new();
        for name in
            ["turn", "turns"].iter().flat_map(|key| listed(&self.fields[key])).filter_map(text_of)
        {
            let turn = name.parse().ok().and_then(|number| self.conversation.turn(number));
            let turn =
                turn.filter(|it| !it.is_forgotten).ok_or(format!("there is no turn {name}"))?;
            cited.extend((!cited.contains(&turn)).then_some(turn));
            if cited.len() > MOST_CITED {
                return Err(format!("it cites over {MOST_CITED} turns"));
            }
        }
        Ok(cited)
    }

    fn candidate(&self) -> Result<Candidate, String> {
        let cited = self.cited()?;
        let evidence: Vec<&Turn> = match cited.is_empty() {
            true => self.conversation.turns.iter().filter(|turn| !turn.is_forgotten).collect(),
            false => cited.clone(),
        };
        let address = self.text("target").and_then(|target| self.store.address(&target).ok());
        let target = address.as_ref().and_then(|address| active(self.store, address).ok());
        let place = target.as_ref().map(|it| it.address.clone());
        let mut candidate = match self.word("action").as_deref() {
            None | Some("create") => self.new_value(Proposal::Add, &evidence, None)?,
            Some("pending") => self.new_value(Proposal::Queue, &evidence, None)?,
            Some("skip") => self.new_value(Proposal::Skip(place), &evidence, None)?,
            Some("merge") => self.new_value(Proposal::Merge(place), &evidence, target.as_ref())?,
            Some("supersede") => {
                self.new_value(Proposal::Supersede(place), &evidence, target.as_ref())?
            }
            Some(action @ ("retire" | "confirm")) => {
                let target = target.ok_or("its target is not the uri of an active memory")?;
                self.judgement(action == "retire", target, &cited)?
            }
            Some(other) => {
                return Err(format!(
                    "{other:?} is not create, merge, supersede, retire or confirm"
                ));
            }
        };
        candidate.turns = cited.iter().map(|turn| turn.number).collect();
        Ok(candidate)
    }

    /// A memory in the model's words. One that revises `old` may keep words of that.
    fn new_value(
        &self,
        proposal: Proposal,
        evidence: &[&Turn],
        old: Option<&Memory>,
    ) -> Result<Candidate, String> {
        let category: Category = self.text("category").ok_or("it has no category")?.parse()?;
        let said = self.text("text").or_else(|| self.text("content")).ok_or("it has no text")?;
        if tokens::estimate(&said) > MOST_TOKENS {
            return Err(format!("it is over {MOST_TOKENS} tokens"));
        }
        let turns: Vec<&str> = evidence.iter().map(|turn| turn.text.as_str()).collect();
        let (turns, stems) = (turns.join("\n"), Stems::of(self.store, &said));
        let fault = match old {
            _ if matches!(proposal, Proposal::Skip(_)) => None,
            None => support::fault(self.store, &said, &turns, self.whole),
            Some(_) if !self.speaks_of(&turns, &said, category) => Some(support::UNSAID.to_owned()),
            Some(Memory { text: old, .. }) => support::fault(
                self.store,
                &said,
                &format!("{turns}\n\n{old}"),
                &format!("{}{old}", self.whole),
            ),
        };
        // "Prefers concise answers" has no word of "I can't stand long replies", and only a person can tell.
        let may_be_paraphrase = category.is_personal()
            && old.is_none()
            && evidence.iter().all(|it| is_about_speaker(it));
        if let Some(fault) =
            fault.as_ref().filter(|it| *it != support::UNSAID || !may_be_paraphrase)
        {
            return Err(format!(
                "the turns that it cites {fault}; cite those that do, or leave it out"
            ));
        }
        let everywhere = match self.word("scope").as_deref() {
            None | Some("project") => false,
            Some("everywhere") => true,
            Some(other) => return Err(format!("its scope {other:?} is not project or everywhere")),
        };
        let reason = reason_in(self.fields).unwrap_or_else(|| "the model proposed it".to_owned());
        let tags = self.fields["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let is_users = fault.is_none() && self.is_from_user(&stems, evidence);
        let mut candidate = Candidate {
            confidence: self.share("confidence")?.unwrap_or(UNSTATED_CONFIDENCE),
            importance: self.share("importance")?.unwrap_or(category.usual_importance()),
            tags: tags
                .filter(|tag| (1..=40).contains(&tag.trim().len()))
                .take(8)
                .map(prose::one_line)
                .collect(),
            everywhere: everywhere && is_users,
            unverified: self.word("unverified").as_deref() == Some("true"),
            proposal,
            ..Candidate::new(category, said, Tier::Distilled, &reason)
        };
        if candidate.confidence < super::REVIEW_BELOW && self.text("reason").is_none() {
            candidate.reason = "the model is unsure of it".to_owned();
        }
        // A page or a log that the agent read must not put words into the user's mouth.
        if category.is_personal() && !is_users {
            candidate.confidence = candidate.confidence.min(0.5);
            candidate.reason = "the user does not say it in their own words".to_owned();
        }
        Ok(candidate)
    }

    /// Whether the user says some of `stems` in their own voice.
    fn is_from_user(&self, stems: &Stems, evidence: &[&Turn]) -> bool {
        evidence.iter().filter(|turn| turn.role == Role::User).any(|turn| {
            let own = own_words::outside_quotations(&turn.text);
            stems.len() == 0 || stems.shared_with(&Stems::of(self.store, &own)) > 0
        })
    }

    fn speaks_of(&self, turns: &str, memory: &str, category: Category) -> bool {
        let mut analyzer = Analyzer::new(self.store.config().index.language);
        let mut claim =
            |text| Claim::of(tokens::prefix(text, LONGEST_TURNS), category, &mut analyzer);
        claim(turns).speaks_of(&claim(memory))
    }

    /// A word on an active memory, which the cited turns must at least speak of.
    fn judgement(
        &self,
        retires: bool,
        target: Memory,
        cited: &[&Turn],
    ) -> Result<Candidate, String> {
        let is_about = |text: &str| self.speaks_of(text, &target.text, target.category);
        let bears = |turn: &&Turn| match turn.role {
            Role::User => is_about(&own_words::outside_quotations(&turn.text)),
            _ => !target.category.is_personal() && is_about(&turn.text),
        };
        if !cited.iter().any(bears) {
            let whose = if target.category.is_personal() { " of the user's" } else { "" };
            return Err(format!("it cites no turn{whose} that speaks of {}", target.quoted()));
        }
        let usual = if retires { "it no longer holds" } else { "it was borne out" };
        let reason = reason_in(self.fields).unwrap_or_else(|| usual.to_owned());
        let proposal = if retires { Proposal::Retire } else { Proposal::Confirm }(target.address);
        let text = self.text("text").filter(|_| retires).unwrap_or_else(|| reason.clone());
        let text = tokens::shorten(&text, 100).into_owned();
        Ok(Candidate {
            confidence: UNSTATED_CONFIDENCE,
            proposal,
            ..Candidate::new(target.category, text, Tier::Distilled, &reason)
        })
    }
}

/// Whether a turn is a short message in which the user speaks of themselves.
fn is_about_speaker(turn: &Turn) -> bool {
    let states = || !statement::extract(std::slice::from_ref(turn), 0).is_empty();
    let is_personal =
        || statement::has_word(&own_words::outside_quotations(&turn.text), &["i", "my"]);
    turn.role == Role::User && tokens::estimate(&turn.text) <= 40 && (is_personal() || states())
}
