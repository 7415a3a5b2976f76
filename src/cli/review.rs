//! `viking memory review`.

use std::io::{self, BufRead, IsTerminal};

use viking::browse::Page;
use viking::memory::{self, Item};
use viking::{Error, Result, Store};

use super::App;
use super::memory::{render_decision, render_memory};
use super::output::Fields;
use super::text::{DIM, PATH, STRONG, Text, name_of};

pub fn run(app: &App, store: &Store, limit: usize, fields: &Fields) -> Result<()> {
    let mut page = Page::new(memory::review(store), limit);
    page.results.iter_mut().for_each(|item| item.add_evidence(store));
    let is_attended = io::stdin().is_terminal() && io::stdout().is_terminal() && !app.out.json;
    if is_attended && fields.is_empty() {
        walk(app, store, &page.results)?;
    } else {
        app.out.list(&page, fields, |text| {
            page.results.iter().for_each(|it| render(text, store, it))
        })?;
        if !page.results.is_empty() && !app.out.json {
            app.out.hint(
                "settle each with `viking memory promote`, `promote --keep-both` or `reject`",
            );
        }
    }
    app.out.note_cut(page.truncated, limit);
    if page.results.is_empty() && !app.out.json {
        app.out.note("nothing waits for review in this store");
    }
    Ok(())
}

/// Asks about each item. Every answer is saved at once, so stopping loses nothing.
fn walk(app: &App, store: &Store, items: &[Item]) -> Result<()> {
    let mut typed = io::stdin().lock().lines();
    // An earlier answer may have settled a later item.
    let is_open = |item: &&Item| {
        item.against.iter().chain([&item.memory]).all(|it| store.path(&it.address).exists())
    };
    for (number, item) in (1..).zip(items).filter(|(_, item)| is_open(item)) {
        app.out.result(&(), |text| {
            render(text.styled(DIM, format_args!("\n{number}/{} ", items.len())), store, item)
        })?;
        let (name, is_pair) = ([item.memory.address.uri()], item.against.is_some());
        let choices = match is_pair {
            true => "[k]eep it and retire the other, [d]rop it, keep [b]oth, [s]kip, [q]uit? ",
            false => "[k]eep, [d]rop, [s]kip, [q]uit? ",
        };
        let decisions = loop {
            app.out.raw(choices)?;
            let line =
                typed.next().transpose().map_err(|it| Error::io("read", "standard input", &it))?;
            break match line.map(|line| line.trim().to_lowercase()).as_deref() {
                None | Some("q" | "quit") => return Ok(()),
                Some("k" | "keep" | "y") => memory::promote(store, &name, false, false)?,
                Some("b" | "both") if is_pair => memory::promote(store, &name, true, false)?,
                Some("d" | "drop" | "n") => memory::reject(store, &name, false)?,
                Some("s" | "skip" | "") => Vec::new(),
                Some(_) => continue,
            };
        };
        app.out
            .result(&(), |text| decisions.iter().for_each(|it| render_decision(text, store, it)))?;
    }
    Ok(())
}

fn render(text: &mut Text, store: &Store, item: &Item) {
    render_memory(text.styled(STRONG, name_of(&item.why)).plain(' '), store, &item.memory);
    for evidence in &item.evidence {
        let place = format!("{}:{}", store.show(&evidence.address), evidence.lines);
        text.styled(DIM, format_args!("  {}, in ", evidence.speaker))
            .styled(PATH, place)
            .plain('\n');
        evidence.text.lines().for_each(|line| _ = text.styled(DIM, "  │ ").line(line));
    }
    if let Some(old) = &item.against {
        render_memory(text.styled(STRONG, "against "), store, old);
    }
}
