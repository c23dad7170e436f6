//! Replaces files, each in one step.

use signal_hook::consts::TERM_SIGNALS;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use tempfile::TempPath;

/// A signal to stop waits until the end, so that it leaves neither half of the changes nor a temporary file.
pub fn all(files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
    let received = Arc::new(AtomicUsize::new(0));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize).ok();
    }
    let outcome = stage_and_rename(files);
    if let signal @ 1.. = received.load(Ordering::SeqCst) {
        signal_hook::low_level::emulate_default_handler(signal as i32).ok();
    }
    outcome
}

fn stage_and_rename(files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
    let mut staged = Vec::new();
    for (at, (path, bytes)) in files.iter().enumerate() {
        staged.push(stage(Path::new(path), bytes).map_err(|error| (at, error))?);
    }
    for (at, temporary) in staged.into_iter().enumerate() {
        temporary.persist(&files[at].0).map_err(|failure| (at, failure.error))?;
    }
    Ok(())
}

/// Writes the new content beside the file.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let present = fs::metadata(path).ok();
    if let Some(metadata) = &present {
        // A rename would succeed even on a read-only file.
        if metadata.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        OpenOptions::new().write(true).open(path)?;
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new().prefix(".netvet-").make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = present {
        keep_owner(temporary.as_file(), &metadata);
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    Ok(temporary.into_temp_path())
}

/// Only root may give a file away, so a refusal is no failure.
#[cfg(unix)]
fn keep_owner(file: &File, metadata: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, None, Some(metadata.gid())).ok();
    fchown(file, Some(metadata.uid()), None).ok();
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
