//! Finds a page's own content.
//!
//! Three cuts: what is never read, then what its tag, role, class or id calls clutter, then what
//! lies outside the element that the page marks as its content. A name alone can mislead (a manual
//! has a section on cookies; a wrapper is `has-sidebar`), so each cut also weighs what it would take.

use ego_tree::{NodeId, NodeRef};
use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html, Node};

use super::{selector, text_of};

const NEVER_READ: &str = "head, script, style, template, svg, canvas, iframe, object, embed, audio, \
    video, select, textarea, dialog, noframes, noembed, rp, \
    [hidden]:not([role=tabpanel], [hidden=until-found], html, body), \
    [aria-hidden=true]:not(img, main, body, [role=tabpanel], :has(> main)), \
    .sr-only, .visually-hidden, .screen-reader-text, .skip-link, .headerlink, .mw-editsection, \
    .linenos, .lineno, .line-numbers-rows, td.gutter, td.rouge-gutter, .hideme, a.src, .viewcode-link";
const LANDMARK: &str = "main, [role=main], article, [itemprop=articleBody]";
/// Elements whose ids and asides belong to the text.
const TEXT: &str = "main, [role=main], article, section, .section, .sect1, .chapter, .refentry";
/// What pages that have no `main` call their content.
const NAMED_CONTENT: &str =
    "#content, #main, #main-content, #primary, .content, .main, .main-content, .post, .entry";

/// Words in a class or id that mark clutter whatever it holds.
const CLUTTER: &str = "ad ads advert advertisement breadcrumb breadcrumbs comments consent cookie \
    cookies disqus footer gdpr modal navbox navfooter navheader newsletter onetrust pagination \
    popup promo share sharing sphinxsidebar sponsored subscribe";
/// Words that mark clutter if it is mostly links, or lies outside the text.
const ASIDE: &str = "masthead menu nav navbar navigation sidebar toolbar topbar";
/// Words that mark clutter only if it is mostly links.
const LINKS: &str = "header pager recommended related social tags toc";
/// The share of its text in links from which an element is a list of links. Prose stays under 0.2.
const MOSTLY_LINKS: f32 = 0.4;

/// What an element holds.
#[derive(Clone, Copy, Default)]
struct Weight {
    /// Bytes of text.
    text: usize,
    /// Those of them that are in links.
    linked: usize,
    has_code: bool,
    has_title: bool,
    /// A `main`, or an `article` with a title: the page has said where its content is.
    has_main: bool,
}

impl Weight {
    fn prose(self) -> usize {
        self.text - self.linked
    }

    fn is_mostly_links(self) -> bool {
        self.linked as f32 >= MOSTLY_LINKS * self.text as f32
    }
}

struct Weights(FxHashMap<NodeId, Weight>);

impl Weights {
    fn of(root: ElementRef) -> Self {
        let mut weights = FxHashMap::<NodeId, Weight>::default();
        // Backwards, so that an element comes after all that it holds.
        for element in root.descendent_elements().collect::<Vec<_>>().into_iter().rev() {
            let name = element.value().name();
            let mut weight = Weight {
                has_code: name == "pre",
                has_title: name == "h1",
                has_main: name == "main" || element.attr("role") == Some("main"),
                ..Weight::default()
            };
            for child in element.children() {
                let inner = weights.get(&child.id()).copied().unwrap_or_default();
                weight.text += child.value().as_text().map_or(inner.text, |text| text.trim().len());
                weight.linked += inner.linked;
                weight.has_code |= inner.has_code;
                weight.has_title |= inner.has_title;
                weight.has_main |= inner.has_main;
            }
            weight.has_main |= name == "article" && weight.has_title;
            if name == "a" && element.attr("href").is_some() {
                weight.linked = weight.text;
            }
            weights.insert(element.id(), weight);
        }
        Self(weights)
    }

    fn get(&self, element: ElementRef) -> Weight {
        self.0.get(&element.id()).copied().unwrap_or_default()
    }
}

/// Cuts the clutter out of `page` and returns the element that holds its content.
pub fn isolate(page: &mut Html) -> Option<ElementRef<'_>> {
    for find in [never_read, clutter, links_before_title] {
        for id in find(page.root_element()) {
            page.tree.get_mut(id)?.detach();
        }
    }
    Some(narrowest(page.root_element()))
}

/// The outermost elements under `root` that pass `test`, which is told if `TEXT` surrounds them.
/// Code is not entered: its classes are a highlighter's, such as `comments`.
fn outermost(root: ElementRef, test: impl Fn(ElementRef, bool) -> bool) -> Vec<NodeId> {
    let text = selector(TEXT);
    let mut found = Vec::new();
    let mut stack = vec![(root, false)];
    while let Some((element, in_text)) = stack.pop() {
        if test(element, in_text) {
            found.push(element.id());
        } else if !matches!(element.value().name(), "pre" | "code") {
            let in_text = in_text || text.matches(&element);
            stack.extend(element.child_elements().map(|child| (child, in_text)));
        }
    }
    found
}

fn never_read(root: ElementRef) -> Vec<NodeId> {
    let never_read = selector(NEVER_READ);
    let is_hidden = |element: ElementRef| {
        let style = element.attr("style").unwrap_or_default().replace(' ', "");
        let is_shown_later = matches!(element.value().name(), "html" | "body" | "main" | "pre")
            || element.attr("role") == Some("tabpanel");
        style.contains("display:none") && !is_shown_later
    };
    let is_permalink = |element: ElementRef| {
        let is_link = element.value().name() == "a"
            && element.attr("href").is_some_and(|href| href.contains('#'));
        is_link && matches!(text_of(element).as_str(), "¶" | "§" | "#" | "🔗")
    };
    // A button that is all of a heading folds its section away, and is still the heading.
    let heading = selector("h1, h2, h3, h4, h5, h6, dt, summary");
    let is_control = |element: ElementRef| {
        let is_blank =
            |node: NodeRef<Node>| node.value().as_text().is_some_and(|text| text.trim().is_empty());
        let is_alone = || element.prev_siblings().chain(element.next_siblings()).all(is_blank);
        let parent = element.parent().and_then(ElementRef::wrap);
        element.value().name() == "button"
            && !(parent.is_some_and(|it| heading.matches(&it)) && is_alone())
    };
    let found = root.descendent_elements().filter(|&element| {
        never_read.matches(&element)
            || is_control(element)
            || is_hidden(element)
            || is_permalink(element)
    });
    found.map(|element| element.id()).collect()
}

fn clutter(root: ElementRef) -> Vec<NodeId> {
    let weights = Weights::of(root);
    let page = weights.get(root);
    let (landmark, text) = (selector(LANDMARK), selector(TEXT));
    let note = selector(
        ".footnote, .footnotes, .footnote-list, .admonition, [role=note], blockquote > footer",
    );

    outermost(root, |element, in_text| {
        let (name, weight) = (element.value().name(), weights.get(element));
        let role = element.attr("role").unwrap_or_default();
        let is_container = matches!(
            name,
            "div"
                | "section"
                | "aside"
                | "nav"
                | "header"
                | "footer"
                | "form"
                | "ul"
                | "ol"
                | "table"
                | "p"
                | "noscript"
        );
        if !is_container || weight.has_main || note.matches(&element) {
            return false;
        }
        let is_outside = page.has_main && !in_text;
        let words = name_words(element, text.matches(&element) && !is_outside);
        let is_called =
            |list: &str| words.iter().any(|word| list.split(' ').any(|listed| listed == word));
        let is_most = weight.prose() * 2 > page.prose() && weight.text * 4 > page.text
            || weight.text * 10 > page.text * 9;
        if is_called("comments") && page.has_main {
            // A thread may be longer than the article and quote code.
            return !weight.has_title;
        }
        let is_chrome = name == "nav"
            || matches!(role, "navigation" | "search" | "dialog" | "alertdialog" | "contentinfo");
        if is_chrome {
            return weight.text < page.text;
        }
        let may_be_content =
            weight.has_code || is_most || weight.has_title || landmark.matches(&element);
        if may_be_content && !is_outside {
            return false;
        }
        let is_aside = matches!(name, "aside" | "header" | "footer")
            || matches!(role, "banner" | "complementary")
            || is_called(ASIDE);
        // A table of contents that is most of the page is what the page is for.
        let is_links = is_aside || is_called(LINKS) && weight.text * 2 < page.text;
        name == "noscript"
            || is_called(CLUTTER)
            || is_aside && !in_text
            || is_links && weight.is_mostly_links()
    })
}

/// The words of an element's classes and id. An id made from a section's heading says nothing
/// about its role, and nor does a class that describes its content, such as `tag-cookies`.
fn name_words(element: ElementRef, is_text: bool) -> Vec<String> {
    let opens_with_heading = element
        .child_elements()
        .take(3)
        .any(|child| matches!(child.value().name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6"));
    let is_section = is_text || element.value().classes().any(|class| class.contains("sect"));
    let id = element.value().id().filter(|_| !(is_section && opens_with_heading));
    let describes = |name: &str| {
        ["has-", "with-", "no-", "tag-", "category-", "language-"]
            .iter()
            .any(|it| name.starts_with(it))
            || name.contains([':', '['])
    };
    let mut spaced = String::new();
    for name in element.value().classes().chain(id).filter(|name| !describes(name)) {
        for c in name.chars() {
            let starts_word = c.is_uppercase() && spaced.ends_with(char::is_lowercase);
            spaced.extend(starts_word.then_some(' '));
            spaced.push(c);
        }
        spaced.push(' ');
    }
    spaced.split([' ', '-', '_']).map(str::to_lowercase).collect()
}

/// Menus that have no telling name: blocks of links that come before the page's title.
fn links_before_title(root: ElementRef) -> Vec<NodeId> {
    let weights = Weights::of(root);
    let Some(title) = root.select(&selector("h1")).next() else { return Vec::new() };
    let before = title.ancestors().chain([*title]).flat_map(|node| node.prev_siblings());
    let is_menu = |element: &ElementRef| {
        let weight = weights.get(*element);
        weight.linked * 10 > weight.text * 7 && !weight.has_code
    };
    before.filter_map(ElementRef::wrap).filter(is_menu).map(|element| element.id()).collect()
}

/// The narrowest element that is marked as content and holds most of the text around it.
fn narrowest(root: ElementRef) -> ElementRef {
    let weights = Weights::of(root);
    let [article, main, named] = ["article", "main, [role=main]", NAMED_CONTENT].map(selector);
    let heaviest = |within: ElementRef<'_>, css, percent: usize| {
        let best = within.select(css).max_by_key(|&element| weights.get(element).text)?;
        let (weight, around) = (weights.get(best), weights.get(within));
        let holds_enough = weight.prose() * 100 >= around.prose() * percent && weight.text > 0;
        // A name is weaker evidence than `main`, so it may not leave a title or code behind.
        let keeps_all = weight.has_title == around.has_title && weight.has_code == around.has_code;
        (holds_enough && (keeps_all || *css == main)).then(|| best.id())
    };
    let element = |id| root.tree().get(id).and_then(ElementRef::wrap);
    let outer = heaviest(root, &main, 25)
        .or_else(|| heaviest(root, &named, 85))
        .and_then(element)
        .unwrap_or(root);
    let percent = if outer.select(&article).nth(1).is_none() { 60 } else { 80 };
    heaviest(outer, &article, percent).and_then(element).unwrap_or(outer)
}
