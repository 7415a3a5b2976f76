//! Bytes to a tree, as a browser builds it, but of bounded depth and size.
//!
//! The standard's algorithm looks through all open elements at most tags, so without a bound on
//! their number it takes quadratic time.

use std::cell::{Cell, RefCell};

use ego_tree::NodeId;
use encoding_rs::{Encoding, UTF_8};
use html5ever::tokenizer::{BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts};
use html5ever::{LocalName, TokenizerResult};
use rustc_hash::FxHashMap;
use scraper::{Html, HtmlTreeSink};

use crate::error::{Code, Error, Result};

/// Tags are ignored, and their text kept, while this many elements are open. Real pages stay under 60.
const OPEN_ELEMENTS: usize = 160;
/// About 50 MB of ordinary HTML. Misnested formatting can make far more nodes than there are tags.
const NODES: usize = 4_000_000;

/// The encoding is the byte order mark's, else `charset`, else the page's own word, else UTF-8.
pub fn document(bytes: &[u8], charset: Option<&str>) -> Result<Html> {
    let given = charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let (text, used, _) = given.unwrap_or(UTF_8).decode(bytes);
    let (page, declared) = tree(&text)?;
    match declared {
        Some(declared) if given.is_none() && declared != used => {
            Ok(tree(&declared.decode(bytes).0)?.0)
        }
        _ => Ok(page),
    }
}

/// The tree, and the encoding that a `<meta>` in it declares.
fn tree(text: &str) -> Result<(Html, Option<&'static Encoding>)> {
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), options);
    let bounded = Bounded { builder, ignored: RefCell::default() };
    let tokenizer = Tokenizer::new(bounded, Default::default());
    let input = BufferQueue::default();
    input.push_back(text.into());
    let mut declared = None;
    loop {
        match tokenizer.feed(&input) {
            TokenizerResult::Done => break,
            TokenizerResult::Script(_) => {}
            TokenizerResult::EncodingIndicator(label) => {
                // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
                let encoding = Encoding::for_label_no_replacement(label.as_bytes());
                declared = declared.or(encoding.map(Encoding::output_encoding));
            }
        }
    }
    tokenizer.end();
    if tokenizer.sink.is_full() {
        let message = format!("the page is past the limit of {} million nodes", NODES / 1_000_000);
        let hint = "split it, or set a converter for `html` in your user config";
        return Err(Error::new(Code::TooLarge, message, hint));
    }
    Ok((tokenizer.sink.builder.sink.0.into_inner(), declared))
}

/// Passes tokens on to the tree builder while they are within the limits.
struct Bounded {
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    /// How many ignored start tags of each name await their end tag.
    ignored: RefCell<FxHashMap<LocalName, usize>>,
}

impl Bounded {
    fn is_full(&self) -> bool {
        self.builder.sink.0.borrow().tree.values().len() > NODES
    }

    fn ignores(&self, kind: TagKind, name: &LocalName) -> bool {
        // These hold no elements, and some hold text that is not to be shown.
        if matches!(&**name, "script" | "style" | "textarea" | "title" | "br" | "img") {
            return false;
        }
        let open = Count::default();
        self.builder.trace_handles(&open);
        let mut ignored = self.ignored.borrow_mut();
        if open.0.get() < OPEN_ELEMENTS {
            ignored.clear();
            return false;
        }
        let count = ignored.entry(name.clone()).or_default();
        let ignores = kind == TagKind::StartTag || *count > 0;
        *count = if kind == TagKind::StartTag { *count + 1 } else { count.saturating_sub(1) };
        ignores
    }
}

impl TokenSink for Bounded {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        match token {
            _ if self.is_full() => TokenSinkResult::Continue,
            Token::TagToken(tag) if self.ignores(tag.kind, &tag.name) => {
                self.builder.process_token(Token::CharacterTokens(" ".into()), line)
            }
            token => self.builder.process_token(token, line),
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Counts the elements that the tree builder holds open.
#[derive(Default)]
struct Count(Cell<usize>);

impl Tracer for Count {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}
