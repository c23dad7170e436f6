//! Byte searches for hot paths. Built for size, the standard library's searchers cost several calls a character.

/// The position of the first `byte` from `start` on, or the end of the text.
#[inline(never)]
pub fn find(text: &str, mut start: usize, byte: u8) -> usize {
    let bytes = text.as_bytes();
    while start < bytes.len() && bytes[start] != byte {
        start += 1;
    }
    start
}

pub fn has(text: &str, byte: u8) -> bool {
    find(text, 0, byte) < text.len()
}

#[inline(never)]
pub fn contains(text: &str, wanted: &str) -> bool {
    let mut at = 0;
    while let Some(&first) = wanted.as_bytes().first() {
        at = find(text, at, first);
        match text.as_bytes().get(at..at + wanted.len()) {
            Some(candidate) if same(candidate, wanted.as_bytes()) => break,
            Some(_) => at += 1,
            None => return false,
        }
    }
    true
}

#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    let mut at = 0;
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at == a.len() && at == b.len()
}
