//! Standard streams that the parent process may have left non-blocking, as Node does.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

const RETRY: Duration = Duration::from_millis(2);

pub struct Blocking<S>(pub S);

pub fn when_ready<T>(mut transfer: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match transfer() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(RETRY),
            outcome => return outcome,
        }
    }
}

impl<S: Read> Read for Blocking<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        when_ready(|| self.0.read(buffer))
    }
}

impl<S: Write> Write for Blocking<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        when_ready(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        when_ready(|| self.0.flush())
    }
}
