//! Reads the files that a search found, on all cores, and keeps only those that can be netvet's business.

use super::{encoding, read};
use crate::failure::cause_of;
use crate::host::Host;
use crate::session::Session;
use netvet_base::limits;
use netvet_base::source::File;
use netvet_checks::report::LeftOut;
use netvet_engine::relevance;
use rayon::prelude::*;

/// How many files are held at once before any is counted against a limit, and how many of those past `SMALL_BYTES`.
const SMALL_BATCH: usize = 128;
const BATCH: usize = 4;
const SMALL_BYTES: u64 = 128 << 10;

const TOO_MUCH_DATA: &str = "it is JSON with no object and no range, of which there is much";

/// In the order of the names. `room` is how much text the request can still take.
pub fn read(session: &Session<'_>, names: &[String], mut room: usize) -> (Vec<File>, Vec<LeftOut>) {
    let host = session.host;
    // A file that cannot be reached has no size: reading it gives the cause.
    let size = |name: &String| host.metadata(name).map_or(0, |metadata| metadata.size);
    let mut sized: Vec<(u64, usize)> = names.par_iter().map(size).enumerate().map(|(at, size)| (size, at)).collect();
    // Smallest first, so that what does not fit is the dump and not the configuration.
    sized.sort_unstable();
    let (small, large) = sized.split_at(sized.partition_point(|&(size, _)| !is_large(size)));
    let (small, medium) = small.split_at(small.partition_point(|&(size, _)| size <= SMALL_BYTES));
    let (mut outcomes, mut room_for_data) = (Vec::new(), limits::HELD_DATA_BYTES);
    for batch in small.chunks(SMALL_BATCH).chain(medium.chunks(BATCH)).chain(large.chunks(1)) {
        session.console.progress(&format!("Reading file {} of {}…", outcomes.len() + 1, names.len()));
        let texts: Vec<_> = batch.par_iter().map(|&(size, at)| (at, text_of(host, &names[at], size, room))).collect();
        for (at, text) in texts {
            let kept = text.and_then(|text| {
                if relevance::is_data(&names[at], &text) {
                    room_for_data = room_for_data
                        .checked_sub(text.len())
                        .ok_or_else(|| LeftOut::unrelated(&names[at], TOO_MUCH_DATA))?;
                }
                room = room.checked_sub(text.len()).ok_or_else(|| too_large(&names[at]))?;
                Ok(text)
            });
            outcomes.push((at, kept));
        }
    }
    outcomes.sort_unstable_by_key(|&(at, _)| at);
    let (mut files, mut left_out) = (Vec::new(), Vec::new());
    for (at, outcome) in outcomes {
        match outcome {
            Ok(text) => files.push(File { name: Some(names[at].clone()), text, ..File::default() }),
            Err(file) => left_out.push(file),
        }
    }
    (files, left_out)
}

fn is_large(size: u64) -> bool {
    size > limits::SEARCHED_BYTES as u64
}

fn text_of(host: &dyn Host, name: &str, size: u64, room: usize) -> Result<String, LeftOut> {
    let unreadable = |error| LeftOut::unread(name, cause_of(&error));
    if is_large(size) {
        relevance::of_start(name, &read::start(host, name).map_err(unreadable)?)?;
    }
    if size > room as u64 {
        return Err(too_large(name));
    }
    let text = encoding::into_text(host.open(name).and_then(|file| read::all_of(file, size)).map_err(unreadable)?);
    relevance::require_text(name, &text)?;
    Ok(text)
}

fn too_large(name: &str) -> LeftOut {
    LeftOut::unread(name, format!("with it, the input is larger than {}", read::size_limit()))
}
