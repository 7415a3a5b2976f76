//! The layers of the source: imports point down, and no folders import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// What each top-level module names of the others, and one file that does.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

/// Each module's row in the architecture page's table, counted from the top.
fn layers() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(Path::new(PROJECT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Layer |")).skip(2);
    let cells = rows.take_while(|line| line.starts_with('|')).map(|row| row.split('|').nth(2));
    let names = |(layer, cell): (usize, Option<&str>)| -> Vec<(String, usize)> {
        let quoted = cell.unwrap().split('`').skip(1).step_by(2);
        quoted.map(|name| (name.trim_end_matches('/').to_owned(), layer)).collect()
    };
    cells.enumerate().flat_map(names).collect()
}

/// The top-level modules that `source` names. `depth` is how many modules lie above its own.
fn named_in(source: &str, depth: usize) -> BTreeSet<String> {
    // Unit tests may use anything, and comments may mention it.
    let inline_tests = Regex::new(r"#\[cfg\(test\)\]\s+mod \w+ \{|#\[test\]").unwrap();
    let code = inline_tests.split(source).next().unwrap().lines();
    let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
    let root = format!(r"(?:\bcrate::|(?:\bsuper::){{{}}})", depth + 1);
    let mut names = BTreeSet::new();
    for found in Regex::new(&root).unwrap().find_iter(&code) {
        let (mut braces, mut name, mut is_first) = (0, String::new(), true);
        for c in code[found.end()..].chars() {
            if c.is_alphanumeric() || c == '_' {
                name.extend(is_first.then_some(c));
                continue;
            }
            is_first &= name.is_empty();
            names.extend(Some(std::mem::take(&mut name)).filter(|name| !name.is_empty()));
            braces += i32::from(c == '{') - i32::from(c == '}');
            is_first |= braces == 1 && c == ',';
            if braces <= 0 {
                break;
            }
        }
    }
    names
}

fn imports() -> Imports {
    let (src, mut imports) = (Path::new(PROJECT).join("src"), Imports::new());
    for entry in walkdir::WalkDir::new(&src).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&src).unwrap().with_extension("");
        let mut parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
        parts.retain(|part| *part != "mod");
        let is_exempt = |part: &&str| ["lib", "main", "tests", "fuzz"].contains(part);
        if entry.path().extension().is_none_or(|it| it != "rs") || parts.iter().any(is_exempt) {
            continue;
        }
        let named = named_in(&fs::read_to_string(entry.path()).unwrap(), parts.len() - 1);
        let others = named.into_iter().filter(|name| name != parts[0]);
        let file = path.display().to_string();
        imports.entry(parts[0].to_owned()).or_default().extend(others.map(|it| (it, file.clone())));
    }
    imports
}

/// The modules that are left once those that import nothing that is left have been taken away.
fn in_cycles(imports: &Imports) -> Vec<&String> {
    let mut left: Vec<&String> = imports.keys().collect();
    let is_leaf =
        |name: &String, left: &[&String]| imports[name].keys().all(|it| !left.contains(&it));
    while let Some(leaf) = left.iter().position(|name| is_leaf(name, &left)) {
        left.remove(leaf);
    }
    left
}

#[test]
fn imports_point_down_the_layers() {
    let (layers, imports) = (layers(), imports());
    assert_eq!(layers.keys().collect::<Vec<_>>(), imports.keys().collect::<Vec<_>>());
    for (module, named) in &imports {
        for (other, file) in named {
            // A name that is no module is one of the root's re-exports, which can come from anywhere.
            let is_below = layers.get(other).is_some_and(|layer| *layer >= layers[module]);
            assert!(is_below, "src/{file}.rs imports `{other}`, which is not in a layer below it");
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(in_cycles(&imports()), [""; 0]);
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source = "// crate::no\nuse crate::{a::{x, y}, b, c::z};\nfn f() { crate::d::g(super::no) }\n\
                  use super::super::e::h;\n#[cfg(test)]\nmod tests {\nuse crate::no; }";
    assert_eq!(Vec::from_iter(named_in(source, 1)), ["a", "b", "c", "d", "e"]);
    let edge = |from: &str, to: &str| (from.to_owned(), [(to.to_owned(), String::new())].into());
    assert_eq!(in_cycles(&[edge("a", "b"), edge("b", "a"), edge("c", "d")].into()), ["a", "b"]);
}
