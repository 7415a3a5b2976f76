use super::*;

fn convert(html: &str) -> String {
    let base = Url::parse("https://example.org/docs/page.html").unwrap();
    to_markdown(html.as_bytes(), None, Some(&base)).unwrap().markdown
}

const PROSE: &str =
    "The tide tables are worked out a year ahead, from the readings of three gauges.";

#[test]
fn an_article_comes_without_the_page_around_it() {
    let page = format!(
        r##"<title>Tides | Harbour News</title><script>track()</script>
        <header><h1>Harbour News</h1><nav><a href="/">Home</a></nav></header>
        <div id="cookieBanner"><p>We use cookies.</p><button>Accept</button></div>
        <div class="layout has-sidebar"><article class="post tag-cookies">
          <header><h1>Tides<a href="#tides">¶</a></h1><p>3 May</p></header>
          <p>{PROSE}</p><p hidden>Draft</p>
          <div class="share-buttons"><a href="/share">Share</a></div>
          <aside>A gauge costs little.</aside>
        </article>
        <div class="sidebar"><p>About this site</p></div>
        <section id="comments"><h2>Replies</h2><p>{PROSE} {PROSE} {PROSE}</p></section></div>
        <footer>All rights reserved</footer>"##
    );
    let converted = to_markdown(page.as_bytes(), None, None).unwrap();
    assert_eq!(converted.title.as_deref(), Some("Tides"));
    assert_eq!(
        converted.markdown,
        format!("# Tides\n\n3 May\n\n{PROSE}\n\nA gauge costs little.\n")
    );
}

#[test]
fn unnamed_menus_and_layout_tables_are_seen_through() {
    let page = format!(
        "<table><tr><td><a href=a>Home</a> | <a href=b>Shop</a><td><h1>Tides</h1><p>{PROSE}</table>"
    );
    assert_eq!(convert(&page), format!("# Tides\n\n{PROSE}\n"));
}

#[test]
fn a_manual_keeps_sections_that_are_named_like_clutter() {
    let page = format!(
        r#"<div role=main><h1>HTTP</h1><p>{PROSE}</p>
        <section id="cookies"><h2>Cookies</h2><p>Kept.</p></section>
        <section id="comments"><h2>Comments</h2>
        <div class="highlight-python"><pre><span class="comments"># a &lt; b</span>
  pass</pre></div></section></div>"#
    );
    let sections = "## Cookies\n\nKept.\n\n## Comments\n\n```python\n# a < b\n  pass\n```";
    assert_eq!(convert(&page), format!("# HTTP\n\n{PROSE}\n\n{sections}\n"));
}

#[test]
fn a_short_page_takes_its_title_from_its_head() {
    assert_eq!(convert("<title>Note</title>Back at <b>five</b>."), "# Note\n\nBack at **five**.\n");
    assert_eq!(
        convert("<title>Note</title><h1>A</h1>x<h1>B</h1>"),
        "# Note\n\n## A\n\nx\n\n## B\n"
    );
}

#[test]
fn a_page_without_text_is_an_error() {
    let error = to_markdown(b"<div id=app></div><script>run()</script>", None, None).unwrap_err();
    assert_eq!(error.message, "the page has no text");
}

#[test]
fn links_and_images_are_made_absolute() {
    let body =
        r#"<a href="../a b.html">a</a> <a href="javascript:go()">b</a> <img src=c.png alt=c>"#;
    assert_eq!(
        convert(body),
        "[a](https://example.org/a%20b.html) b ![c](https://example.org/docs/c.png)\n"
    );
    assert_eq!(convert("<base href=/v2/><a href=x>x</a>"), "[x](https://example.org/v2/x)\n");
    let without_base = to_markdown(body.as_bytes(), None, None).unwrap().markdown;
    assert_eq!(without_base, "[a](../a%20b.html) b ![c](c.png)\n");
}

#[test]
fn tables_keep_their_columns() {
    let page = "<table><tr><th>Flag<th colspan=2>Use<tr><td rowspan=2><code>a|b</code><td>1<td>2\
        <tr><td><p>3<p>4<td>5</table>";
    let table = "| Flag | Use |  |\n| --- | --- | --- |\n| `a\\|b` | 1 | 2 |\n|  | 3<br>4 | 5 |\n";
    assert_eq!(convert(page), table);
}

#[test]
fn lists_nest_and_hold_blocks() {
    let page = "<ol start=9><li>a<ul><li>b</ul><li>c<pre><code class=language-sh>ls\n</code></pre></ol>\
        <blockquote>d<br>e</blockquote>";
    let markdown = "9. a\n   - b\n\n10. c\n\n    ```sh\n    ls\n    ```\n\n> d\\\n> e\n";
    assert_eq!(convert(page), markdown);
}

#[test]
fn text_does_not_become_markup() {
    let page = "<p>---<p># no<p>[[note]] &lt;script&gt; snake_case";
    assert_eq!(convert(page), "\\---\n\n\\# no\n\n\\[[note]] \\<script> snake_case\n");
}

#[test]
fn the_encoding_is_the_marks_then_the_headers_then_the_pages() {
    let read = |bytes: &[u8], charset| to_markdown(bytes, charset, None).unwrap().markdown;
    assert_eq!(read(b"\xEF\xBB\xBF<meta charset=latin1>\xC3\xA9", Some("koi8-r")), "é\n");
    assert_eq!(read(b"<meta charset=latin1>\xE9", Some("windows-1251")), "й\n");
    assert_eq!(read(b"<meta charset=latin1>\xE9", Some("unknown")), "é\n");
    let old_style =
        b"<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>\x93\xFA";
    assert_eq!(read(old_style, None), "日\n");
    assert_eq!(read(b"\xC3\xA9", None), "é\n");
}

#[test]
fn deep_nesting_keeps_its_text() {
    for tags in
        ["<div>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<b><i>", "<a href=#x><h2>"]
    {
        let markdown = convert(&format!("{}deep<script>hidden()</script>", tags.repeat(20_000)));
        assert!(markdown.contains("deep") && !markdown.contains("hidden"), "{tags}");
        assert!(markdown.len() < 1000, "{tags}");
    }
}

#[test]
fn formatting_that_multiplies_is_refused() {
    let unclosed: String = (0..70).map(|number| format!("<b id={number}>")).collect();
    let page = format!("<p>{unclosed}{}", "<p>x".repeat(60_000));
    assert_eq!(to_markdown(page.as_bytes(), None, None).unwrap_err().code, Code::TooLarge);
}
