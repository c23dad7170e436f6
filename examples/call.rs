//! The core as a native program: one JSON request a line in, one reply a line out.

use std::io::{self, BufRead, Write};

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        if !line.trim().is_empty() {
            writeln!(output, "{}", netvet::call(&line))?;
        }
    }
    Ok(())
}
