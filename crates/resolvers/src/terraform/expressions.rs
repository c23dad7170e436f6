//! HCL's expressions.

use super::evaluator::{Evaluator, Scope};
use super::hcl;
use super::scalars;
use super::value::{Data, Fault, Mapping, Outcome, Sequence, Value};
use hcl_edit::Span;
use hcl_edit::expr::{BinaryOp, BinaryOperator, Expression, ForExpr, Object, ObjectKey, UnaryOp, UnaryOperator};
use netvet_base::limits;
use netvet_base::source::Place;
use std::collections::BTreeMap;
use std::ops::Range;

/// How far a place looks for the end of its line.
const UNDERLINED_BYTES: usize = 400;

impl Evaluator<'_, '_> {
    /// Never `Fault::Unknown`: that becomes a value, so that what is around it stays known.
    pub fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> Outcome {
        self.spend(1)?;
        let place = self.place(expression.span().unwrap_or(scope.at.span.clone()), scope);
        match self.nested(&mut |this| this.evaluate_at(expression, &place, scope)) {
            Err(Fault::Unknown(cause)) => {
                self.may_have_failed = true;
                Ok(Value::unknown(cause, &place))
            }
            outcome => outcome?.within_limits(),
        }
    }

    /// Every recursion goes through here.
    pub fn nested(&mut self, work: &mut dyn FnMut(&mut Self) -> Outcome) -> Outcome {
        if self.depth >= limits::TERRAFORM_DEPTH {
            return Err(Fault::Limit("expressions and references nest more than 200 deep"));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    /// The text of the file that a scope's expressions stand in.
    pub fn source(&self, scope: &Scope) -> &str {
        &self.repository.file(scope.at.object.file).text
    }

    /// The first line of a span.
    fn place(&self, span: Range<usize>, scope: &Scope) -> Place {
        let bytes = self.source(scope).as_bytes().get(span.clone()).unwrap_or_default();
        let length = memchr::memchr2(b'\n', b'\r', &bytes[..bytes.len().min(UNDERLINED_BYTES)]).unwrap_or(bytes.len());
        scope.at.with_span(span.start..span.start + length, false)
    }

    /// Each level of nesting has this on the stack, so it keeps next to no values of its own.
    fn evaluate_at(&mut self, expression: &Expression, place: &Place, scope: &Scope) -> Outcome {
        match expression {
            Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) => self.plain(expression, place, scope),
            Expression::String(text) => {
                let between_quotes =
                    expression.span().map_or(place.span.clone(), |quoted| quoted.start + 1..quoted.end - 1);
                self.literal(text, between_quotes, scope)
            }
            Expression::StringTemplate(template) => self.template(template, None, place, scope),
            Expression::HeredocTemplate(heredoc) => self.heredoc(&heredoc.template, place, scope),
            Expression::Array(items) => {
                let items: Outcome<_> = items.iter().map(|item| self.evaluate(item, scope)).collect();
                items.map(|items| Value::sequence(Sequence::Tuple, items, place))
            }
            Expression::Object(object) => self.object(object, place, scope),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), scope),
            Expression::Variable(name) => self.name(name.as_str(), &[], scope).map(|(value, _)| value.used_at(place)),
            Expression::Traversal(traversal) => self.traversal(traversal, scope).map(|value| value.used_at(place)),
            Expression::Conditional(conditional) => self.conditional(conditional, scope),
            Expression::FuncCall(call) => self.call(call, place, scope),
            Expression::ForExpr(comprehension) => self.comprehension(comprehension, place, scope),
            Expression::BinaryOp(operation) => self.binary(operation, place, scope),
            Expression::UnaryOp(operation) => self.unary(operation, scope),
        }
    }

    /// A null, a boolean or a number.
    fn plain(&self, expression: &Expression, place: &Place, scope: &Scope) -> Outcome {
        let data = match expression {
            Expression::Bool(value) => Data::Bool(*value.value()),
            Expression::Number(_) => {
                let written = self.source(scope).get(place.span.clone()).unwrap_or("").replace([' ', '\t'], "");
                Data::Number(scalars::parse_number(&written).or(Err(Fault::NOT_MODELLED))?)
            }
            _ => Data::Null,
        };
        Ok(Value::new(data, &place.with_span(place.span.clone(), true)))
    }

    fn unary(&mut self, operation: &UnaryOp, scope: &Scope) -> Outcome {
        let operand = self.evaluate(&operation.expr, scope)?;
        Ok(operand.with(match operation.operator.value() {
            UnaryOperator::Neg => scalars::number(-operand.to_number()?)?,
            UnaryOperator::Not => Data::Bool(!operand.to_bool()?),
        }))
    }

    fn literal(&mut self, parsed: &str, span: Range<usize>, scope: &Scope) -> Outcome {
        self.spend(parsed.len() / limits::TERRAFORM_SIZE_A_STEP)?;
        Ok(match hcl::spelling(self.source(scope), span.clone(), parsed) {
            Some(written) => Value::verbatim(written, &scope.at.with_span(span, true)),
            None => Value::string(parsed, &scope.at.with_span(span, false)),
        })
    }

    fn object(&mut self, object: &Object, place: &Place, scope: &Scope) -> Outcome {
        let mut entries = Vec::new();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => self.literal(name.as_str(), name.span().unwrap_or_default(), scope)?,
                ObjectKey::Expression(Expression::Null(_)) => Value::string("null", place),
                ObjectKey::Expression(key) => self.evaluate(key, scope)?.stringified()?,
            };
            entries.push((key, self.evaluate(value.expr(), scope)?));
        }
        Ok(Value::mapping(Mapping::Object, entries, place))
    }

    fn binary(&mut self, operation: &BinaryOp, place: &Place, scope: &Scope) -> Outcome {
        use BinaryOperator::{And, Div, Eq, Greater, GreaterEq, Less, LessEq, Minus, Mod, Mul, NotEq, Or, Plus};
        let operator = *operation.operator.value();
        if matches!(operator, And | Or) {
            return Ok(Value::new(Data::Bool(self.logical(operation, operator == Or, scope)?), place));
        }
        let (left, right) = (self.evaluate(&operation.lhs_expr, scope)?, self.evaluate(&operation.rhs_expr, scope)?);
        let data = match operator {
            Eq | NotEq => {
                self.spend_on(&left)?;
                Data::Bool(left.equals(&right)? == (operator == Eq))
            }
            Less => Data::Bool(left.to_number()? < right.to_number()?),
            LessEq => Data::Bool(left.to_number()? <= right.to_number()?),
            Greater => Data::Bool(left.to_number()? > right.to_number()?),
            GreaterEq => Data::Bool(left.to_number()? >= right.to_number()?),
            Plus => scalars::number(left.to_exact()? + right.to_exact()?)?,
            Minus => scalars::number(left.to_exact()? - right.to_exact()?)?,
            Mul => scalars::number(left.to_exact()? * right.to_exact()?)?,
            Div => scalars::number(left.to_exact()? / right.to_exact()?)?,
            Mod | And | Or => scalars::number(left.to_exact()? % right.to_exact()? + 0.0)?,
        };
        let named = [left, right].into_iter().find(|operand| operand.used_at.is_some());
        Ok(named.map_or_else(|| Value::new(data.clone(), place), |operand| operand.with(data.clone())))
    }

    /// One operand with the `deciding` value settles it, whatever the other is.
    fn logical(&mut self, operation: &BinaryOp, deciding: bool, scope: &Scope) -> Outcome<bool> {
        let mut outcome = Ok(!deciding);
        for operand in [&operation.lhs_expr, &operation.rhs_expr] {
            match self.evaluate(operand, scope).map(|operand| operand.to_bool()) {
                Ok(Ok(value)) if value == deciding => return Ok(deciding),
                Ok(Ok(_)) => {}
                Ok(Err(Fault::Invalid)) => return Err(Fault::NOT_MODELLED),
                Err(limit @ Fault::Limit(_)) => return Err(limit),
                // Releases differ on whether a fault in one operand fails the whole.
                _ => (outcome, self.may_have_failed) = (Err(Fault::NOT_MODELLED), true),
            }
        }
        outcome
    }

    /// The scope of each turn of a `for`.
    pub fn turns(&mut self, collection: &Value, key: Option<&str>, name: &str, scope: &Scope) -> Outcome<Vec<Scope>> {
        let pairs = collection.pairs()?;
        self.spend(pairs.len() * (1 + scope.bindings.len()))?;
        let turn = |(index, value)| key.map_or_else(|| scope.clone(), |key| scope.with(key, index)).with(name, value);
        Ok(pairs.into_iter().map(turn).collect())
    }

    fn comprehension(&mut self, comprehension: &ForExpr, place: &Place, scope: &Scope) -> Outcome {
        let collection = self.evaluate(&comprehension.intro.collection_expr, scope)?;
        let Some(least) = collection.least.as_ref().filter(|_| comprehension.key_expr.is_none()) else {
            return self.go_through(&collection, comprehension, place, scope);
        };
        self.may_have_failed = true;
        let least = self.go_through(least, comprehension, place, scope)?;
        Ok(Value::unknown(collection.cause(), place).at_least(Some(least)))
    }

    fn go_through(&mut self, collection: &Value, comprehension: &ForExpr, place: &Place, scope: &Scope) -> Outcome {
        let intro = &comprehension.intro;
        let kind = if collection.is(Sequence::Unordered) { Sequence::Unordered } else { Sequence::Tuple };
        let (mut items, mut groups) = (Vec::new(), BTreeMap::new());
        for scope in
            self.turns(collection, intro.key_var.as_ref().map(|key| key.as_str()), intro.value_var.as_str(), scope)?
        {
            if let Some(condition) = &comprehension.cond
                && !self.evaluate(&condition.expr, &scope)?.to_bool()?
            {
                continue;
            }
            let value = self.evaluate(&comprehension.value_expr, &scope)?;
            match &comprehension.key_expr {
                None => items.push(value),
                Some(key) => {
                    let key = self.evaluate(key, &scope)?.stringified()?;
                    self.spend_on(&key)?;
                    groups.entry(key.str().to_owned()).or_insert((key, Vec::new())).1.push(value);
                }
            }
        }
        if comprehension.key_expr.is_none() {
            return Ok(Value::sequence(kind, items, place));
        }
        let entry = |(key, mut values): (Value, Vec<Value>)| match values.len() {
            _ if comprehension.grouping => Ok((key, Value::sequence(kind, values, place))),
            1 => Ok((key, values.remove(0))),
            _ => Err(collection.mismatch()),
        };
        Ok(Value::mapping(Mapping::Object, groups.into_values().map(entry).collect::<Outcome<_>>()?, place))
    }
}
