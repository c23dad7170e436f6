//! `helm install` and `cilium install`, with their layers of values.

use super::interpreter::Shell;
use super::tools::options;
use crate::helm::Release;
use crate::machine::Content;
use netvet_base::source::Value;

/// Helm's options that take the next word, other than those that give values.
const HELM_OPTIONS: &[&str] = &[
    "--api-versions",
    "--ca-file",
    "--cert-file",
    "--description",
    "--history-max",
    "--key-file",
    "--keyring",
    "--kube-apiserver",
    "--kube-as-group",
    "--kube-as-user",
    "--kube-ca-file",
    "--kube-context",
    "--kube-token",
    "--kube-version",
    "--kubeconfig",
    "--labels",
    "--name-template",
    "--output",
    "--output-dir",
    "--password",
    "--post-renderer",
    "--post-renderer-args",
    "--registry-config",
    "--repo",
    "--repository-cache",
    "--repository-config",
    "--show-only",
    "--timeout",
    "--username",
    "-a",
    "-l",
    "-o",
    "-s",
];

impl<'t> Shell<'_, 't> {
    pub(super) fn helm(&mut self, arguments: &[Value<'t>], input: &Content<'t>) {
        let takes_value = |word: &str| {
            !word.contains('=')
                && (word.starts_with("--set")
                    || HELM_OPTIONS.contains(&word)
                    || matches!(word, "-n" | "--namespace" | "-f" | "--values" | "--version"))
        };
        let is_operand = |&index: &usize| {
            !arguments[index].str().starts_with('-') && (index == 0 || !takes_value(arguments[index - 1].str()))
        };
        let operands: Vec<&Value<'t>> =
            (0..arguments.len()).filter(is_operand).map(|index| &arguments[index]).collect();
        let (name, chart, others) = match &operands[..] {
            [command, ..] if !matches!(command.str(), "install" | "upgrade" | "template") => return,
            [_, name, chart, others @ ..] => (Value::clone(name), chart, others),
            [_, chart] => (Value::default(), chart, &[][..]),
            _ => return,
        };
        let mut release = Release::new(chart.str(), chart.place());
        release.name = name;
        // A chart in the repository has values of its own.
        if !others.is_empty() || chart.str().starts_with(['.', '/', '$']) {
            release.unseen_layer();
        }
        self.add_release(release, arguments, input);
    }

    /// Cilium's own command works out some values from the cluster that it finds.
    pub(super) fn cilium(&mut self, words: &[Value<'t>]) {
        let mut release = Release::new("cilium", words[0].place());
        release.unseen_layer();
        self.add_release(release, &words[1..], &Content::default());
    }

    fn add_release(&mut self, mut release: Release<'t>, arguments: &[Value<'t>], input: &Content<'t>) {
        let options = options(arguments);
        if options.iter().any(|(name, _)| name.ends_with("reuse-values")) {
            release.unseen_layer();
        }
        for (_, path) in options.iter().filter(|(name, _)| matches!(*name, "-f" | "--values" | "--helm-values")) {
            match path.str() {
                "-" => self.layer(&mut release, input),
                text if text.contains('\n') => self.layer(&mut release, &Content::Text(path.clone())),
                paths => paths.split(',').for_each(|path| self.layer_file(&mut release, path)),
            }
        }
        release.set_options(self.repository, &options);
        for (name, value) in options {
            match name {
                "--post-renderer" => release.unmodelled_layer(),
                "-n" | "--namespace" => release.namespace = value,
                "--version" => release.version = value,
                _ => {}
            }
        }
        self.outcome.add(release.into_item());
    }

    pub fn layer_file(&mut self, release: &mut Release<'t>, path: &str) {
        match self.written(path).cloned() {
            Some(content) => {
                self.outcome.forget(path);
                self.layer(release, &content);
            }
            None => {
                let file = self.find(path);
                self.outcome.used.extend(file);
                release.layer_file(self.repository, file);
            }
        }
    }

    fn layer(&mut self, release: &mut Release<'t>, content: &Content<'t>) {
        match content {
            Content::Text(text) => {
                self.outcome.used.insert(text.slice(0..0).place().object.file);
                release.layer_text(self.repository, text);
            }
            _ => release.unseen_layer(),
        }
    }
}
