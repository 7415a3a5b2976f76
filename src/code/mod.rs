//! Outlines of source code: what a file defines, where, and what its comments say of each.
//!
//! This is the home of tree-sitter. Code that does not parse gives the definitions that do.

mod comments;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::markdown::{Lines, prose};
use crate::uri::Address;

/// A longer file was written by a program, and its tree would take a hundred times its size.
const MAX_BYTES: usize = 2 << 20;
/// Recovering from errors can take quadratic time. Real code of the largest size needs a tenth.
const PATIENCE: Duration = Duration::from_secs(5);
/// How far wrappers and containers are followed, which bounds the recursion.
const MAX_NESTING: usize = 12;

/// The kinds of node below are those of all five grammars; no name means two things among them.
const CONTAINERS: &[&str] = &[
    "impl_item",
    "trait_item",
    "mod_item",
    "class_definition",
    "class_declaration",
    "abstract_class_declaration",
    "class",
    "interface_declaration",
    "internal_module",
    "module",
];
const LEAVES: &[&str] = &[
    "function_item",
    "function_signature_item",
    "struct_item",
    "enum_item",
    "union_item",
    "type_item",
    "const_item",
    "static_item",
    "macro_definition",
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "function_signature",
    "method_definition",
    "method_signature",
    "abstract_method_signature",
    "type_alias_declaration",
    "enum_declaration",
    "method_declaration",
    "type_spec",
    "type_alias",
    "const_spec",
    "var_spec",
];
const FUNCTION_VALUES: &[&str] = &["arrow_function", "function_expression", "generator_function"];
/// These count if they hold a function, are exported or have a comment.
const BINDINGS: &[&str] = &[
    "variable_declarator",
    "assignment_expression",
    "assignment",
    "field_definition",
    "public_field_definition",
    "property_signature",
];
/// One that holds a single definition is part of it; otherwise it is only looked through.
const WRAPPERS: &[&str] = &[
    "decorated_definition",
    "export_statement",
    "ambient_declaration",
    "expression_statement",
    "lexical_declaration",
    "variable_declaration",
    "type_declaration",
    "const_declaration",
    "var_declaration",
];
const GROUPS: &[&str] = &[
    "ERROR",
    "var_spec_list",
    "if_statement",
    "elif_clause",
    "else_clause",
    "try_statement",
    "except_clause",
    "block",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
}

impl Language {
    pub fn of(file: &Address) -> Option<Self> {
        Some(match file.extension().as_str() {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            _ => return None,
        })
    }

    fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Go => tree_sitter_go::LANGUAGE,
        }
        .into()
    }
}

#[derive(Debug, Default)]
pub struct Outline {
    /// What the file says of itself, in a comment or docstring at its top.
    pub about: String,
    pub definitions: Vec<Definition>,
}

#[derive(Debug)]
pub struct Definition {
    /// Empty for what has none, such as Rust's `impl`.
    pub name: String,
    /// All that stands before its body, on one line.
    pub signature: String,
    /// The first paragraph of its comment or docstring.
    pub doc: String,
    pub lines: Lines,
    /// How many definitions enclose it.
    pub depth: usize,
}

impl Outline {
    /// It is empty for a file that is too large or too broken.
    pub fn of(language: Language, text: &str) -> Self {
        let Some(tree) = parse(language, text) else { return Self::default() };
        let mut walk = Walk { text, found: Vec::new() };
        walk.members(tree.root_node(), 0, 0);
        Self {
            about: comments::of_file(&children(tree.root_node()), text),
            definitions: walk.found,
        }
    }
}

/// `None` for a file that is too large or too broken.
fn parse(language: Language, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    if text.len() > MAX_BYTES || parser.set_language(&language.grammar()).is_err() {
        return None;
    }
    let started = Instant::now();
    let mut watch = |_: &ParseState| match started.elapsed() < PATIENCE {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut watch);
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn source<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.byte_range()).unwrap_or_default()
}

struct Walk<'a> {
    text: &'a str,
    found: Vec<Definition>,
}

impl Walk<'_> {
    fn members(&mut self, parent: Node, depth: usize, nesting: usize) {
        if nesting > MAX_NESTING {
            return;
        }
        let siblings = children(parent);
        for (at, &outer) in siblings.iter().enumerate() {
            let node = unwrap(outer);
            if GROUPS.contains(&node.kind()) || WRAPPERS.contains(&node.kind()) {
                self.members(node, depth, nesting + 1);
            } else if let Some(definition) = self.define(outer, node, &siblings[..at], depth) {
                // What a module of tests defines is not what the file offers.
                let is_open = CONTAINERS.contains(&node.kind()) && definition.name != "tests";
                self.found.push(definition);
                if let Some(body) = node.child_by_field_name("body").filter(|_| is_open) {
                    self.members(body, depth + 1, nesting + 1);
                }
            }
        }
    }

    /// `node` is `outer` without its wrappers, and `above` is what comes before that.
    fn define(&self, outer: Node, node: Node, above: &[Node], depth: usize) -> Option<Definition> {
        let field = |names: &[&str]| names.iter().find_map(|name| node.child_by_field_name(name));
        let kind = node.kind();
        let is_exported = outer.kind() == "export_statement";
        let is_binding = BINDINGS.contains(&kind);
        let is_definition = CONTAINERS.contains(&kind)
            || LEAVES.contains(&kind)
            || (is_exported && FUNCTION_VALUES.contains(&kind));
        if !is_binding && !is_definition {
            return None;
        }
        let function = field(&["value", "right"]).filter(|it| FUNCTION_VALUES.contains(&it.kind()));
        let body = function.unwrap_or(node).child_by_field_name("body");
        let doc = (body.filter(|body| body.kind() == "block"))
            .and_then(|body| comments::docstring(&children(body), self.text))
            .unwrap_or_else(|| comments::above(above, outer, self.text));
        if is_binding && function.is_none() && !is_exported && doc.is_empty() {
            return None;
        }
        let from = if outer.kind() == "decorated_definition" { node } else { outer };
        let head = match body {
            Some(body) => {
                // Python's grammar puts a comment that opens a body before that body.
                let mut opening = children(node);
                opening.retain(|child| child.end_byte() <= body.start_byte());
                let remarks = opening.iter().rev().take_while(|child| child.kind() == "comment");
                self.text.get(from.start_byte()..remarks.last().unwrap_or(&body).start_byte())?
            }
            None if kind.contains("signature") => source(from, self.text),
            None => source(from, self.text).lines().next()?,
        };
        let signature = prose::one_line(head).replace("( ", "(").replace(", )", ")");
        let name = field(&["name", "property", "left"]).map_or("", |name| source(name, self.text));
        let line = |point: tree_sitter::Point| point.row as u32 + 1;
        Some(Definition {
            name: prose::one_line(name),
            signature: signature.trim_end_matches([' ', '{', '[', '(', ':', ';', '=']).to_owned(),
            doc,
            lines: Lines::new(line(outer.start_position()), line(outer.end_position())),
            depth,
        })
    }
}

/// The one definition that `node` is, without its `export`, `const` or decorators.
fn unwrap(mut node: Node) -> Node {
    while WRAPPERS.contains(&node.kind()) {
        let mut inside = children(node);
        inside.retain(|child| !matches!(child.kind(), "decorator" | "comment"));
        let is_list = node.child(1).is_some_and(|second| second.kind() == "(");
        match inside[..] {
            [only] if !is_list => node = only,
            _ => break,
        }
    }
    node
}
