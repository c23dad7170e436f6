//! The command as a native program.

mod blocking;
mod native;
mod replace;

use std::panic;
use std::process::ExitCode;

/// A third of a large run goes on allocation with the C library's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    panic::set_hook(Box::new(|panic| eprintln!("netvet: this is a bug in netvet, not in your files: {panic}")));
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // A fault inside a resolver becomes a finding. A gate must not take any other for a verdict.
    panic::catch_unwind(|| netvet_command::run(netvet::ENGINE, &native::Native, words).into())
        .unwrap_or(ExitCode::from(2))
}
