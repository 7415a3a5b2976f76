//! PDFs for tests, written by hand so that they owe nothing to the library that reads them.

/// A PDF with one page for each of `pages`, which are ASCII. An empty page has no text layer.
pub fn with_pages(pages: &[&str]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", 4 + 2 * at)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
            .to_owned(),
    ];
    for page in pages {
        let escaped = page.replace('\\', r"\\").replace('(', r"\(").replace(')', r"\)");
        let lines: String = escaped.lines().map(|line| format!("({line}) Tj T* ")).collect();
        let content = format!("BT /F 11 Tf 13 TL 72 720 Td {lines}ET");
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {} 0 R \
             /Resources << /Font << /F 3 0 R >> >> >>",
            objects.len() + 2
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }

    let size = objects.len() + 1;
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let trailer =
        format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    (file + &table + &trailer).into_bytes()
}

#[test]
fn each_page_gives_its_text_under_its_marker() {
    let pdf =
        with_pages(&["The gauge (a float) is read at dawn and\nagain at dusk.", "It is logged."]);
    assert_eq!(
        viking::ingest::pdf::to_markdown(&pdf).unwrap().markdown,
        "<!-- page 1 -->\n\nThe gauge (a float) is read at dawn and again at dusk.\n\n\
         <!-- page 2 -->\n\nIt is logged.\n"
    );
}
