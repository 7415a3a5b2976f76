//! Conversions that viking leaves to others: the user's commands, and their language model.

use std::fs::{self, File};
use std::io;
use std::time::Duration;

use super::Job;
use super::convert::unreadable;
use super::item::Item;
use crate::error::{Code, Error, IoContext, Result};
use crate::markdown::{self, conversation};
use crate::model::llm::Picture;
use crate::process::{self, Ended};

const PROMPT: &str = include_str!("../../templates/prompts/describe-picture.md");

impl Job<'_> {
    /// The command sees a copy under a fixed name, so no name of a file can become part of its line.
    pub(super) fn run_converter(&self, line: &str, item: &Item) -> Result<String> {
        let extension = item.name.extension();
        let failed = |why: String| {
            let file = self.store.env().config_file.display();
            let hint = format!("check `{extension}` under [converters] in {file}");
            Error::new(Code::InvalidInput, format!("the converter for .{extension} {why}"), hint)
        };
        let folder = tempfile::tempdir_in(&self.scratch).at("write in", self.scratch.path())?;
        let (name, output) = (format!("input.{extension}"), "output.md");
        let input = folder.path().join(&name);
        let copied = File::create(&input).and_then(|mut to| io::copy(&mut item.open()?, &mut to));
        copied.map_err(unreadable)?;

        let mut command =
            process::shell(&line.replace("{input}", &name).replace("{output}", output));
        let seconds = self.store.user_config().add.convert_secs.get();
        let limits = &self.store.config().index;
        let ended = File::open(&input).and_then(|stdin| {
            let (timeout, most) = (Duration::from_secs(seconds.into()), limits.max_file_bytes());
            process::run(command.current_dir(&folder), stdin, timeout, most)
        });
        let bytes = match ended.map_err(|error| failed(format!("cannot be run: {error}")))? {
            Ended::Well(_) if line.contains("{output}") => fs::read(folder.path().join(output))
                .map_err(|error| failed(format!("left no {{output}}: {error}")))?,
            Ended::Well(printed) => printed,
            Ended::Badly { why, .. } => return Err(failed(format!("failed: {why}"))),
            Ended::TimedOut => {
                return Err(failed(format!("took over add.convert_secs, {seconds} s")));
            }
            Ended::Flooded => {
                return Err(failed(format!("printed over {} MB", limits.max_file_mb)));
            }
        };
        // OCR ends each page with a form feed.
        let text = conversation::printable(&markdown::decode(&bytes).replace('\u{c}', "\n"));
        // A picture with no words in it is no failure, since the picture is kept.
        match text.trim().is_empty() && !crate::store::files::is_picture(&item.name) {
            true => Err(failed("gave no text".to_owned())),
            false => Ok(format!("{}\n", text.trim_end())),
        }
    }

    /// Whether the language model is to describe this picture. A folder may hold thousands, so only
    /// one that is named is described unasked.
    pub(super) fn describes(&self, item: &Item, is_named: bool) -> bool {
        let can_see =
            || self.store.language_model().is_ok_and(|it| it.is_some_and(|it| it.can_see()));
        let describes =
            media_type(item).is_some() && (self.options.describe || (is_named && can_see()));
        if is_named && !describes {
            let (extension, file) = (item.name.extension(), self.store.env().config_file.display());
            self.store.reporter().hint(format!(
                "a picture has no text to search; set a converter for {extension} under [converters], or llm.url, in {file}"
            ));
        }
        describes
    }

    pub(super) fn description(&self, item: &Item) -> Result<String> {
        let limit = self.store.config().index.max_file_mb;
        let bytes = item.read(limit).map_err(unreadable)?.ok_or_else(|| {
            Error::new(Code::TooLarge, format!("it is over {limit} MB"), "scale it down")
        })?;
        let picture = Picture { media_type: media_type(item).unwrap_or_default(), bytes: &bytes };
        let text = self.store.required_language_model()?.describe(PROMPT, &picture)?;
        Ok(conversation::printable(&text))
    }
}

/// The formats that vision models take.
fn media_type(item: &Item) -> Option<&'static str> {
    match item.name.extension().as_str() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "gif" => Some("image/gif"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}
