//! etcd's flags: the URLs that it splits into host and port when it starts.

use super::flags::Flags;
use crate::formats::prelude::*;

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    for (name, value) in flags.all() {
        if name.ends_with("-urls") || name.as_str() == "initial-cluster" {
            urls::check_list(value, cx);
        }
    }
}
