//! Tables. One that holds data becomes a markdown table; one that only lays out the page gives its
//! cells' content in order.

use scraper::ElementRef;

use super::render::{Block, Context, flatten};
use crate::ingest::compose::{self, Inline};

/// Spans are cut to this many columns, so that they cannot multiply a table's size by much.
const SPANNED_COLUMNS: usize = 32;

struct Cell {
    blocks: Vec<Block>,
    is_header: bool,
    columns: usize,
    rows: usize,
}

pub struct Table {
    caption: Vec<Block>,
    rows: Vec<Vec<Cell>>,
    is_presentation: bool,
}

impl Table {
    pub fn read(table: ElementRef, context: &Context) -> Self {
        let is = |element: &ElementRef, name| element.value().name() == name;
        let cell = |cell: ElementRef| {
            let span = |name| cell.attr(name).and_then(|it| it.parse().ok()).unwrap_or(1).max(1);
            let blocks = context.blocks(cell);
            Cell {
                blocks,
                is_header: is(&cell, "th"),
                columns: span("colspan"),
                rows: span("rowspan"),
            }
        };
        let rows = table
            .child_elements()
            .flat_map(|group| group.child_elements())
            .filter(|it| is(it, "tr"));
        let rows = rows.map(|row| row.child_elements().map(cell).collect::<Vec<_>>());
        let captions = table.child_elements().filter(|it| is(it, "caption"));
        Self {
            caption: captions.flat_map(|caption| context.blocks(caption)).collect(),
            rows: rows.filter(|row| row.iter().any(|cell| !cell.blocks.is_empty())).collect(),
            is_presentation: table.attr("role") == Some("presentation"),
        }
    }

    pub fn into_blocks(self) -> Vec<Block> {
        let is_data = self.is_data();
        let mut blocks = self.caption;
        if is_data {
            blocks.push(Block::Written(compose::table(&grid(self.rows))));
        } else {
            blocks.extend(self.rows.into_iter().flatten().flat_map(|cell| cell.blocks));
        }
        blocks
    }

    fn is_data(&self) -> bool {
        let has_header = self
            .rows
            .first()
            .is_some_and(|row| row.len() > 1 && row.iter().all(|cell| cell.is_header));
        let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.blocks.is_empty()).count();
        let fits_a_cell = |block: &Block| match block {
            Block::Paragraph(_) | Block::List(..) => true,
            Block::Code { text, .. } => has_header || !text.contains('\n'),
            Block::Heading(..) | Block::Written(_) => has_header,
        };
        !self.is_presentation
            && self.rows.iter().filter(|row| filled(row) > 1).count() > 1
            && self.rows.iter().flatten().flat_map(|cell| &cell.blocks).all(fits_a_cell)
    }
}

/// The cells as markdown, with empty ones where another spans, so that columns stay aligned.
fn grid(rows: Vec<Vec<Cell>>) -> Vec<Vec<String>> {
    // For each column, the first row that no cell above reaches.
    let mut free_from = [0; SPANNED_COLUMNS];
    let mut grid = Vec::new();
    for (number, row) in rows.into_iter().enumerate() {
        let mut line = Vec::new();
        for cell in row {
            while free_from.get(line.len()).is_some_and(|&free| free > number) {
                line.push(String::new());
            }
            let mut text = Inline::default();
            flatten(cell.blocks, &mut text);
            let start = line.len();
            line.push(text.cell());
            for (column, free) in free_from.iter_mut().enumerate().skip(start).take(cell.columns) {
                *free = number.saturating_add(cell.rows);
                line.resize(column + 1, String::new());
            }
        }
        grid.push(line);
    }
    grid
}
