//! What machines are given to run: user data, and what provisioners send them.

use super::evaluator::{Action, Evaluator, Scope};
use super::value::{Data, Text, Value};
use super::wanted;
use super::writer::Writer;
use crate::machine::Content;
use crate::shell::{Shell, carriers};
use hcl_edit::expr::Expression;
use netvet_base::source::Cause;
use netvet_deploy::Deployment;
use std::collections::HashSet;

impl Action {
    fn words(&self) -> (&str, &str) {
        match self {
            Action::Boot(text) | Action::Run(text) => ("", text.str()),
            Action::Write(path, text) => (path, text.as_ref().map_or("", Text::str)),
        }
    }
}

impl<'t> Evaluator<'_, 't> {
    /// Notes what an instance does to machines.
    pub fn note_actions(&mut self, id: usize) {
        let address = self.instances[id].address.clone();
        let mut scripts: Vec<Text> = wanted::USER_DATA.iter().filter_map(|name| self.user_data(id, name)).collect();
        for part in self.nested_instances(id, "part") {
            scripts.extend(self.user_data(part, "content"));
        }
        self.actions.entry(address.clone()).or_default().extend(scripts.into_iter().map(Action::Boot));
        for provisioner in self.nested_instances(id, "provisioner") {
            let actions = self.provisioned(provisioner);
            let machine = self.host(provisioner).or_else(|| self.host(id)).unwrap_or_else(|| address.clone());
            self.actions.entry(machine).or_default().extend(actions);
        }
    }

    fn nested_instances(&mut self, id: usize, name: &str) -> Vec<usize> {
        let blocks = self.blocks_of(id, name).and_then(|blocks| blocks.items().ok()).unwrap_or_default();
        blocks.iter().filter_map(|block| if let Data::Instance(id) = block.data { Some(id) } else { None }).collect()
    }

    /// The machine undoes the encoding.
    fn user_data(&mut self, id: usize, name: &str) -> Option<Text> {
        let instance = self.instances[id].clone();
        let argument = instance.block.argument(name)?;
        let is_encoding = |name: &str| matches!(name, "base64encode" | "base64gzip");
        let plain = match &argument.expression {
            Expression::FuncCall(call) if is_encoding(call.name.name.as_str()) => call.args.get(0)?,
            plain => plain,
        };
        let scope = Scope { at: argument.place.clone(), ..instance.scope.clone() };
        let outcome = self.evaluate(plain, &scope);
        text_of(&self.or_unknown(outcome, &scope))
    }

    fn provisioned(&mut self, id: usize) -> Vec<Action> {
        let instance = self.instances[id].clone();
        let when = instance.block.argument("when").and_then(|when| when.expression.as_variable());
        match instance.block.label(0) {
            _ if when.is_some_and(|when| when.as_str() == "destroy") => Vec::new(),
            "file" => {
                let content = self.argument_of(id, "content").or_else(|| {
                    let path = self.argument_of(id, "source")?;
                    self.unclaimed_file(&path, &instance.scope).ok()
                });
                let path = self.argument_of(id, "destination").as_ref().and_then(text_of);
                Vec::from_iter(path.map(|path| Action::Write(path.str().into(), content.as_ref().and_then(text_of))))
            }
            "remote-exec" => {
                let mut paths = Vec::from_iter(self.argument_of(id, "script"));
                paths.extend(self.argument_of(id, "scripts").and_then(|paths| paths.items().ok()).unwrap_or_default());
                let files = paths.iter().filter_map(|path| self.unclaimed_file(path, &instance.scope).ok());
                let mut scripts: Vec<Value> = files.collect();
                scripts.extend(self.argument_of(id, "inline").as_ref().and_then(one_to_a_line));
                scripts.iter().filter_map(text_of).map(Action::Run).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The machine that a `connection` reaches: a resource's address, or else its host as it is written.
    fn host(&mut self, id: usize) -> Option<String> {
        let connection = *self.nested_instances(id, "connection").first()?;
        let host = self.argument_of(connection, "host")?;
        match &host.data {
            Data::Reference(target) if self.actions.contains_key(&*target.address) => Some(target.address.to_string()),
            Data::Reference(target) => Some(target.spelling()),
            _ => text_of(&host).map(|text| text.str().into()),
        }
    }

    /// Follows what was noted, and adds the items that come of it.
    pub fn set_machines_up(&mut self, deployment: &mut Deployment<'t>) {
        let (machines, file) = (std::mem::take(&mut self.actions), deployment.file);
        let (mut shell, mut seen) = (Shell::new(self.repository, file), HashSet::new());
        for (name, actions) in &machines {
            let Some(first) =
                actions.first().filter(|_| seen.insert(Vec::from_iter(actions.iter().map(Action::words))))
            else {
                continue;
            };
            let place = match first {
                Action::Boot(text) | Action::Run(text) | Action::Write(_, Some(text)) => text.place(),
                Action::Write(_, None) => self.repository.text(file).slice(0..0).place(),
            };
            shell.on(Text::computed(name, place), |shell| actions.iter().for_each(|action| act(shell, action)));
        }
        let outcome = shell.into_outcome(&mut self.resolution.findings);
        if let Some(of_machines) = outcome.finish(deployment.tool, file, self.repository, self.resolution) {
            deployment.items.extend(of_machines.items);
            deployment.missing.add(of_machines.missing);
        }
    }
}

fn act(shell: &mut Shell<'_, '_>, action: &Action) {
    if let Action::Boot(text) | Action::Run(text) | Action::Write(_, Some(text)) = action {
        shell.outcome.used.insert(text.slice(0..0).place().object.file);
    }
    match action {
        Action::Boot(text) => shell.apart(|shell| carriers::cloud_init::follow_user_data(shell, text)),
        Action::Run(script) => drop(shell.apart(|shell| shell.run(script))),
        Action::Write(path, text) => {
            shell.write(path, text.clone().map_or(Content::Unknown(Cause::OutOfSight), Content::Text), false)
        }
    }
}

fn text_of(value: &Value) -> Option<Text> {
    match &value.data {
        Data::String(text) | Data::Sketch(text) if !text.str().is_empty() => Some(text.clone()),
        _ => None,
    }
}

fn one_to_a_line(commands: &Value) -> Option<Value> {
    let mut writer = Writer::new(&commands.origin);
    for command in commands.items().ok()? {
        writer.value(&command).and_then(|()| writer.punctuation("\n")).ok()?;
    }
    writer.finish().ok()
}
