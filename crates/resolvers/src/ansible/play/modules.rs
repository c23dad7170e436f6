//! The modules that put files on a machine, run commands there, or install something in the cluster.

use super::{Run, keywords};
use crate::helm::Release;
use crate::machine::{Content, Distribution};
use crate::text;
use netvet_base::jinja::printed;
use netvet_base::source::{Cause, Type, Value, folder_of};
use netvet_deploy::{Body, Item};

pub const NAMES: &[&str] = &[
    "shell",
    "command",
    "raw",
    "script",
    "template",
    "copy",
    "get_url",
    "lineinfile",
    "blockinfile",
    "replace",
    "helm",
    "k8s",
    "service",
    "systemd",
    "systemd_service",
];

const TEMPLATE_PAST_BOUND: &str = "this template was not checked: it takes more than 50,000 steps or 80 levels";

impl<'t> Run<'_, 't> {
    pub(super) fn module(&mut self, module: &str, written: &Value<'t>, task: &Value<'t>) {
        if let "shell" | "command" | "raw" | "script" = module {
            return self.command(module, written, task);
        }
        let arguments = keywords::laid_over(self.added_arguments(module, task), &self.arguments(written));
        let first_of =
            |keys: &[&str]| keys.iter().map(|key| arguments.key(key)).find(Value::is_set).unwrap_or_default();
        let path = first_of(&["dest", "path"]);
        match module {
            _ if arguments.str_at("state") == "absent" => {}
            _ if Distribution::configured_at(path.str()).is_some() && self.is_delegated() => {
                self.shell.write(path.str(), Content::Unknown(Cause::NotModelled), false)
            }
            "template" | "copy" => self.copy(&arguments, module == "template"),
            "get_url" => self.shell.write(path.str(), Content::of_url(arguments.str_at("url")), false),
            "lineinfile" | "blockinfile"
                if Distribution::configured_at(path.str()).is_some() || path.str().ends_with("/kubelet") =>
            {
                let lines = first_of(&["line", "block"]);
                let end = lines.slice(0..0);
                self.shell.write(path.str(), Content::Text(text::joined(&[end.clone(), lines, end], "\n")), true);
            }
            "lineinfile" | "blockinfile" | "replace" => {
                self.shell.edit(path.str(), &[first_of(&["line", "block", "replace"]), arguments.key("regexp")])
            }
            "helm" => self.helm(&arguments),
            "k8s" => self.k8s(&arguments),
            _ if arguments.str_at("name").starts_with("rke2-agent")
                && arguments.str_at("state").ends_with("started") =>
            {
                self.shell.launch(Distribution::Rke2, written.place(), &[], true);
            }
            _ => {}
        }
    }

    /// Whether the task in hand works on another machine than that of the host in hand.
    fn is_delegated(&mut self) -> bool {
        let delegate = self.keyword("delegate_to");
        delegate.is_set() && delegate.str() != self.shell.state.machine.name.str()
    }

    fn command(&mut self, module: &str, written: &Value<'t>, task: &Value<'t>) {
        let added = self.added_arguments(module, task);
        let given = |key: &str| [written.key(key), added.key(key)].into_iter().find(Value::is_set).unwrap_or_default();
        let line =
            if written.type_of() == Type::String { written.before_defaults() } else { given("cmd").before_defaults() };
        let (line, words) = (printed(&self.filled(&line)), self.filled(&given("argv")).items());
        let environments: Vec<Value<'t>> =
            self.owners.iter().flat_map(|owner| owner.key("environment").each()).collect();
        let environment: Vec<_> = environments.iter().flat_map(|layer| self.filled(layer).entries()).collect();
        let script = if module == "script" {
            self.variables.find("files", line.str().split(' ').next().unwrap_or(""))
        } else {
            None
        };
        self.shell.apart(|shell| {
            for (name, value) in environment {
                shell.state.set(&name, printed(&value));
            }
            if let "shell" | "raw" = module {
                shell.run(&line);
                return;
            }
            let words = if words.is_empty() { shell.split(&line) } else { words };
            if let (Some(file), Some(first)) = (script, words.first()) {
                shell.write(first.str(), shell.content_of(file), false);
            }
            shell.execute(&words, &Content::default());
        });
    }

    /// A template that is filled in.
    fn template(&mut self, path: &str, strips_lines: bool) -> Content<'t> {
        let Some(file) = self.variables.find("templates", path) else { return Content::Unknown(Cause::OutOfSight) };
        let template = self.shell.repository.text(file);
        self.shell.outcome.used.insert(file);
        // The cluster gets an object once, whichever hosts it is written on.
        let host = &self.variables.host;
        if template.str().contains("\nkind:")
            && !template.str().contains("kubeadm")
            && self.filled_for.entry(file).or_insert(host.clone()) != host
        {
            return Content::Unknown(Cause::OutOfSight);
        }
        let text = self.jinja(|jinja| jinja.render(&template, strips_lines));
        if text.as_placeholder().is_some_and(|why| why.cause == Cause::Limit) && self.bearing.has_sign(file) {
            self.shell.repository.note_bound(template.slice(0..0).place(), TEMPLATE_PAST_BOUND);
        }
        Content::Text(text)
    }

    fn copy(&mut self, arguments: &Value<'t>, is_template: bool) {
        let (source, destination) = (arguments.str_at("src"), arguments.str_at("dest"));
        let content = if is_template {
            self.template(source, arguments.key("lstrip_blocks").is_on())
        } else if arguments.key("content").is_set() {
            Content::Text(printed(&arguments.key("content")))
        } else if arguments.key("remote_src").is_on() {
            self.shell.written(source).cloned().unwrap_or_default()
        } else {
            self.variables
                .find("files", source)
                .map_or(Content::Unknown(Cause::OutOfSight), |file| self.shell.content_of(file))
        };
        let name = if destination.ends_with('/') { &source[folder_of(source).len()..] } else { "" };
        self.shell.write(&[destination, name].concat(), content, false);
    }

    fn helm(&mut self, arguments: &Value<'t>) {
        if arguments.str_at("release_state") == "absent" {
            return;
        }
        let first_of =
            |keys: [&str; 2]| keys.map(|key| arguments.key(key)).into_iter().find(Value::is_set).unwrap_or_default();
        let mut release = Release::new(arguments.str_at("chart_ref"), arguments.key("chart_ref").place());
        (release.name, release.namespace) =
            (first_of(["release_name", "name"]), first_of(["release_namespace", "namespace"]));
        release.version = arguments.key("chart_version");
        if arguments.key("reuse_values").is_on() {
            release.unseen_layer();
        }
        for path in arguments.key("values_files").each() {
            match self.variables.find("files", path.str()).filter(|_| self.shell.written(path.str()).is_none()) {
                Some(file) => {
                    self.shell.outcome.used.insert(file);
                    release.layer_file(self.shell.repository, Some(file));
                }
                None => self.shell.layer_file(&mut release, path.str()),
            }
        }
        release.layer(&first_of(["release_values", "values"]));
        for setting in arguments.key("set_values").items() {
            release.set(&setting.key("value"));
        }
        if !release.place.is_nowhere() {
            self.shell.outcome.add(release.into_item());
        }
    }

    fn k8s(&mut self, arguments: &Value<'t>) {
        self.shell.apply_url(&arguments.key("src"));
        for template in arguments.key("template").each() {
            let path = if template.type_of() == Type::Map { template.key("path") } else { template };
            if let Content::Text(text) = self.template(path.str(), false) {
                self.shell.apply(&text, "");
            }
        }
        // With a `kind` beside it, a definition only patches an object that is there.
        let definitions = ["definition", "resource_definition"].iter().flat_map(|key| arguments.key(key).each());
        for value in definitions.filter(|_| !arguments.key("kind").is_set() && arguments.str_at("state") != "patched") {
            match value.type_of() {
                // A file that is looked up as it stands is read where it lies.
                Type::String if self.shell.is_whole_file(&value) => {}
                Type::String => self.shell.apply(&value, ""),
                _ => {
                    self.shell.outcome.add(Item::new(Body::Object(value)));
                }
            }
        }
    }
}
