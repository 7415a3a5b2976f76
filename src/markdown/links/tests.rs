use super::*;

/// Each link as its written path and its fragment, with `?` if it is doubtful.
fn found(text: &str) -> Vec<String> {
    let show = |link: &Link| {
        let doubt = if link.doubtful { "?" } else { "" };
        format!("{doubt}{}#{}", &text[link.path_span.clone()], link.fragment)
    };
    Scan::of(text).links.iter().map(show).collect()
}

#[test]
fn every_syntax_gives_the_bytes_of_its_path() {
    for (text, links) in [
        ("[a `](`](b(1).md#x \"t\") ![](<p q.png>)", &["b(1).md#x", "p q.png#"][..]),
        ("[![i](i.png)](a.md?raw=1) [](#top)", &["a.md#", "i.png#", "#top"]),
        ("[a][R] [r]\r\n\r\n[r]:\r\n  a.md#x\r\n[u]: u.md", &["a.md#x", "a.md#x", "u.md#"]),
        ("[[a]] ![[p.png|9]] [[A#Part|l]] [[#^b]]", &["a#", "p.png#", "A#Part", "#^b"]),
        ("|h|\n|-|\n|[[a\\|l]]|\n\n[[1]](n.md)", &["a#", "n.md#"]),
        ("<a HREF='a.md#x'>a</a>\n\n<p><img src=p.png></p>", &["a.md#x", "p.png#"]),
        ("See viking://a/_b_.md, <viking://c>.", &["viking://a/_b_.md#", "viking://c#"]),
        ("---\nup: \"[[a]]\"\nm: [[1, 2]]\n---\n", &["a#", "?1, 2#"]),
    ] {
        assert_eq!(found(text), links, "{text}");
        assert!(may_have_links(text));
    }
}

#[test]
fn code_comments_and_urls_are_not_links() {
    let text = "`[[a]]` `viking://a` [u](https://e.org/a.md) [m](mailto:a@e.org) \\[e](e.md)\n\n\
                ```\n[a](a.md)\n```\n\n    [[b]]\n\n<!-- <a href=\"c.md\"> [d](d.md) -->\n";
    assert_eq!(found(text), [""; 0]);
}

#[test]
fn look_alikes_are_doubtful() {
    for text in [
        "[a-z]([a-z]+)",
        "f[row](x)",
        "[t](time)",
        "[[1, 2]]",
        "[[ -f x ]]",
        "[[_TOC_]]",
        "[a]({{url}})",
        "[9:30]: hi",
    ] {
        assert!(matches!(&found(text)[..], [only] if only.starts_with('?')), "{text}");
    }
}
