//! Random sequences of commands, hand edits, git operations and kills, against a plain model of what
//! the store must hold.
//!
//! Everything that is written or said has a word of its own, so a word that is lost, doubled or
//! brought back shows.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use regex::Regex;
use serde_json::json;

use crate::faults::{KILLED, kill_after, setting};
use crate::sandbox::{Run, Sandbox};

const BRANCHES: [&str; 2] = ["main", "other"];
/// In one the user says the new words and in one the assistant. The third is sent in pieces.
const CHATS: [&str; 3] = ["asked", "told", "pieces"];
const MEMORIES: &str = "user/tester/memories/preferences/";

/// What a work tree or a commit holds.
#[derive(Clone, Debug, Default, PartialEq)]
struct Tree {
    /// Each note's text.
    notes: BTreeMap<String, String>,
    /// The word of each memory.
    memories: BTreeMap<String, String>,
    /// The words of each conversation's archive, in order.
    archives: BTreeMap<String, Vec<String>>,
    /// How many turns of each conversation its archive has been given. It cannot be read off.
    captured: BTreeMap<String, usize>,
}

impl Tree {
    fn agrees_with(&self, found: &Self) -> bool {
        (&self.notes, &self.memories, &self.archives)
            == (&found.notes, &found.memories, &found.archives)
    }

    fn holds(&self, word: &str) -> bool {
        format!("{:?}", (&self.notes, &self.memories, &self.archives)).contains(word)
    }
}

/// A command, and the tree that it leads to.
struct Change {
    args: Vec<String>,
    input: String,
    after: Tree,
}

struct World {
    store: Sandbox,
    rng: StdRng,
    tree: Tree,
    commits: [Tree; 2],
    branch: usize,
    /// The words of each conversation so far. git and kills do not take those back.
    transcripts: BTreeMap<String, Vec<String>>,
    words: usize,
    word_pattern: Regex,
    log: Vec<String>,
}

fn word(number: usize) -> String {
    format!("w{number}x")
}

impl World {
    fn new(seed: u64) -> Self {
        let store = Sandbox::new(&[("viking.toml", "format = 1\n"), ("README.md", "Notes.\n")]);
        store.text(&["summarize"]);
        let store = store.with_var("VIKING_USER", "tester").with_git();
        store.git(&["branch", BRANCHES[1]]);
        Self {
            store,
            rng: StdRng::seed_from_u64(seed),
            tree: Tree::default(),
            commits: Default::default(),
            branch: 0,
            transcripts: BTreeMap::new(),
            words: 0,
            word_pattern: Regex::new(r"w\d+x").unwrap(),
            log: vec![format!("seed {seed}")],
        }
    }

    fn new_word(&mut self) -> String {
        self.words += 1;
        word(self.words)
    }

    fn any_path(&mut self) -> String {
        let folder = ["a", "b", "b/deep"].choose(&mut self.rng).unwrap();
        format!("notes/{folder}/{}.md", self.rng.random_range(0..3))
    }

    fn any_note(&mut self) -> Option<String> {
        self.tree.notes.keys().choose(&mut self.rng).cloned()
    }

    /// A line with a new word, and a link if there is anything to link to.
    fn new_line(&mut self) -> String {
        let link = self.any_note().map(|note| format!(" [see](viking://{note})"));
        format!("{}{}\n", self.new_word(), link.unwrap_or_default())
    }

    fn on_disk(&self) -> Tree {
        let mut tree = Tree::default();
        for (path, bytes) in self.store.files().into_iter().filter(|(path, _)| !path.contains("/."))
        {
            let text = String::from_utf8(bytes).unwrap();
            let name = path.rsplit('/').next().unwrap().trim_end_matches(".md").to_owned();
            let words = |text| self.word_pattern.find_iter(text).map(|it| it.as_str().to_owned());
            if path.starts_with(MEMORIES) {
                tree.memories.insert(name, words(&text).collect());
            } else if let Some((_, turns)) = text.split_once("## Conversation") {
                assert!(tree.archives.insert(name, words(turns).collect()).is_none(), "{path}");
            } else if path.starts_with("notes/") {
                tree.notes.insert(path, text);
            }
        }
        tree
    }

    fn any_change(&mut self) -> Option<Change> {
        let (mut after, mut input) = (self.tree.clone(), String::new());
        let memory = ["editor", "shell"].choose(&mut self.rng).unwrap().to_string();
        let line = match self.rng.random_range(0..14) {
            0..2 => {
                let path = self.any_path();
                input = self.new_line();
                after.notes.insert(path.clone(), input.clone());
                format!("write {path}")
            }
            2..4 => {
                let path = self.any_path();
                input = self.new_line();
                after.notes.entry(path.clone()).or_default().push_str(&input);
                format!("write --append {path}")
            }
            4..7 => {
                let (from, to) = (self.any_note()?, self.any_path());
                let text =
                    after.notes.remove(&from).filter(|_| !self.tree.notes.contains_key(&to))?;
                after.notes.insert(to.clone(), text);
                after.notes.values_mut().for_each(|text| *text = text.replace(&from, &to));
                format!("mv {from} {to}")
            }
            7 => {
                let path = self.any_note()?;
                after.notes.remove(&path);
                format!("rm {path}")
            }
            8 if after.memories.remove(&memory).is_some() => {
                format!("forget {MEMORIES}{memory}.md")
            }
            8 | 9 => {
                let word = self.new_word();
                after.memories.insert(memory.clone(), word.clone());
                format!("remember {MEMORIES}{memory}.md {word}")
            }
            _ => {
                let (chat, word) =
                    (CHATS.choose(&mut self.rng).unwrap().to_string(), self.new_word());
                let said = self.transcripts.entry(chat.clone()).or_default();
                said.retain(|_| chat != "pieces");
                said.push(word);
                let known = after.captured.insert(chat.clone(), said.len()).unwrap_or(0);
                let new = &said[known.min(said.len() - 1)..];
                after.archives.entry(chat.clone()).or_default().extend_from_slice(new);
                // Every other turn is the same, and none has a time to tell it by.
                for word in said {
                    let mut turns = [format!("It is {word}."), "Go on.".to_owned()];
                    turns.rotate_left(usize::from(chat == "told"));
                    for (role, content) in ["user", "assistant"].into_iter().zip(turns) {
                        input += &format!("{}\n", json!({ "role": role, "content": content }));
                    }
                }
                format!("commit-session - --id {chat}")
            }
        };
        self.log.push(line.clone());
        Some(Change { args: line.split(' ').map(str::to_owned).collect(), input, after })
    }

    fn command(&mut self) {
        let Some(Change { args, input, after }) = self.any_change() else { return };
        Run::of(self.store.command("viking", ".").args(args), input.as_bytes()).ok();
        self.tree = after;
    }

    /// Kills a command at a fail point or a moment. git or an editor may then come before viking.
    fn kill(&mut self) {
        let Some(Change { args, input, after }) = self.any_change() else { return };
        let mut command = self.store.command("viking", ".");
        command.args(args);
        if self.rng.random_bool(0.7) {
            let fault = format!("kill {}", self.rng.random_range(1..10));
            let status = Run::of(command.env("VIKING_FAULT", &fault), input.as_bytes()).status;
            assert!([0, KILLED].contains(&status), "{:#?}", self.log);
            self.log.push(fault);
        } else {
            let delay = Duration::from_micros(self.rng.random_range(1000..20_000));
            kill_after(&mut command, input.as_bytes(), delay);
            self.log.push(format!("killed after {delay:?}"));
        }
        match self.rng.random_range(0..4) {
            0 => self.discard_and_switch(),
            1 => self.edit_before_recovery(after),
            _ => {
                self.store.text(&["ls"]);
                if after.agrees_with(&self.on_disk()) {
                    self.tree = after;
                }
            }
        }
    }

    /// The edit stays. The change is made whole, or else recovery touches nothing.
    fn edit_before_recovery(&mut self, mut after: Tree) {
        let (found, line) = (self.on_disk(), format!("{}\n", self.new_word()));
        let path =
            found.notes.keys().choose(&mut self.rng).cloned().unwrap_or_else(|| self.any_path());
        self.log.push(format!("edit {path} first"));
        self.store.write(&path, found.notes.get(&path).cloned().unwrap_or_default() + &line);
        let edited = self.on_disk();
        self.store.text(&["ls"]);
        let now = self.on_disk();
        after.notes.entry(path).or_default().push_str(&line);
        assert!(now == edited || after.agrees_with(&now), "{now:#?}\n{:#?}", self.log);
        for word in (1..=self.words).map(word).filter(|it| self.tree.holds(it) && after.holds(it)) {
            assert!(now.holds(&word), "{word} is lost: {:#?}", self.log);
        }
        let captured =
            if now.archives == after.archives { &after } else { &self.tree }.captured.clone();
        self.tree = Tree { captured, ..now };
    }

    fn edit_by_hand(&mut self) {
        let (path, line) = (self.any_path(), self.new_line());
        self.log.push(format!("edit {path}"));
        if self.rng.random_bool(0.3) && self.tree.notes.remove(&path).is_some() {
            return fs::remove_file(self.store.path(&path)).unwrap();
        }
        let text = self.tree.notes.entry(path.clone()).or_default();
        text.push_str(&line);
        self.store.write(&path, text);
    }

    /// Takes a word out of an archive, as a person does with something that should not be there.
    fn scrub(&mut self) {
        let archives = self.tree.archives.iter_mut().filter(|(_, words)| !words.is_empty());
        let Some((chat, words)) = archives.choose(&mut self.rng) else { return };
        let word = words.remove(self.rng.random_range(0..words.len()));
        self.log.push(format!("scrub {word} from {chat}"));
        let path =
            self.store.files().into_keys().find(|it| it.ends_with(&format!("/{chat}.md"))).unwrap();
        self.store.write(&path, self.store.read(&path).replace(&word, "(removed)"));
    }

    fn commit(&mut self) {
        self.log.push("git commit".to_owned());
        self.store.commit();
        self.commits[self.branch] = self.tree.clone();
    }

    fn discard_and_switch(&mut self) {
        self.branch = self.rng.random_range(0..BRANCHES.len());
        let line = format!(
            "git reset -q --hard && git clean -fdq && git checkout -q {}",
            BRANCHES[self.branch]
        );
        self.store.shell(&line).ok();
        self.log.push(line);
        self.tree = self.commits[self.branch].clone();
    }

    fn step(&mut self) {
        match self.rng.random_range(0..20) {
            0..7 => self.command(),
            7..13 => self.kill(),
            13..15 => self.edit_by_hand(),
            15 => self.scrub(),
            16..19 => self.commit(),
            _ => self.discard_and_switch(),
        }
        // A recent word is the likeliest to have come or gone.
        let word = word(self.words.saturating_sub(self.rng.random_range(0..4)));
        let is_found = !self.store.paths(&["search", &word]).is_empty();
        let (model, found) = (&self.tree, self.on_disk());
        assert!(model.agrees_with(&found), "{model:#?}\nis not {found:#?}\nafter {:#?}", self.log);
        assert_eq!(is_found, model.holds(&word), "{word} after {:#?}", self.log);
    }
}

#[test]
fn the_store_holds_what_the_model_says_after_every_step() {
    /// A store has this much history, so that a long run does not slow down.
    const STEPS_IN_A_STORE: u64 = 100;
    let (steps, seed) = (setting("VIKING_TEST_STEPS", 200), setting("VIKING_TEST_SEED", 0));
    for number in 0..steps.div_ceil(STEPS_IN_A_STORE) {
        let mut world = World::new(seed + number);
        (0..STEPS_IN_A_STORE).for_each(|_| world.step());
    }
}
