//! The tokens of a file or of a part of it, without what a formatter may change.
//!
//! Stores keep hashes of these, so the recipe cannot change.

use tree_sitter::Node;

use super::{Definition, Language, Outline, parse};
use crate::markdown::{LineIndex, Lines};

/// Parentheses here are a matter of style, or are told by the ends of [`NESTED`] nodes.
const OPTIONAL_PARENTHESES: [&str; 3] =
    ["parenthesized_expression", "formal_parameters", "import_from_statement"];
/// Where these end is not always written.
const NESTED: [&str; 4] = ["binary_expression", "binary_operator", "boolean_operator", "block"];

/// The words and marks of `text`, with a space after each. The kind of quotation mark does not count,
/// nor do commas and semicolons unless it `is_literal`.
fn of_text(text: &str, is_literal: bool, tokens: &mut String) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let mark = match piece[word.len()..].trim() {
            "," | ";" if !is_literal => "",
            "'" => "\"",
            mark => mark,
        };
        [word, mark]
            .into_iter()
            .filter(|it| !it.is_empty())
            .for_each(|it| tokens.extend([it, " "]));
    }
}

/// Those of YAML, with a mark wherever a level of indentation ends.
pub fn of_yaml(text: &str) -> String {
    let (mut tokens, mut levels) = (String::new(), Vec::new());
    for line in
        text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty())
    {
        // A list may stand level with its key, or further in.
        let depth = line.len() - line.trim_start_matches([' ', '-']).len();
        while levels.pop_if(|level| *level >= depth).is_some() {
            tokens.push_str("¶ ");
        }
        levels.push(depth);
        of_text(line, false, &mut tokens);
    }
    tokens
}

/// Those of some `lines` of source code, without its comments if it has a grammar.
pub fn of_code(language: Option<Language>, text: &str, lines: Lines) -> String {
    let mut tokens = String::new();
    let Some(tree) = language.and_then(|language| parse(language, text)) else {
        of_text(LineIndex::new(text).slice(lines), false, &mut tokens);
        return tokens;
    };
    let (first, last) = (lines.first as usize - 1, lines.last as usize - 1);
    // `None` marks the end of a nested node.
    let mut stack: Vec<Option<(Node, &str)>> = vec![Some((tree.root_node(), ""))];
    while let Some(next) = stack.pop() {
        let Some((node, parent)) = next else {
            tokens.push_str("¶ ");
            continue;
        };
        let (kind, start, end) = (node.kind(), node.start_position().row, node.end_position().row);
        let is_optional = matches!(kind, "(" | ")") && OPTIONAL_PARENTHESES.contains(&parent);
        if end < first || start > last || kind.contains("comment") || is_optional {
            continue;
        } else if node.child_count() == 0 || kind.contains("string") {
            of_text(
                text.get(node.byte_range()).unwrap_or_default(),
                kind.contains("string"),
                &mut tokens,
            );
            continue;
        }
        stack.extend((NESTED.contains(&kind) && start >= first && end <= last).then_some(None));
        let below = stack.len();
        stack.extend(node.children(&mut node.walk()).map(|child| Some((child, kind))));
        stack[below..].reverse();
    }
    tokens
}

/// The lines of every definition of this `name`, which may be `Type.method` or `Type::method`.
pub fn definitions(language: Option<Language>, text: &str, name: &str) -> Vec<Lines> {
    let Some(language) = language else { return indented_block(text, name).into_iter().collect() };
    let (owner, own) = name.rsplit_once(['.', ':']).unwrap_or(("", name));
    let (owner, all) = (owner.trim_end_matches(':'), Outline::of(language, text).definitions);
    let is_named = |at: &usize| {
        let Definition { name: defined, depth, .. } = &all[*at];
        let outer = all[..*at].iter().rfind(|outer| outer.depth < *depth).unwrap_or(&all[*at]);
        defined == name || (defined == own && has_word(&outer.signature, owner))
    };
    let found: Vec<Lines> = (0..all.len()).filter(is_named).map(|at| all[at].lines).collect();
    // An outline leaves out most constants.
    let is_set = |lines: &Lines| {
        let first = LineIndex::new(text).slice(*lines).lines().next().unwrap_or_default();
        first
            .split_once('=')
            .is_some_and(|(left, _)| has_word(left, name) && !first.starts_with([' ', '\t']))
    };
    if found.is_empty() {
        indented_block(text, name).into_iter().filter(is_set).collect()
    } else {
        found
    }
}

fn has_word(line: &str, word: &str) -> bool {
    line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
        .any(|it| it == word && !it.is_empty())
}

/// With no grammar, a definition is the outermost line with the name that opens a block, or else
/// any line with it, and all that is indented below that.
fn indented_block(text: &str, name: &str) -> Option<Lines> {
    let lines: Vec<&str> = text.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let length = |at: usize| {
        let is_inside = |line: &&&str| {
            let start = line.trim_start();
            // A table of TOML runs to the next.
            (lines[at].starts_with('[') && !line.starts_with('['))
                || start.is_empty()
                || indent(line) > indent(lines[at])
                || (indent(line) == indent(lines[at]) && start.starts_with(['{', '}', ')']))
        };
        let below = &lines[at + 1..];
        let inside = &below[..below.iter().take_while(is_inside).count()];
        inside.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)
    };
    let opens = |at: usize| {
        lines[at].starts_with('[')
            || lines
                .get(at + 1)
                .is_some_and(|it| indent(it) > indent(lines[at]) || it.trim() == "{")
    };
    let is_comment = |line: &str| line.trim_start().starts_with(['/', '*', '#']);
    let named = (0..lines.len()).filter(|&at| has_word(lines[at], name) && !is_comment(lines[at]));
    let at = named.min_by_key(|&at| (!opens(at), indent(lines[at])))?;
    Some(Lines::new(at as u32 + 1, (at + length(at)) as u32 + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(language: Option<Language>, text: &str, name: &str) -> Vec<String> {
        let lines = definitions(language, text, name).into_iter();
        lines.map(|lines| of_code(language, text, lines)).collect()
    }

    #[test]
    fn formatting_changes_no_token_and_an_edit_does() {
        use Language::*;
        let cases = [
            (
                Some(Rust),
                "fn f(a: u8) -> u8 { g(a, 1) }",
                "fn g() {}\n\n/// New.\nfn f(\n    a: u8,\n) -> u8 {\n    // Why.\n    g(a, 1)\n}",
                "fn f(a: u8) -> u8 { g(a, 2) }",
            ),
            (
                Some(Python),
                "def f(a):\n  if a:\n    g('x')\n    return a+1\n",
                "def f(a):\r\n    if a:  # Why.\r\n        g(\"x\")\r\n        return (\r\n            a + 1\r\n        )\r\n",
                "def f(a):\n  if a:\n    g('x')\n  return a+1\n",
            ),
            (
                Some(TypeScript),
                "export const f = a => (a + 1) * 2",
                "export const f = (a) =>\n  (a + 1) * 2;",
                "export const f = a => a + 1 * 2",
            ),
            (
                None,
                "class A {\n  int f() {\n    return 1;\n  }\n}",
                "class A\n{\n    void g() { f(); }\n    int f()\n    {\n        return 1;\n    }\n}",
                "class A {\n  int f() {\n    return 2;\n  }\n}",
            ),
            (
                Some(JavaScript),
                "const f = s => s.split(',')",
                "const f = (s) => s.split(\",\");",
                "const f = s => s.split(';')",
            ),
            (Some(Python), "f = 5\ng = 1\n", "f=5\ng = 2\n", "f = 6\ng = 1\n"),
            (None, "[f]\na = 1\n[g]\nb = 1", "[f]\n\na=1\n\n[g]\nb = 2", "[f]\na = 2\n[g]\nb = 1"),
        ];
        for (language, before, formatted, edited) in cases {
            assert_eq!(of(language, before, "f"), of(language, formatted, "f"), "{formatted}");
            assert_ne!(of(language, before, "f"), of(language, edited, "f"), "{edited}");
        }
    }

    #[test]
    fn in_yaml_the_nesting_counts_and_not_its_width() {
        assert_eq!(
            of_yaml("a:\n  b:\n  - x\nc: 1"),
            of_yaml("a:\n    b:\n        - x\n# Why.\nc: 1")
        );
        assert_ne!(of_yaml("a:\n  b: 1\nc: 1"), of_yaml("a:\n  b: 1\n  c: 1"));
    }

    #[test]
    fn the_recipe_is_frozen() {
        let text = "impl A {\n    fn new() {}\n}\nimpl B {\n    fn new() { 'x' }\n}";
        assert_eq!(of(Some(Language::Rust), text, "B::new"), ["fn new ( ) { \" x \" } ¶ "]);
        assert_eq!(of(Some(Language::Rust), text, "new").len(), 2);
    }
}
