//! Quoted templates, heredocs and template files.

use super::evaluator::{Evaluator, Scope};
use super::hcl;
use super::value::{Data, Fault, Outcome, Sequence, Value};
use super::white_space::{self, Strips, body, branches, lines, stripped, strips_at};
use super::writer::Writer;
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Template};
use hcl_edit::{Span, Spanned};
use netvet_base::limits;
use netvet_base::source::{Place, range_of};

struct Output {
    writer: Writer,
    /// What each line of a heredoc or a file loses. A quoted template has no lines.
    margin: Option<usize>,
}

impl Evaluator<'_, '_> {
    /// `"${x}"` is `x` itself, of whatever type.
    pub fn template(&mut self, template: &Template, margin: Option<usize>, place: &Place, scope: &Scope) -> Outcome {
        if let Some(Element::Interpolation(only)) = template.as_single_element() {
            return self.evaluate(&only.expr, scope);
        }
        let mut output = Output { writer: Writer::new(place), margin };
        self.write(template, (false, false), &mut output, scope)?;
        let value = output.writer.finish()?;
        self.spend_on(&value)?;
        Ok(value)
    }

    pub fn heredoc(&mut self, template: &Template, place: &Place, scope: &Scope) -> Outcome {
        self.spend(template.span().unwrap_or_default().len() / limits::TERRAFORM_SIZE_A_STEP)?;
        let source = self.source(scope);
        let is_indented = source.get(place.span.clone()).is_some_and(|opener| opener.starts_with("<<-"));
        let margin = if is_indented { white_space::margin(source, template) } else { 0 };
        self.template(template, Some(margin), place, scope)
    }

    fn write(&mut self, template: &Template, strips: Strips, output: &mut Output, scope: &Scope) -> Outcome<()> {
        for (position, element) in template.iter().enumerate() {
            self.spend(1)?;
            match element {
                Element::Literal(literal) => {
                    self.write_literal(literal, strips_at(template, position, strips), output, scope)?
                }
                Element::Interpolation(interpolation) => {
                    output.writer.value(&self.evaluate(&interpolation.expr, scope)?)?
                }
                Element::Directive(directive) => {
                    self.nested(&mut |this| {
                        match &**directive {
                            Directive::If(condition) => this.write_if(condition, output, scope)?,
                            Directive::For(repetition) => this.write_for(repetition, output, scope)?,
                        }
                        Ok(Value::new(Data::Null, &scope.at))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn write_literal(
        &mut self,
        literal: &Spanned<String>,
        strips: Strips,
        output: &mut Output,
        scope: &Scope,
    ) -> Outcome<()> {
        let span = literal.span().unwrap_or_default();
        self.spend(span.len() / limits::TERRAFORM_SIZE_A_STEP)?;
        let source = self.source(scope);
        let place = |text, is_verbatim| scope.at.with_span(range_of(source, text), is_verbatim);
        let Some(margin) = output.margin else {
            return match hcl::spelling(source, span.clone(), literal).map(|written| stripped(written, strips)) {
                Some(written) => output.writer.verbatim(written, place(written, true)),
                None => output.writer.computed(stripped(literal, strips), &scope.at.with_span(span, false)),
            };
        };
        for line in lines(source, span, strips) {
            let text = line.without(margin);
            if text.contains("$${") || text.contains("%%{") {
                output.writer.computed(&text.replace("$${", "${").replace("%%{", "%{"), &place(text, false))?;
            } else {
                output.writer.verbatim(text, place(text, true))?;
            }
        }
        Ok(())
    }

    fn write_if(&mut self, directive: &IfDirective, output: &mut Output, scope: &Scope) -> Outcome<()> {
        let branches = branches(directive);
        match (self.evaluate(&directive.if_expr.cond_expr, scope)?.to_bool(), &branches[..]) {
            (Ok(true), [(branch, strips), ..]) | (Ok(false), [_, (branch, strips)]) => {
                self.write(branch, *strips, output, scope)
            }
            (Ok(_), _) => Ok(()),
            (Err(Fault::Unknown(_)), _) => self.write_unsure(&branches, output, scope),
            (Err(fault), _) => Err(fault),
        }
    }

    fn write_for(&mut self, directive: &ForDirective, output: &mut Output, scope: &Scope) -> Outcome<()> {
        let (head, (body, strips)) = (&directive.for_expr, body(directive));
        let collection = self.evaluate(&head.collection_expr, scope)?;
        output.writer.is_exact &= !collection.is(Sequence::Unordered);
        let (key, name) = (head.key_var.as_ref().map(|key| key.as_str()), head.value_var.as_str());
        match self.turns(&collection, key, name, scope) {
            Err(Fault::Unknown(cause)) => {
                let unknown = Value::unknown(cause, &scope.at);
                self.write_unsure(
                    &[(body, strips)],
                    output,
                    &scope.with(key.unwrap_or(name), unknown.clone()).with(name, unknown),
                )
            }
            turns => turns?.iter().try_for_each(|scope| self.write(body, strips, output, scope)),
        }
    }

    /// Text that may or may not be there stays under a condition, which readers know to leave unjudged.
    fn write_unsure(&mut self, branches: &[(&Template, Strips)], output: &mut Output, scope: &Scope) -> Outcome<()> {
        output.writer.is_exact = false;
        for (position, (branch, _)) in branches.iter().enumerate() {
            output.writer.punctuation(if position == 0 { "{% if … %}" } else { "{% else %}" })?;
            self.write(branch, (false, false), output, scope).map_err(|fault| match fault {
                Fault::Limit(_) => fault,
                _ => Fault::NOT_MODELLED,
            })?;
        }
        output.writer.punctuation("{% endif %}")
    }
}
