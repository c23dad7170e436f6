//! Expressions that choose among others: `? :`, `try` and `can`.

use super::evaluator::{Evaluator, Scope};
use super::types::Type;
use super::value::{Data, Fault, Mapping, Outcome, Sequence, Value};
use hcl_edit::expr::{Conditional, Expression, FuncCall, TraversalOperator};
use netvet_base::source::Place;

impl Evaluator<'_, '_> {
    /// The branch that is not taken has a say in the type, and its faults do not count.
    pub fn conditional(&mut self, conditional: &Conditional, scope: &Scope) -> Outcome {
        let (taken, passed_over) = match self.evaluate(&conditional.cond_expr, scope)?.to_bool()? {
            true => (&conditional.true_expr, &conditional.false_expr),
            false => (&conditional.false_expr, &conditional.true_expr),
        };
        let chosen = self.evaluate(taken, scope)?;
        let other = match self.evaluate(passed_over, scope) {
            Ok(other) => other,
            Err(_) if is_look_up(passed_over) => return Ok(chosen),
            Err(fault) => Value::unknown(fault.cause(), &chosen.origin),
        };
        self.spend_on(&chosen)?;
        self.spend_on(&other)?;
        self.may_have_failed |= hides_its_type(&chosen, taken) || hides_its_type(&other, passed_over);
        let converted = Type::common([&chosen, &other])?.convert(&chosen)?;
        let may_be_set = other.is(Sequence::Unordered) || (!other.is(Sequence::Set) && self.is_set(passed_over, scope));
        match converted.members() {
            Ok(members) if may_be_set && chosen.is(Sequence::Tuple) && members.len() > 1 => {
                Ok(Value::sequence(Sequence::Unordered, members, &chosen.origin))
            }
            _ => Ok(converted),
        }
    }

    /// Whether an expression is plainly a set, whatever its value.
    fn is_set(&self, expression: &Expression, scope: &Scope) -> bool {
        match expression {
            Expression::Parenthesis(inner) => self.is_set(inner.inner(), scope),
            Expression::Conditional(inner) => {
                self.is_set(&inner.true_expr, scope) || self.is_set(&inner.false_expr, scope)
            }
            Expression::FuncCall(call) => {
                matches!(call.name.name.as_str(), "set" | "toset" | "setunion" | "setintersection" | "setsubtract")
            }
            _ => self.constraint(expression, scope).is_some_and(|of| of.is_func_call() && self.is_set(of, scope)),
        }
    }

    /// The `type` of the variable that an expression names.
    fn constraint(&self, expression: &Expression, scope: &Scope) -> Option<&Expression> {
        let traversal = expression.as_traversal()?;
        let [step] = &traversal.operators[..] else { return None };
        let TraversalOperator::GetAttr(name) = step.value() else { return None };
        let name = format!("{}.{}", traversal.expr.as_variable()?.as_str(), name.as_str());
        Some(&self.frames[scope.frame?].module.blocks.get(&name)?.argument("type")?.expression)
    }

    /// `try` and `can`.
    pub fn attempt(&mut self, call: &FuncCall, place: &Place, scope: &Scope) -> Outcome {
        let is_can = call.name.name.as_str() == "can";
        let answer = |answer| Ok(Value::new(Data::Bool(answer), place));
        for expression in call.args.iter() {
            let before = std::mem::take(&mut self.may_have_failed);
            let outcome = self.evaluate(expression, scope);
            let may_have_failed = std::mem::replace(&mut self.may_have_failed, before);
            let value = match outcome {
                Err(Fault::Invalid | Fault::Refused(..)) => continue,
                Ok(_) if may_have_failed => return Err(Fault::NOT_MODELLED),
                outcome => outcome?,
            };
            // A reference may name something that is not there.
            let is_there = value.is_known() || (value.extent().depth > 0 && is_look_up(expression));
            return match is_can {
                true if is_there || matches!(value.data, Data::Instance(_)) => answer(true),
                true => Err(Fault::NOT_MODELLED),
                false => Ok(value),
            };
        }
        if is_can { answer(false) } else { Err(Fault::Invalid) }
    }
}

/// Its type may clash with the other branch's, unseen.
fn hides_its_type(value: &Value, expression: &Expression) -> bool {
    match &value.data {
        Data::Null => !expression.is_null(),
        Data::Sequence(kind, items) if items.parts.is_empty() => *kind != Sequence::Tuple,
        Data::Mapping(kind, entries) if entries.parts.is_empty() => *kind != Mapping::Object,
        _ => !value.extent().is_traceable,
    }
}

fn is_look_up(expression: &Expression) -> bool {
    expression.is_variable() || expression.as_traversal().is_some_and(|traversal| traversal.expr.is_variable())
}
