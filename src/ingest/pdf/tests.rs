use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, ObjectId, Permissions,
    Stream, dictionary,
};

use super::*;

/// A PDF whose pages can use the fonts `R` (roman), `B` (bold) and `M` (monospace).
struct Pdf {
    document: Document,
    tree: ObjectId,
    pages: Vec<ObjectId>,
    catalog: Dictionary,
    fonts: Dictionary,
    forms: Dictionary,
}

impl Pdf {
    fn new(contents: &[&str]) -> Self {
        let mut document = Document::with_version("1.5");
        let tree = document.new_object_id();
        let page = |content: &&str| {
            let mut stream = Stream::new(dictionary! {}, content.as_bytes().to_vec());
            stream.compress().unwrap();
            let stream = document.add_object(stream);
            document.add_object(
                dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => stream },
            )
        };
        let pages = contents.iter().map(page).collect();
        let font = |name: &str| dictionary! { "Subtype" => "Type1", "BaseFont" => name };
        let fonts = dictionary! { "R" => font("Times-Roman"), "B" => font("Times-Bold"), "M" => font("Courier") };
        let catalog = dictionary! { "Type" => "Catalog", "Pages" => tree };
        Self { document, tree, pages, catalog, fonts, forms: Dictionary::new() }
    }

    fn add_form(&mut self, name: &str, content: &str) {
        let form = Stream::new(dictionary! { "Subtype" => "Form" }, content.into());
        self.forms.set(name, self.document.add_object(form));
    }

    fn finish(mut self) -> Document {
        let kids: Vec<Object> = self.pages.iter().map(|&id| id.into()).collect();
        let resources = dictionary! { "Font" => self.fonts, "XObject" => self.forms };
        let tree = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources };
        self.document.set_object(self.tree, tree);
        let catalog = self.document.add_object(self.catalog);
        self.document.trailer.set("Root", catalog);
        self.document.trailer.set("ID", vec![Object::string_literal("id"); 2]);
        self.document
    }

    fn convert(self) -> Result<String> {
        Ok(to_markdown(&bytes(self.finish()))?.markdown)
    }
}

fn bytes(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// Draws `lines` downwards from (`x`, `y`), in a font such as `R 10`.
fn text(font: &str, x: u32, y: u32, lines: &str) -> String {
    let shown: String = lines.lines().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /{font} Tf 12 TL {x} {y} Td {shown}ET\n")
}

/// The markdown of a single page, without its marker.
fn page(content: &[String]) -> String {
    Pdf::new(&[&content.concat()]).convert().unwrap().replace("<!-- page 1 -->\n\n", "")
}

const PROSE: &str = "The gauge is read at dawn and again at dusk.";

#[test]
fn lines_become_paragraphs_with_their_words_mended() {
    let first = "The keeper writes down every \\256rst and last mea-\n\
        surement of the day in a book, with the low-\n\
        water mark, as low-water rules ask.";
    assert_eq!(
        page(&[text("R 10", 72, 700, first), text("R 10", 72, 650, "# 1 is <b> [[not]] markup")]),
        "The keeper writes down every first and last measurement of the day in a book, with the \
         low-water mark, as low-water rules ask.\n\n\\# 1 is \\<b> \\[[not]] markup\n"
    );
}

#[test]
fn spaces_and_accents_are_told_from_positions() {
    let content = "BT /R 10 Tf 72 700 Td [(W) 80 (ater) -250 (caf\\302) 390 (e)] TJ ET";
    assert_eq!(page(&[content.into()]), "Water café\n");
}

#[test]
fn two_columns_are_read_in_turn_however_they_are_drawn() {
    let column = |side: &str| {
        (1..=5)
            .map(|row| format!("the {side} column goes on with its row {row} and"))
            .collect::<Vec<_>>()
    };
    let (left, right) = (column("first"), column("other"));
    let wanted = format!("{} {}\n", left.join(" "), right.join(" "));
    let whole = |x, lines: &[String]| text("R 10", x, 700, &lines.join("\n"));
    assert_eq!(page(&[whole(72, &left), whole(280, &right)]), wanted);
    assert_eq!(page(&[whole(280, &right), whole(72, &left)]), wanted);
    let row = |at: usize| {
        [(72, &left), (280, &right)]
            .map(|(x, lines)| text("R 10", x, 700 - 12 * at as u32, &lines[at]))
    };
    assert_eq!(page(&(0..5).flat_map(row).collect::<Vec<_>>()), wanted);
}

#[test]
fn sizes_and_faces_give_structure() {
    let markdown = page(&[
        text("B 20", 72, 740, "Tide Tables"),
        text("B 14", 72, 700, "Reading"),
        text("R 10", 72, 680, PROSE),
        text("B 12", 72, 650, "By machine"),
        text("M 10", 72, 630, "if high:\n    ring"),
        text("R 10", 72, 590, "\\267 dawn\n\\267 dusk"),
        text("R 10", 72, 550, "Port") + &text("R 10", 200, 550, "Height"),
        text("R 10", 72, 538, "North") + &text("R 10", 200, 538, "4 m"),
    ]);
    let wanted = format!(
        "# Tide Tables\n\n## Reading\n\n{PROSE}\n\n### By machine\n\n```\nif high:\n    ring\n```\n\n\
         - dawn\n- dusk\n\n| Port | Height |\n| --- | --- |\n| North | 4 m |\n"
    );
    assert_eq!(markdown, wanted);
}

#[test]
fn bookmarks_make_headings_even_in_a_cycle() {
    let content = [(700, "1 Gauges"), (670, PROSE), (640, "1.1 Floats"), (610, PROSE)];
    let mut pdf = Pdf::new(&[&content.map(|(y, line)| text("R 10", 72, y, line)).concat()]);
    let outer = pdf.document.new_object_id();
    let item = |title: &str, link: &str, to: ObjectId| {
        dictionary! { "Title" => Object::string_literal(title), "Dest" => vec![pdf.pages[0].into()], link => to }
    };
    let inner = pdf.document.add_object(item("Floats", "Next", outer));
    pdf.document.set_object(outer, item("Gauges", "First", inner));
    pdf.catalog.set("Outlines", dictionary! { "First" => outer });
    let wanted =
        format!("<!-- page 1 -->\n\n## 1 Gauges\n\n{PROSE}\n\n### 1.1 Floats\n\n{PROSE}\n");
    assert_eq!(pdf.convert().unwrap(), wanted);
}

#[test]
fn running_heads_go_and_every_page_is_marked() {
    let bodies = [
        format!("{PROSE} {PROSE} Spring tides are high-"),
        format!("est. {PROSE} {PROSE}"),
        format!("Neap tides are lower. {PROSE}"),
    ];
    let pages = [0, 1, 2].map(|at| {
        let foot = format!("Page {} of 4", at + 1);
        [(760, "Harbour Manual\nDraft"), (700, &bodies[at]), (40, &foot)]
            .map(|(y, lines)| text("R 10", 72, y, lines))
            .concat()
    });
    assert_eq!(
        Pdf::new(&[&pages[0], &pages[1], &pages[2], ""]).convert().unwrap(),
        format!(
            "<!-- page 1 -->\n\n{PROSE} {PROSE} Spring tides are highest.\n\n\
             <!-- page 2 -->\n\n{PROSE} {PROSE}\n\n\
             <!-- page 3 -->\n\nNeap tides are lower. {PROSE}\n\n<!-- page 4 -->\n"
        )
    );
}

#[test]
fn text_that_is_alike_on_every_page_is_kept() {
    for (step, stop) in [(40, "."), (20, "")] {
        let pages = [1, 2, 3].map(|number| {
            let first = format!("Reading {number}{stop}");
            let lines = [&first, PROSE, PROSE].into_iter().zip(0..);
            lines.map(|(line, at)| text("R 10", 72, 700 - at * step, line)).collect::<String>()
        });
        let markdown = Pdf::new(&pages.each_ref().map(String::as_str)).convert().unwrap();
        assert_eq!((markdown.matches("Reading").count(), markdown.matches(PROSE).count()), (3, 6));
    }
}

#[test]
fn the_first_of_several_like_headings_is_no_title() {
    let pages =
        ["Spring", "Neap"].map(|name| text("B 18", 72, 740, name) + &text("R 10", 72, 700, PROSE));
    let markdown = Pdf::new(&[&pages[0], &pages[1]]).convert().unwrap();
    assert!(markdown.starts_with("<!-- page 1 -->\n\n## Spring\n"), "{markdown}");
}

fn with_composite_font(
    encoding: &str,
    ordering: &str,
    to_text: Option<&str>,
    codes: &str,
) -> Result<String> {
    let mut pdf = Pdf::new(&[&format!("BT /C 10 Tf 72 700 Td <{codes}> Tj ET")]);
    let inner = dictionary! { "CIDSystemInfo" => dictionary! { "Ordering" => Object::string_literal(ordering) } };
    let mut font = dictionary! { "Encoding" => encoding, "DescendantFonts" => vec![inner.into()] };
    if let Some(map) = to_text {
        font.set("ToUnicode", pdf.document.add_object(Stream::new(dictionary! {}, map.into())));
    }
    pdf.fonts.set("C", font);
    Ok(pdf.convert()?.replace("<!-- page 1 -->\n\n", ""))
}

#[test]
fn composite_fonts_are_read_by_their_own_map_or_a_standard_one() {
    for encoding in ["90ms-RKSJ-H", "90ms-RKSJ-V"] {
        assert_eq!(with_composite_font(encoding, "Japan1", None, "93FA967B41").unwrap(), "日本A\n");
    }
    let hebrew = "2 beginbfchar <0001> <05D0> <0002> <05D1> endbfchar";
    let drawn_backwards = with_composite_font("Identity-H", "Identity", Some(hebrew), "00020001");
    assert_eq!(drawn_backwards.unwrap(), "\u{5D0}\u{5D1}\n");
    let error = with_composite_font("Identity-H", "Identity", None, "00010002").unwrap_err();
    assert!(error.message.contains("fonts do not say"), "{error}");
}

#[test]
fn a_turned_page_reads_like_an_upright_one() {
    let content = text("R 10", 72, 700, PROSE) + &text("R 10", 72, 600, "Then it is logged.");
    assert_eq!(page(&["0 1 -1 0 800 0 cm ".into(), content.clone()]), page(&[content]));
}

#[test]
fn a_scan_is_named_as_one() {
    let error = Pdf::new(&["q 600 0 0 800 0 0 cm /Picture Do Q"]).convert().unwrap_err();
    assert!(error.message.contains("scanned") && error.hint.contains("OCR"), "{error:?}");
}

#[test]
fn only_a_password_to_open_is_in_the_way() {
    let encrypted = |user_password| {
        let mut document = Pdf::new(&[&text("R 10", 72, 700, PROSE)]).finish();
        let version = EncryptionVersion::V2 {
            document: &document,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::PRINTABLE,
        };
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        to_markdown(&bytes(document))
    };
    assert!(encrypted("").unwrap().markdown.contains(PROSE));
    assert_eq!(
        encrypted("secret").unwrap_err().message,
        "the PDF is encrypted and needs a password"
    );
}

#[test]
fn a_damaged_file_gives_its_text_or_is_called_corrupt() {
    let whole = bytes(Pdf::new(&[&text("R 10", 72, 700, PROSE)]).finish());
    for length in 0..whole.len() {
        match to_markdown(&whole[..length]) {
            Ok(converted) => assert!(converted.markdown.contains(PROSE), "{length}"),
            Err(error) => assert!(error.message.contains("corrupt"), "{length}: {error}"),
        }
    }
}

#[test]
fn cycles_of_pages_and_forms_end() {
    let mut pdf = Pdf::new(&["/Loop Do"]);
    pdf.add_form("Loop", &(text("R 10", 72, 700, PROSE) + "1 0 0 1 0 -50 cm /Loop Do"));
    pdf.pages.push(pdf.tree);
    assert_eq!(pdf.convert().unwrap(), format!("<!-- page 1 -->\n\n{PROSE}\n"));
}

#[test]
fn bombs_are_refused() {
    let error = Pdf::new(&[&" ".repeat(33 << 20)]).convert().unwrap_err();
    assert_eq!(error.message, "the PDF is past the limit of 32 MiB in one unpacked stream");

    let mut document = Pdf::new(&[""]).finish();
    let mut packed = Stream::new(
        dictionary! { "Type" => "ObjStX", "N" => 0, "First" => 0 },
        vec![b' '; 30 << 20],
    );
    packed.compress().unwrap();
    (0..3).for_each(|_| _ = document.add_object(packed.clone()));
    // The writer leaves out streams of objects, so they get their type afterwards.
    let mut file = bytes(document);
    while let Some(at) = memchr::memmem::find(&file, b"ObjStX") {
        file[at + 5] = b'm';
    }
    assert!(to_markdown(&file).unwrap_err().message.ends_with("64 MiB of packed objects"));

    let mut doubling = Pdf::new(&["/F0 Do"]);
    for level in 0..30 {
        doubling.add_form(&format!("F{level}"), &format!("/F{} Do ", level + 1).repeat(2));
    }
    assert_eq!(
        doubling.convert().unwrap_err().message,
        "the PDF is past the limit of 512 MiB of content"
    );
}
