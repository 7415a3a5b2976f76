//! Makes the relative links of a page that was read from disk lead where they did.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::place::{Placed, Plan};
use crate::markdown::links::{Scan, Syntax};
use crate::markdown::raw::RawText;
use crate::uri::Address;

/// What would end a link's path, or change its meaning.
const RESERVED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'(')
    .add(b')')
    .add(b':')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'|');

pub(super) struct Relinker<'a> {
    plan: &'a Plan,
    /// Where each file of the source goes. Of a picture and its note, it is the picture.
    places: BTreeMap<&'a Address, &'a Placed>,
}

impl<'a> Relinker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (notes, copies): (Vec<_>, Vec<_>) = plan.files.iter().partition(|file| file.converts);
        let places = notes.into_iter().chain(copies).map(|file| (&file.item.name, file));
        Self { plan, places: places.collect() }
    }

    /// Where the file that `note` was made from is kept too.
    pub fn copy_of(&self, note: &Placed) -> Option<&Address> {
        self.places.get(&note.item.name).filter(|file| !file.converts).map(|file| &file.address)
    }

    /// Points links at the files that came along, and the others at the disk.
    pub fn relink(&self, page: &Placed, markdown: &str) -> String {
        let folder = page.item.name.parent().unwrap_or_default();
        let on_disk = self.plan.on_disk.as_ref().map(|top| top.join(page.item.name.as_str()));
        let base = on_disk.and_then(|path| Url::from_file_path(path).ok());
        let Scan { links, anchors, .. } = Scan::of(markdown);
        let anchors = anchors.to_set();
        let links = links.into_iter().filter(|link| {
            matches!(link.syntax, Syntax::Markdown | Syntax::Angled)
                && !(link.path.is_empty() && anchors.contains(&link.fragment))
        });
        let splices = links.filter_map(|link| {
            let target = match link.path.as_str() {
                "" => Some(page.item.name.clone()),
                path => folder.resolve(&percent_decode_str(path).decode_utf8_lossy()).ok(),
            };
            let index = target.as_ref().map(|folder| folder.join("index.html"));
            let mut span = link.path_span;
            match target.iter().chain(&index).find_map(|name| self.places.get(name)) {
                Some(file) => {
                    // A page's ids are no anchors in its markdown.
                    let fragment = format!("#{}", link.fragment);
                    if file.converts && markdown[span.end..].starts_with(&fragment) {
                        span.end += fragment.len();
                    }
                    Some((span, way(&page.address, &file.address)))
                }
                None => {
                    let url = String::from(base.as_ref()?.join(&link.path).ok()?);
                    Some((span, url.replace('(', "%28").replace(')', "%29")))
                }
            }
        });
        let bytes = RawText::new(markdown.into()).splice(splices.collect());
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The path of a link from the note `from` to `to`.
pub(super) fn way(from: &Address, to: &Address) -> String {
    utf8_percent_encode(&to.relative_to(&from.parent().unwrap_or_default()), RESERVED).to_string()
}
