//! cloud-init's `#cloud-config`: the files that it writes, and the commands that it runs.

use crate::resolve::machine::Content;
use crate::resolve::shell::Shell;
use crate::source::{Type, Value};

pub fn follow(shell: &mut Shell<'_, '_>, file: usize) {
    let Some(document) = shell.repository.documents(file).first() else { return };
    let config = &document.value;
    commands(shell, &config.key("bootcmd"));
    for entry in config.key("write_files").items() {
        let is_plain = matches!(entry.str_at("encoding"), "" | "text/plain") && entry.key("content").is_set();
        let content = if is_plain { Content::Text(entry.key("content").before_defaults()) } else { Content::Unknown };
        shell.write(entry.str_at("path"), content, entry.key("append").is_on());
    }
    commands(shell, &config.key("runcmd"));
}

/// The items make one script. One that is a list holds a command's words.
fn commands<'t>(shell: &mut Shell<'_, 't>, list: &Value<'t>) {
    for item in list.items() {
        match item.type_of() {
            Type::List => shell.execute(&item.items(), &Content::Unknown),
            _ => shell.run(&item.before_defaults()),
        };
    }
}
