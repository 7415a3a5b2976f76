use super::*;

fn outline(language: Language, text: &str) -> Vec<String> {
    let Outline { about, definitions } = Outline::of(language, text);
    let line = |it: &Definition| {
        format!("{}{} {} | {}", " ".repeat(it.depth), it.lines, it.signature, it.doc)
    };
    [about].into_iter().chain(definitions.iter().map(line)).collect()
}

#[test]
fn rust() {
    let text = "// Copyright 2031\n\n//! Tide tables.\n//!\n//! More.\n\n/// A gauge.\n#[derive(Debug)]\npub struct Gauge {\n    id: u8,\n}\n\nimpl Gauge {\n    /// Reads it,\n    /// in metres.\n    pub fn read(\n        &self,\n    ) -> f32 {\n        0.0\n    }\n}\nconst A: u8 = 1; // not B's\nconst B: u8 = 2;\nmod tests {\n    fn t() {}\n}\n";
    assert_eq!(
        outline(Language::Rust, text),
        [
            "Tide tables.",
            "9-11 pub struct Gauge | A gauge.",
            "13-21 impl Gauge | ",
            " 16-20 pub fn read(&self) -> f32 | Reads it, in metres.",
            "22-22 const A: u8 = 1 | ",
            "23-23 const B: u8 = 2 | ",
            "24-26 mod tests | ",
        ]
    );
}

#[test]
fn python() {
    let text = "#!/usr/bin/env python3\n\"\"\"Tide tables.\"\"\"\nx = 1\n\nclass Gauge(Base):\n    \"\"\"A gauge.\n\n    More.\"\"\"\n\n    @property\n    async def read(self, unit='m') -> float:\n        # not a doc\n        return 0\n\nif True:\n    def later(): pass\n";
    assert_eq!(
        outline(Language::Python, text),
        [
            "Tide tables.",
            "5-13 class Gauge(Base) | A gauge.",
            " 10-13 async def read(self, unit='m') -> float | ",
            "16-16 def later() | ",
        ]
    );
}

#[test]
fn javascript_and_typescript() {
    let text = "/**\n * Reads a gauge.\n * @param id which\n */\nexport const read = async (id) => {\n};\nconst quiet = 1;\nexport default class Gauge {\n  // Zeroes it.\n  reset() {}\n}\nexports.old = function (a) {};\n";
    let expected = [
        "",
        "5-6 export const read = async (id) => | Reads a gauge.",
        "8-11 export default class Gauge | ",
        " 10-10 reset() | Zeroes it.",
        "12-12 exports.old = function (a) | ",
    ];
    for language in [Language::JavaScript, Language::TypeScript, Language::Tsx] {
        assert_eq!(outline(language, text), expected, "{language:?}");
    }
    let text = "export interface Gauge {\n  read(unit: string): number;\n}\ntype Id = string;\nnamespace Tide {\n  export function next(): void {}\n}\n";
    assert_eq!(
        outline(Language::TypeScript, text)[1..],
        [
            "1-3 export interface Gauge | ",
            " 2-2 read(unit: string): number | ",
            "4-4 type Id = string | ",
            "5-7 namespace Tide | ",
            " 6-6 export function next(): void | ",
        ]
    );
}

#[test]
fn go() {
    let text = "// Package tide reads gauges.\npackage tide\n\n// Gauge is one.\ntype Gauge struct {\n}\n\nconst (\n\t// Low water.\n\tLow = iota\n)\n\n// Read reads it.\nfunc (g *Gauge) Read() (float64, error) {\n\treturn 0, nil\n}\n";
    assert_eq!(
        outline(Language::Go, text),
        [
            "Package tide reads gauges.",
            "5-6 type Gauge struct | Gauge is one.",
            "10-10 Low = iota | Low water.",
            "14-16 func (g *Gauge) Read() (float64, error) | Read reads it.",
        ]
    );
}

#[test]
fn broken_and_deeply_nested_code_gives_what_it_can() {
    assert_eq!(outline(Language::Rust, "fn good() {}\nfn bad( {{{")[1], "1-1 fn good() | ");
    let nested = format!("{}{}", "mod a {".repeat(5000), "}".repeat(5000));
    assert_eq!(Outline::of(Language::Rust, &nested).definitions.len(), MAX_NESTING + 1);
}
