//! Bytes to text, and a changed text back to bytes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const REPLACEMENT: &str = "\u{fffd}";

/// UTF-8, or what a byte order mark says. Any other byte, such as a Latin-1 letter, reads as U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// The same, with no copy of a large file that is text already.
pub fn into_text(bytes: Vec<u8>) -> String {
    if Encoding::for_bom(&bytes).is_some() {
        return decode(&bytes);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| decode(error.as_bytes()))
}

/// How a file is stored, if a patch in UTF-8 cannot describe it.
pub fn other_than_utf8(stored: &[u8]) -> Option<String> {
    match Encoding::for_bom(stored) {
        Some((encoding, _)) if encoding != UTF_8 => Some(encoding.name().to_lowercase()),
        _ => str::from_utf8(stored).is_err().then(|| "not".into()),
    }
}

/// The new text of a file, stored as the file is now. None if that would lose a byte that does not decode.
pub fn encode_like(stored: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(stored).unwrap_or((UTF_8, 0));
    let (mark, body) = stored.split_at(mark_length);
    let mut bytes = mark.to_vec();
    if encoding == UTF_16LE || encoding == UTF_16BE {
        encoding.decode_without_bom_handling_and_without_replacement(body)?;
        bytes.extend(text.encode_utf16().flat_map(if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        }));
        return Some(bytes);
    }
    let mut replaced = body.utf8_chunks().flat_map(|chunk| {
        let written = chunk.valid().matches(REPLACEMENT).map(str::as_bytes);
        written.chain([chunk.invalid()]).filter(|bytes| !bytes.is_empty())
    });
    for (index, piece) in text.split(REPLACEMENT).enumerate() {
        if index > 0 {
            bytes.extend(replaced.next()?);
        }
        bytes.extend(piece.as_bytes());
    }
    replaced.next().is_none().then_some(bytes)
}
