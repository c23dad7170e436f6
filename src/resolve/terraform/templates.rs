//! Quoted templates, heredocs and template files.

use super::evaluator::{Evaluator, Scope};
use super::value::{Data, Fault, Outcome, Sequence, Value};
use super::writer::Writer;
use crate::limits;
use crate::source::{Place, range_of};
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};
use hcl_edit::{Span, Spanned};

/// Whether the markers before and after some text strip its white space.
type Margins = (bool, bool);

impl Evaluator<'_, '_> {
    /// `"${x}"` is `x` itself, of whatever type.
    pub fn quoted(&mut self, template: &Template, place: &Place, scope: &Scope) -> Outcome {
        match template.as_single_element() {
            Some(Element::Interpolation(only)) => self.evaluate(&only.expr, scope),
            _ => self.template(template, place, scope),
        }
    }

    pub fn template(&mut self, template: &Template, place: &Place, scope: &Scope) -> Outcome {
        let mut writer = Writer::new(place);
        self.write(template, (false, false), &mut writer, scope)?;
        let value = writer.finish()?;
        self.spend_on(&value)?;
        Ok(value)
    }

    fn write(&mut self, template: &Template, margins: Margins, writer: &mut Writer, scope: &Scope) -> Outcome<()> {
        for (position, element) in template.iter().enumerate() {
            self.spend(1)?;
            match element {
                Element::Literal(literal) => {
                    let before = position.checked_sub(1).and_then(|before| template.get(before));
                    let start = before.map_or(margins.0, |before| outer_markers(before).1.strip_end());
                    let end =
                        template.get(position + 1).map_or(margins.1, |after| outer_markers(after).0.strip_start());
                    self.write_literal(literal, (start, end), writer, scope)?;
                }
                Element::Interpolation(interpolation) => writer.value(&self.evaluate(&interpolation.expr, scope)?)?,
                Element::Directive(directive) => {
                    self.nested(&mut |this| {
                        match &**directive {
                            Directive::If(condition) => this.write_if(condition, writer, scope)?,
                            Directive::For(repetition) => this.write_for(repetition, writer, scope)?,
                        }
                        Ok(Value::new(Data::Null, &scope.at))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Line by line, since a heredoc's margin is gone from each.
    fn write_literal(
        &mut self,
        literal: &Spanned<String>,
        margins: Margins,
        writer: &mut Writer,
        scope: &Scope,
    ) -> Outcome<()> {
        self.spend(literal.len() / limits::TERRAFORM_SIZE_A_STEP)?;
        let (source, span) = (self.source(scope), literal.span().unwrap_or_default());
        let written: Vec<&str> = source.get(span.clone()).unwrap_or("").split_inclusive('\n').collect();
        let parsed: Vec<&str> = literal.split_inclusive('\n').collect();
        // Terraform strips within one line of the source, and a quoted template has only one.
        let is_escaped = written.len() < parsed.len();
        let lines = if is_escaped { vec![literal.as_str()] } else { parsed };
        for (index, line) in lines.iter().enumerate() {
            let kept = if margins.0 && index == 0 { line.trim_start() } else { line };
            let kept = if margins.1 && index + 1 == lines.len() { kept.trim_end() } else { kept };
            match written.get(index).filter(|written| written.ends_with(line)) {
                Some(written) => {
                    let start = range_of(source, written).end - line.len() + range_of(line, kept).start;
                    writer.verbatim(kept, scope.at.with_span(start..start + kept.len(), true))?;
                }
                None => {
                    let span = written.get(index).map_or(span.clone(), |written| range_of(source, written.trim_end()));
                    writer.computed(kept, &scope.at.with_span(span, false))?;
                }
            }
        }
        Ok(())
    }

    fn write_if(&mut self, directive: &IfDirective, writer: &mut Writer, scope: &Scope) -> Outcome<()> {
        let IfDirective { if_expr: first, else_expr: second, endif_expr: end, .. } = directive;
        let middle = second.as_ref().map_or(end.strip, |second| second.strip);
        let margins = (first.strip.strip_end(), middle.strip_start());
        match (self.evaluate(&first.cond_expr, scope)?.to_bool(), second) {
            (Ok(true), _) => self.write(&first.template, margins, writer, scope),
            (Ok(false), Some(second)) => {
                self.write(&second.template, (middle.strip_end(), end.strip.strip_start()), writer, scope)
            }
            (Ok(false), None) => Ok(()),
            (Err(Fault::Unknown), _) => {
                let branches = [&first.template].into_iter().chain(second.as_ref().map(|second| &second.template));
                self.write_unsure(&branches.collect::<Vec<_>>(), writer, scope)
            }
            (Err(fault), _) => Err(fault),
        }
    }

    fn write_for(&mut self, directive: &ForDirective, writer: &mut Writer, scope: &Scope) -> Outcome<()> {
        let (head, end) = (&directive.for_expr, &directive.endfor_expr);
        let collection = self.evaluate(&head.collection_expr, scope)?;
        writer.is_exact &= !collection.is(Sequence::Unordered);
        let (key, name) = (head.key_var.as_ref().map(|key| key.as_str()), head.value_var.as_str());
        match self.turns(&collection, key, name, scope) {
            Err(Fault::Unknown) => {
                let unknown = Value::unknown(&scope.at);
                self.write_unsure(
                    &[&head.template],
                    writer,
                    &scope.with(key.unwrap_or(name), unknown.clone()).with(name, unknown),
                )
            }
            turns => {
                let margins = (head.strip.strip_end(), end.strip.strip_start());
                turns?.iter().try_for_each(|scope| self.write(&head.template, margins, writer, scope))
            }
        }
    }

    /// Text that may or may not be there stays under a condition, which readers know to leave unjudged.
    fn write_unsure(&mut self, branches: &[&Template], writer: &mut Writer, scope: &Scope) -> Outcome<()> {
        writer.is_exact = false;
        for (position, branch) in branches.iter().enumerate() {
            writer.punctuation(if position == 0 { "{% if … %}" } else { "{% else %}" })?;
            self.write(branch, (false, false), writer, scope).map_err(|fault| match fault {
                Fault::Limit(_) => fault,
                _ => Fault::Unknown,
            })?;
        }
        writer.punctuation("{% endif %}")
    }
}

/// The first and the last marker of an element.
fn outer_markers(element: &Element) -> (Strip, Strip) {
    match element {
        Element::Literal(_) => (Strip::None, Strip::None),
        Element::Interpolation(interpolation) => (interpolation.strip, interpolation.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(condition) => (condition.if_expr.strip, condition.endif_expr.strip),
            Directive::For(repetition) => (repetition.for_expr.strip, repetition.endfor_expr.strip),
        },
    }
}
