//! Functions that read files.

use crate::terraform::environments::Choice;
use crate::terraform::evaluator::{Evaluator, Scope};
use crate::terraform::modules::ReadFile;
use crate::terraform::value::{Data, Fault, Outcome, Value};
use crate::terraform::wanted;
use netvet_base::limits;
use netvet_base::paths;
use netvet_base::source::{Cause, Object, Place, Reference};
use std::rc::Rc;

impl Evaluator<'_, '_> {
    /// A path is relative to the root module. A file that is not in sight may still be there.
    pub(super) fn find(&self, path: &Value, scope: &Scope) -> Outcome<usize> {
        let frame = &self.frames[scope.frame.unwrap_or(0)];
        let path = match frame.terragrunt {
            Some(context) => self.located(context.at_its_folder(), path)?,
            None => {
                let relative = paths::join("", path.to_text()?.str());
                let copied = frame.unit_folder.filter(|_| !relative.starts_with(".."));
                let copied = copied.map(|folder| paths::join(folder, &relative));
                copied
                    .filter(|path| self.repository.find(path).is_some())
                    .unwrap_or(paths::join(frame.folder, &relative))
            }
        };
        self.repository.find(&path).ok_or(Fault::OUT_OF_SIGHT)
    }

    /// A path from `path.cwd` is relative too. One that the workspace or an unset variable completes offers a choice of
    /// the files with addresses that it could name.
    pub(super) fn settle_path(&mut self, path: &mut Value, scope: &Scope) -> Outcome<()> {
        let Data::Sketch(whole) = &path.data else { return Ok(()) };
        let start = format!("{}/", Reference::to("path").then_key("cwd").spelling());
        let text = whole.slice(if whole.str().starts_with(&start) { start.len() } else { 0 }..whole.str().len());
        match text.why_unknown().map(|unknown| unknown.cause) {
            None if text.str().len() < whole.str().len() => *path = Value::of_text(text),
            Some(Cause::Provided(of)) if matches!(&*of.address, "terraform" | "var") && of.steps.len() == 1 => {
                let (repository, from) = (self.repository, self.frames[scope.frame.unwrap_or(0)].folder);
                let pattern = paths::join(from, text.str());
                let Some((before, after)) = pattern.split_once(&of.spelling()) else { return Ok(()) };
                for file in repository.under(before) {
                    self.spend(1)?;
                    let key = repository.path(file)[before.len()..].strip_suffix(after);
                    if let Some(key) = key.filter(|key| !key.is_empty() && !key.contains('/') && !paths::is_shared(key))
                        && wanted::holds_addresses(&repository.file(file).text)
                    {
                        self.choices.insert(Choice { of: of.clone(), key: key.into() });
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// It now counts as Terraform uses it, unless it holds objects that stand alone.
    fn claim(&mut self, file: usize) {
        if !self.resolution.is_claimed(file) && !self.repository.file(file).text.contains("apiVersion") {
            self.resolution.claim(file);
        }
    }

    fn whole(&mut self, file: usize) -> Outcome<(&str, Place)> {
        let text = &self.repository.file(file).text;
        self.spend(text.len() / limits::TERRAFORM_SIZE_A_STEP)?;
        Ok((text, Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..text.len())))
    }

    pub(super) fn file(&mut self, path: &Value, scope: &Scope) -> Outcome {
        self.claim(self.find(path, scope)?);
        self.unclaimed_file(path, scope)
    }

    pub fn unclaimed_file(&mut self, path: &Value, scope: &Scope) -> Outcome {
        let file = self.find(path, scope)?;
        if let Some(read) = self.modules.read.borrow().get(&file) {
            return Ok(read.text.clone());
        }
        let (text, place) = self.whole(file)?;
        let text = Value::verbatim(text, &place.with_span(0..text.len(), true));
        self.modules.read.borrow_mut().insert(file, ReadFile { text: text.clone(), decoded: [None, None] });
        Ok(text)
    }

    pub(super) fn decode(&mut self, text: &Value, is_json: bool) -> Outcome {
        let mut read = self.modules.read.borrow_mut();
        let is_all_of = |file: &&mut ReadFile| match (&text.data, &file.text.data) {
            (Data::String(ours), Data::String(whole)) => ours.id() == whole.id() && text.used_at.is_none(),
            _ => false,
        };
        let mut unshared = None;
        let file = read.get_mut(&text.origin.object.file).filter(is_all_of);
        let decoded = file.map_or(&mut unshared, |file| &mut file.decoded[usize::from(is_json)]);
        if let Some(value) = decoded {
            return Ok(value.clone());
        }
        let value = super::decode(self.repository, text, is_json)?;
        self.spend_on(&value)?;
        Ok(decoded.insert(value).clone())
    }

    pub(super) fn template_file(&mut self, path: &Value, variables: &Value, scope: &Scope) -> Outcome {
        self.fill(self.find(path, scope)?, variables)
    }

    /// The output of the `template_file` data source, if its template is all of a file.
    pub fn rendered(&mut self, id: usize) -> Outcome {
        let template = self.argument_of(id, "template").ok_or(Fault::NOT_MODELLED)?;
        let file = Some(template.origin.object.file).filter(|_| !template.origin.is_nowhere());
        let is_whole = |&file: &usize| self.repository.file(file).text == template.str();
        let file = file.filter(is_whole).ok_or(Fault::NOT_MODELLED)?;
        let variables = self.argument_of(id, "vars").unwrap_or_else(|| Value::object(Vec::new(), &template.origin));
        self.fill(file, &variables)
    }

    fn fill(&mut self, file: usize, variables: &Value) -> Outcome {
        let bindings = variables.entries()?.into_iter().map(|(name, value)| (name.str().into(), value)).collect();
        self.claim(file);
        let (text, place) = self.whole(file)?;
        let (template, steps) = (hcl_edit::parser::parse_template(text).or(Err(Fault::NOT_MODELLED))?, text.len());
        self.spend(steps / limits::TERRAFORM_SIZE_A_STEP)?;
        let start = place.with_span(0..0, false);
        self.template(&template, Some(0), &start, &Scope { bindings, ..Scope::apart(&start) })
    }
}
