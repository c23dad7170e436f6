//! cloud-init's `#cloud-config`: the files that it writes, and the commands that it runs.

use crate::machine::Content;
use crate::shell::Shell;
use netvet_base::source::{Cause, Type, Value};

pub fn follow(shell: &mut Shell<'_, '_>, file: usize) {
    if let Some(document) = shell.repository.documents(file).first() {
        follow_config(shell, &document.value);
    }
}

/// User data is a cloud-config or a script.
pub fn follow_user_data<'t>(shell: &mut Shell<'_, 't>, text: &Value<'t>) {
    let has_lists = ["runcmd", "write_files"].iter().any(|key| text.str().contains(key));
    if text.str().trim_start().starts_with("#!") || !has_lists {
        shell.run(text);
    } else if shell.spend(text.str().len() / 32) {
        for document in shell.repository.documents_in(text).map(|parsed| parsed.documents).unwrap_or_default() {
            follow_config(shell, &document.value);
        }
    }
}

fn follow_config<'t>(shell: &mut Shell<'_, 't>, config: &Value<'t>) {
    commands(shell, &config.key("bootcmd"));
    for entry in config.key("write_files").items() {
        let is_plain = matches!(entry.str_at("encoding"), "" | "text/plain") && entry.key("content").is_set();
        let content = if is_plain {
            Content::Text(entry.key("content").before_defaults())
        } else {
            Content::Unknown(Cause::NotModelled)
        };
        shell.write(entry.str_at("path"), content, entry.key("append").is_on());
    }
    commands(shell, &config.key("runcmd"));
}

/// The items make one script. One that is a list holds a command's words.
fn commands<'t>(shell: &mut Shell<'_, 't>, list: &Value<'t>) {
    for item in list.items() {
        match item.type_of() {
            Type::List => shell.execute(&item.items(), &Content::default()),
            _ => shell.run(&item.before_defaults()),
        };
    }
}
