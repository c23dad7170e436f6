//! The programs that install Kubernetes, or install something in it.

use super::interpreter::Shell;
use crate::helm::Release;
use crate::machine::{Content, Distribution, Launch};
use crate::text;
use netvet_base::paths::file_name;
use netvet_base::source::{Cause, Place, Value};
use std::rc::Rc;

impl<'t> Shell<'_, 't> {
    pub(super) fn tool(&mut self, words: &[Value<'t>], input: &Content<'t>) {
        self.note_invocation(words);
        let (place, arguments) = (words[0].place(), &words[1..]);
        let has = |wanted: &str| arguments.iter().any(|word| word.str() == wanted);
        let applies = has("apply") || has("create") || has("replace");
        let starts_unit = has("start") || has("enable") || has("restart");
        match (file_name(words[0].str()), arguments.first().map_or("", Value::str)) {
            ("k3s", "kubectl") => self.tool(arguments, input),
            ("k3s", "server" | "agent") => self.launch(Distribution::K3s, place, arguments, false),
            ("rke2", "server" | "agent") => self.launch(Distribution::Rke2, place, arguments, false),
            ("k3s" | "rke2", _) => {}
            ("k3sup", command @ ("install" | "join")) => self.k3sup(place, command == "join", arguments),
            ("systemctl", _) if starts_unit && (has("rke2-agent") || has("rke2-agent.service")) => {
                self.launch(Distribution::Rke2, place, &[], true)
            }
            ("helm" | "helm3", _) => self.helm(arguments, input),
            ("cilium", "install") => self.cilium(words),
            ("kubectl" | "oc", _) if applies => self.kubectl(arguments, input),
            _ if applies && has("-f") && words[0].as_placeholder().is_some() => self.kubectl(arguments, input),
            ("kubeadm", _) => self.kubeadm(words, !has("phase") && !has("--help") && (has("init") || has("join"))),
            (program, _) if program == "az" || arguments.iter().any(|word| word.str().starts_with("--")) => {
                self.spend(self.outcome.count() / 8);
                self.outcome.add_command(words, &self.state.machine);
                self.apply_input(arguments, input);
            }
            _ => {}
        }
    }

    fn kubeadm(&mut self, words: &[Value<'t>], makes_node: bool) {
        if let Some((_, path)) = options(words).iter().find(|(name, _)| *name == "--config")
            && let Some(Content::Text(text)) = self.written(path.str()).cloned()
            && !text.str().contains("Subnet")
            && !self.is_whole_file(&text)
        {
            // A file that only pulls images or signs a certificate says nothing of the cluster's ranges.
            if makes_node {
                self.apply(&text, path.str());
            } else if !self.state.machine.is_node {
                self.outcome.forget(path.str());
            }
        }
        if makes_node {
            self.state.machine.is_node = true;
            self.pass_on_proxy(false);
            self.outcome.add_command(words, &self.state.machine);
        }
    }

    /// k3s's or RKE2's own script. Its arguments follow those in a variable.
    pub(super) fn install(&mut self, distribution: Distribution, place: Place, arguments: &[Value<'t>]) {
        let name = distribution.name().to_ascii_uppercase();
        let variable = self.state.get(&format!("INSTALL_{name}_EXEC"));
        let mut words = if variable.is_set() { self.split(&variable) } else { Vec::new() };
        words.extend_from_slice(arguments);
        let is_agent = match distribution {
            Distribution::K3s => {
                self.state.get("K3S_URL").is_set() && words.first().is_none_or(|word| word.str() != "server")
            }
            Distribution::Rke2 => self.state.get("INSTALL_RKE2_TYPE").str() == "agent",
        };
        self.launch(distribution, place, &words, is_agent);
    }

    /// A script that is out of sight may still be known for an installer, by its name or by what it is given.
    pub(super) fn unseen_script(&mut self, script: &Value<'t>, arguments: &[Value<'t>]) {
        let is_set =
            |prefix: &str| self.state.variables.iter().any(|(name, value)| name.starts_with(prefix) && value.is_set());
        // The installer leaves these beside the program.
        let removes = ["killall", "uninstall"].iter().any(|word| script.str().contains(word));
        let could_install = !removes && (script.str().contains("install") || !script.str().contains('.'));
        let sets_ranges = arguments.iter().any(|word| word.str().starts_with("--cluster-cidr"));
        if could_install && is_set("INSTALL_RKE2_") {
            self.install(Distribution::Rke2, script.place(), arguments);
        } else if could_install
            && (is_set("INSTALL_K3S_") || sets_ranges)
            && self.state.machine.setups.iter().all(|setup| setup.launch.is_none())
        {
            self.install(Distribution::K3s, script.place(), arguments);
        }
    }

    pub fn launch(&mut self, distribution: Distribution, place: Place, words: &[Value<'t>], is_agent: bool) {
        let command = words.first().map_or("", Value::str);
        let arguments = words[usize::from(matches!(command, "server" | "agent"))..].to_vec();
        let server = self.state.get(&format!("{}_URL", distribution.name().to_ascii_uppercase()));
        let launch = Launch { place, is_agent: is_agent || command == "agent", arguments, server };
        // A script that is a list of what to type sets up one machine after another.
        let follows_another = |earlier: &Launch<'t>| {
            let has_flags = |launch: &Launch<'t>| !launch.arguments.is_empty() || launch.server.is_set();
            has_flags(&launch) && (has_flags(earlier) || earlier.is_agent != launch.is_agent)
        };
        let machine = &mut self.state.machine;
        if !machine.name.is_set() {
            for setup in machine.setups.iter().filter(|setup| setup.launch.as_ref().is_some_and(follows_another)) {
                let at = setup.launch.as_ref().map_or(0, |earlier| earlier.place.span.start);
                self.outcome.add_setup(&format!("{}:{at}", self.repository.path(self.file)), setup.clone());
            }
        }
        let is_one_machine = machine.name.is_set();
        machine.change_setups(|setup| setup.start(distribution, launch.clone(), is_one_machine));
        self.spend(64);
        self.pass_on_proxy(false);
    }

    fn k3sup(&mut self, place: Place, joins: bool, arguments: &[Value<'t>]) {
        let option = |names: &[&str]| {
            options(arguments).into_iter().rfind(|(name, _)| names.contains(name)).map(|(_, value)| value)
        };
        let words = option(&["--k3s-extra-args"]).map_or(Vec::new(), |text| self.split(&text));
        let is_agent = joins && !arguments.iter().any(|word| word.str() == "--server");
        let server = option(&["--server-ip", "--server-host"])
            .unwrap_or_else(|| Value::placeholder(Cause::OutOfSight, "", place.clone()));
        self.on(option(&["--ip", "--host"]).unwrap_or_default(), |shell| {
            if joins {
                let [scheme, port] = ["https://", ":6443"].map(|text| Value::computed(text, server.place()));
                shell.state.set("K3S_URL", text::joined(&[scheme, server, port], ""));
            }
            shell.launch(Distribution::K3s, place, &words, is_agent);
        });
    }

    /// States the proxy variables that are set.
    pub fn pass_on_proxy(&mut self, is_of_runtime: bool) {
        let is_of_proxy =
            |(name, value): &(&Rc<str>, &Value<'t>)| value.is_set() && name.to_ascii_uppercase().ends_with("_PROXY");
        let variables: Vec<_> =
            self.state.variables.iter().filter(is_of_proxy).map(|(name, value)| (&**name, value.clone())).collect();
        if let Some(place) = variables.first().map(|(_, value)| value.place()) {
            let mut variables = Value::map(place, variables);
            // The list may be in the machine's own environment.
            if !is_of_runtime {
                variables.mark_partial(Cause::OutOfSight.at(variables.place()));
            }
            self.outcome.add_environment(variables, is_of_runtime);
        }
    }

    fn kubectl(&mut self, arguments: &[Value<'t>], input: &Content<'t>) {
        self.apply_input(arguments, input);
        for word in arguments {
            self.apply_url(word);
        }
    }

    /// Flannel's published manifest has the range that its chart has by default.
    pub fn apply_url(&mut self, url: &Value<'t>) {
        let is_published = ["flannel-io/flannel/", "coreos/flannel/"].iter().any(|home| url.str().contains(home));
        if is_published && url.str().ends_with("/kube-flannel.yml") {
            self.outcome.add(Release::new("flannel", url.place()).into_item());
        } else if let Some(cni) =
            ["calico", "weave", "cilium"].iter().find(|cni| url.str().contains(**cni) && url.str().contains(".y"))
        {
            self.outcome.note_cni(cni);
        }
    }

    fn apply_input(&mut self, arguments: &[Value<'t>], input: &Content<'t>) {
        let reads_input =
            arguments.iter().any(|word| matches!(word.str().rsplit('=').next(), Some("-" | "-f-" | "/dev/stdin")));
        if reads_input && let Content::Text(text) = input {
            self.apply(text, "");
        }
        // As in `-f <(cat <<EOF …)`.
        for text in arguments.iter().filter(|word| word.str().contains('\n')) {
            self.apply(text, "");
        }
    }
}

/// Each option with the value that it has if it takes one.
pub(super) fn options<'w, 't>(words: &'w [Value<'t>]) -> Vec<(&'w str, Value<'t>)> {
    let option = |(index, word): (usize, &'w Value<'t>)| match word.str().split_once('=') {
        Some((name, value)) => (name, text::part(word, value)),
        None => (word.str(), words.get(index + 1).cloned().unwrap_or_default()),
    };
    words.iter().enumerate().filter(|(_, word)| word.str().starts_with('-')).map(option).collect()
}
