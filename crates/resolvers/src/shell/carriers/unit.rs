//! systemd units and their drop-ins.

use super::environment;
use crate::machine::Content;
use crate::shell::Shell;
use crate::text;
use netvet_base::paths::file_name;
use netvet_base::source::Value;

pub fn follow<'t>(shell: &mut Shell<'_, 't>, unit: &Value<'t>, path: &str) {
    let lines = text::continued_lines(unit.str());
    let values = |wanted: &'static str| {
        let settings = lines.iter().filter_map(|line| line.split_once('='));
        settings.filter(move |(key, _)| key.trim() == wanted).map(|(_, value)| value.trim_start_matches([' ', '-']))
    };
    for assignments in values("Environment") {
        for word in shell.split(&text::part(unit, assignments)) {
            if let Some((name, value)) = word.str().split_once('=') {
                shell.state.set(name, text::part(&word, value));
            }
        }
    }
    for path in values("EnvironmentFile") {
        let beside = || shell.find(file_name(path)).filter(|_| path.contains('.'));
        let file = shell.find(path).or_else(beside).filter(|_| shell.written(path).is_none());
        shell.outcome.used.extend(file);
        if let Content::Text(text) =
            file.map_or_else(|| shell.written(path).cloned().unwrap_or_default(), |file| shell.content_of(file))
        {
            environment::load(shell, &text);
        }
    }
    let commands: Vec<&str> = values("ExecStart").filter(|command| !command.is_empty()).collect();
    if !commands.iter().any(|command| command.contains("KUBELET_EXTRA_ARGS")) {
        environment::pass_on(shell, path);
    }
    for command in commands {
        // systemd fills variables in whatever the quotes.
        let line = shell.filled(&text::part(unit, command));
        let words = shell.split(&line);
        shell.execute(&words, &Content::default());
    }
}
