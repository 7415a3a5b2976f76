//! Scaffolding a store.

/// The file that tells git how to merge.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// Sidecars, relations and origins hold one fact a line, so keeping both sides is the right merge.
pub const MERGE_ATTRIBUTES: [&str; 4] = [
    ".abstract.md merge=union",
    ".overview.md merge=union",
    ".relations.jsonl merge=union",
    ".origins.jsonl merge=union",
];
