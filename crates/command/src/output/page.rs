//! Fitting text to a terminal.

use unicode_width::UnicodeWidthStr;

/// That of a file or a pipe.
const USUAL_WIDTH: usize = 80;
const LEAST_WIDTH: usize = 40;

#[derive(Clone, Copy)]
pub struct Page {
    pub width: usize,
}

impl Page {
    pub fn of_terminal(width: Option<usize>) -> Page {
        Page { width: width.filter(|&width| width > 0).unwrap_or(USUAL_WIDTH).max(LEAST_WIDTH) }
    }
}

/// Breaks at spaces only, so that an address or a path stays whole.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}
