//! The command as a native program.

mod blocking;
mod native;
mod replace;

use std::process::{self, ExitCode};

fn main() -> ExitCode {
    // A gate must not take a crash for a verdict.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("netvet: this is a bug in netvet, not in your files: {panic}");
        process::exit(2);
    }));
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    netvet_command::run(netvet::ENGINE, &native::Native, words).into()
}
