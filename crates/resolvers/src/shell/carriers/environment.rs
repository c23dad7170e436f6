//! Files of `NAME=value` lines, and the variables that are known to hold a program's flags.

use crate::machine::Distribution;
use crate::shell::Shell;
use crate::text;
use netvet_base::source::{Cause, Value};

const RUNTIMES: [&str; 3] = ["containerd", "docker", "crio"];

pub fn follow<'t>(shell: &mut Shell<'_, 't>, text: &Value<'t>, path: &str) {
    load(shell, text);
    pass_on(shell, path);
    let flags = shell.state.get("INSTALL_K3S_EXEC");
    if flags.is_set() {
        shell.install(Distribution::K3s, flags.place(), &[]);
    }
}

/// Sets the variables. Unlike a shell's, a value runs to the end of its line.
pub fn load<'t>(shell: &mut Shell<'_, 't>, text: &Value<'t>) {
    for line in text::continued_lines(text.str()) {
        let Some((name, value)) = line.trim_start().trim_start_matches("export ").split_once('=') else { continue };
        if name.trim_end().bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            let value = text::part(text, value.split(" #").next().unwrap_or(value).trim());
            let value = shell.filled(&text::unquoted(&value));
            shell.state.set(name.trim_end(), value);
        }
    }
}

/// Hands the variables of the file at `path` to the program that reads them.
pub fn pass_on(shell: &mut Shell<'_, '_>, path: &str) {
    for name in ["KUBELET_KUBEADM_ARGS", "KUBELET_EXTRA_ARGS"] {
        let flags = shell.state.get(name);
        if flags.is_set() {
            let [program, others] =
                [Value::computed("kubelet", flags.place()), Value::placeholder(Cause::OutOfSight, "", flags.place())];
            let words = [vec![program, others], shell.split(&flags)].concat();
            shell.execute(&words, &Default::default());
        }
    }
    if RUNTIMES.iter().any(|runtime| path.contains(&format!("{runtime}.service"))) {
        shell.pass_on_proxy(true);
    } else if ["k3s", "rke2"].iter().any(|name| path.rsplit('/').take(2).any(|part| part.starts_with(name))) {
        shell.pass_on_proxy(false);
    }
}
