//! Aligned columns.

use super::escape::printable;
use super::page::{Page, wrap};
use super::style::bold;
use unicode_width::UnicodeWidthStr;

const GAP: usize = 2;
const NARROWEST_WRAP: usize = 16;

/// Its lines. An empty cell has none.
pub struct Cell(Vec<String>);

impl From<Vec<String>> for Cell {
    fn from(lines: Vec<String>) -> Cell {
        Cell(lines.iter().filter(|line| !line.is_empty()).map(|line| printable(line)).collect())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        vec![text].into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        text.to_string().into()
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Cell {
        text.clone().into()
    }
}

impl From<&Option<String>> for Cell {
    fn from(text: &Option<String>) -> Cell {
        Vec::from_iter(text.clone()).into()
    }
}

/// It fits the page with an indent of two. The last column wraps, and one with nothing in it is left out.
pub fn table<const N: usize>(
    page: Page,
    headings: Option<[&str; N]>,
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> Vec<String> {
    lay_out(page, headings.map(|headings| headings.map(Cell::from).into()), rows.into_iter().map(Vec::from).collect())
}

fn lay_out(page: Page, headings: Option<Vec<Cell>>, rows: Vec<Vec<Cell>>) -> Vec<String> {
    let is_used = |&column: &usize| rows.iter().any(|row| !row[column].0.is_empty());
    let used: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).filter(is_used).collect();
    let Some((&last, padded)) = used.split_last() else { return Vec::new() };
    let grid = || headings.iter().chain(&rows);
    let width_of = |&column: &usize| grid().flat_map(|row| &row[column].0).map(|line| line.width() + GAP).max();
    let widths: Vec<usize> = padded.iter().filter_map(width_of).collect();
    let room = page.width.saturating_sub(GAP + widths.iter().sum::<usize>()).max(NARROWEST_WRAP);

    let mut lines = Vec::new();
    for (index, row) in grid().enumerate() {
        let wrapped: Vec<String> = row[last].0.iter().flat_map(|line| wrap(line, room)).collect();
        for level in 0..padded.iter().map(|&column| row[column].0.len()).fold(wrapped.len(), usize::max) {
            let mut line = String::new();
            for (&column, width) in padded.iter().zip(&widths) {
                let text = row[column].0.get(level).map_or("", String::as_str);
                line.extend([text, &" ".repeat(width - text.width())]);
            }
            line += wrapped.get(level).map_or("", String::as_str);
            lines.push(if index == 0 && headings.is_some() { bold(line.trim_end()) } else { line.trim_end().into() });
        }
    }
    lines
}
