//! Parses a repository's YAML on the other cores, while this one follows the tools.

use netvet_base::limits;
use netvet_base::source::File;
use netvet_base::source::yaml::Detached;
use netvet_engine::Supply;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// With fewer, a thread takes longer to start than the files to parse.
const FEWEST_FILES: usize = 32;

enum Slot {
    Waiting,
    Parsed(Vec<Detached>),
    /// Whoever wants the file parses it.
    Empty,
}

pub fn ahead_of(files: &[File], work: &mut dyn FnMut(Supply<'_>)) {
    if files.len() < FEWEST_FILES {
        return work(&|_| None);
    }
    let mut room = limits::PARSED_AHEAD_BYTES;
    let slot_for = |file: &File| {
        let is_yaml = file.name.as_ref().is_some_and(|name| name.ends_with(".yaml") || name.ends_with(".yml"));
        let is_chosen = is_yaml && file.text.len() <= room.min(limits::PARSED_AHEAD_BYTES_A_FILE);
        room -= if is_chosen { file.text.len() } else { 0 };
        Mutex::new(if is_chosen { Slot::Waiting } else { Slot::Empty })
    };
    let slots: Vec<Mutex<Slot>> = files.iter().map(slot_for).collect();
    let lock = |file: usize| -> MutexGuard<'_, Slot> { slots[file].lock().unwrap_or_else(PoisonError::into_inner) };
    let next = AtomicUsize::new(0);
    let parse_the_rest = || {
        while let Some(file) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&file| file < files.len()) {
            let mut slot = lock(file);
            if matches!(*slot, Slot::Waiting) {
                *slot = Detached::all_of(&files[file]).map_or(Slot::Empty, Slot::Parsed);
            }
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| parse_the_rest());
        }
        // A file that no other thread has got to takes the same way, so that nothing hangs on which was first.
        work(&|file| match std::mem::replace(&mut *lock(file), Slot::Empty) {
            Slot::Waiting => Detached::all_of(&files[file]),
            Slot::Parsed(documents) => Some(documents),
            Slot::Empty => None,
        });
        next.store(files.len(), Ordering::Relaxed);
    });
}
