//! Type constraints, and the conversions that variables, conditionals and collections make.

use super::value::{Data, Fault, Mapping, Outcome, Sequence, Value};
use hcl_edit::expr::Expression;
use netvet_base::order::Order;
use std::collections::BTreeMap;

#[derive(Clone)]
pub enum Type {
    /// No constraint, or the type of a plain null.
    Any,
    /// The type of an unknown value, or of the members of an empty collection.
    Unsure,
    Bool,
    Number,
    String,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// An optional attribute has a default, if only null.
    Object(BTreeMap<String, (Type, Option<Value>)>),
}

impl Type {
    /// The constraint that a variable's `type` spells. `evaluate` gives the defaults of optional attributes.
    pub fn parse(expression: &Expression, evaluate: &mut dyn FnMut(&Expression) -> Outcome) -> Outcome<Type> {
        let Expression::FuncCall(call) = expression else {
            return match expression.as_variable().map(|name| name.as_str()).or(expression.as_str()) {
                Some("bool") => Ok(Type::Bool),
                Some("number") => Ok(Type::Number),
                Some("string") => Ok(Type::String),
                Some("list") => Ok(Type::List(Type::Any.into())),
                Some("map") => Ok(Type::Map(Type::Any.into())),
                Some("any") => Ok(Type::Any),
                _ => Err(Fault::NOT_MODELLED),
            };
        };
        match (call.name.name.as_str(), call.args.get(0).ok_or(Fault::NOT_MODELLED)?) {
            ("list", item) => Ok(Type::List(Type::parse(item, evaluate)?.into())),
            ("set", item) => Ok(Type::Set(Type::parse(item, evaluate)?.into())),
            ("map", item) => Ok(Type::Map(Type::parse(item, evaluate)?.into())),
            ("optional", inner) => Type::parse(inner, evaluate),
            ("tuple", Expression::Array(items)) => {
                Ok(Type::Tuple(items.iter().map(|item| Type::parse(item, evaluate)).collect::<Outcome<_>>()?))
            }
            ("object", Expression::Object(attributes)) => {
                let mut types = BTreeMap::new();
                for (name, attribute) in attributes.iter() {
                    let optional = attribute.expr().as_func_call().filter(|call| call.name.name.as_str() == "optional");
                    let default = match optional {
                        Some(call) => Some(evaluate(call.args.get(1).unwrap_or(&Expression::null()))?),
                        None => None,
                    };
                    let name = name.as_ident().ok_or(Fault::NOT_MODELLED)?.as_str();
                    types.insert(name.into(), (Type::parse(attribute.expr(), evaluate)?, default));
                }
                Ok(Type::Object(types))
            }
            _ => Err(Fault::NOT_MODELLED),
        }
    }

    fn of(value: &Value) -> Outcome<Type> {
        Ok(match &value.data {
            _ if value.is_loose => Type::Unsure,
            Data::Unknown(_) | Data::Reference(_) => Type::Unsure,
            Data::Null | Data::Instance(_) => Type::Any,
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) | Data::Sketch(_) => Type::String,
            Data::Sequence(Sequence::Tuple, items) => {
                Type::Tuple(items.parts.iter().map(Type::of).collect::<Outcome<_>>()?)
            }
            Data::Sequence(Sequence::Set, items) => Type::Set(Type::of_members(&items.parts)?.into()),
            Data::Sequence(_, items) => Type::List(Type::of_members(&items.parts)?.into()),
            Data::Mapping(Mapping::Map, entries) => {
                Type::Map(Type::of_members(entries.parts.iter().map(|(_, value)| value))?.into())
            }
            Data::Mapping(Mapping::Object, entries) => {
                let attribute = |(key, value): &(Value, Value)| Ok((key.str().into(), (Type::of(value)?, None)));
                Type::Object(entries.parts.iter().map(attribute).collect::<Outcome<_>>()?)
            }
        })
    }

    pub fn of_members<'v>(members: impl IntoIterator<Item = &'v Value>) -> Outcome<Type> {
        Ok(match Type::common(members)? {
            Type::Any => Type::Unsure,
            common => common,
        })
    }

    /// The one type that Terraform would convert all these values to.
    pub fn common<'v>(values: impl IntoIterator<Item = &'v Value>) -> Outcome<Type> {
        values.into_iter().try_fold(Type::Any, |common, value| common.unify(Type::of(value)?))
    }

    fn unify(self, other: Type) -> Outcome<Type> {
        use Type::{Any, Bool, List, Map, Number, Object, Set, String, Tuple, Unsure};
        let all = |types: Vec<Type>| types.into_iter().try_fold(Any, Type::unify).map(Box::new);
        let attributes =
            |of: BTreeMap<_, (Type, _)>| of.into_values().map(|(attribute, _)| attribute).collect::<Vec<_>>();
        Ok(match (self, other) {
            (Any, only) | (only, Any) => only,
            (Unsure, other) | (other, Unsure) => other.loosened(),
            (Bool, Bool) => Bool,
            (Number, Number) => Number,
            (String, Bool | Number | String) | (Bool | Number, String) => String,
            (Set(a), Set(b)) => Set(a.unify(*b)?.into()),
            (List(a) | Set(a), List(b) | Set(b)) => List(a.unify(*b)?.into()),
            (Map(a), Map(b)) => Map(a.unify(*b)?.into()),
            (Tuple(a), Tuple(b)) if a.len() == b.len() => {
                Tuple(a.into_iter().zip(b).map(|(a, b)| a.unify(b)).collect::<Outcome<_>>()?)
            }
            (Tuple(a), Tuple(b)) => List(all([a, b].concat())?),
            // Terraform makes maps of unlike objects only outside lists.
            (Tuple(a), List(b)) | (List(b), Tuple(a)) if a.iter().any(|item| item.has_other_attributes_than(&b)) => {
                return Err(Fault::NOT_MODELLED);
            }
            (Tuple(a), List(b)) | (List(b), Tuple(a)) => List(all([a, vec![*b]].concat())?),
            (Tuple(a), Set(b)) | (Set(b), Tuple(a)) => Set(all([a, vec![*b]].concat())?),
            (Object(a), Object(b)) if a.keys().eq(b.keys()) => {
                let pairs = a.into_iter().zip(attributes(b));
                Object(pairs.map(|((name, (a, _)), b)| Ok((name, (a.unify(b)?, None)))).collect::<Outcome<_>>()?)
            }
            (Object(a), Object(b)) => Map(all([attributes(a), attributes(b)].concat())?),
            (Object(a), Map(b)) | (Map(b), Object(a)) => Map(all([attributes(a), vec![*b]].concat())?),
            _ => return Err(Fault::NOT_MODELLED),
        })
    }

    fn has_other_attributes_than(&self, other: &Type) -> bool {
        matches!((self, other), (Type::Object(a), Type::Object(b)) if !a.keys().eq(b.keys()))
    }

    fn loosened(self) -> Type {
        match self {
            Type::Any | Type::Unsure | Type::Bool | Type::Number => Type::Unsure,
            Type::String => Type::String,
            Type::List(item) => Type::List(item.loosened().into()),
            Type::Set(item) => Type::Set(item.loosened().into()),
            Type::Map(item) => Type::Map(item.loosened().into()),
            Type::Tuple(items) => Type::Tuple(items.into_iter().map(Type::loosened).collect()),
            Type::Object(attributes) => {
                Type::Object(attributes.into_iter().map(|(name, (kind, _))| (name, (kind.loosened(), None))).collect())
            }
        }
    }

    pub fn convert(&self, value: &Value) -> Outcome {
        let converted = match (self, &value.data) {
            (Type::Unsure, Data::Bool(_) | Data::Number(_)) => return Ok(Value { is_loose: true, ..value.clone() }),
            (Type::Number, Data::Number(_)) | (Type::Bool, Data::Bool(_)) | (Type::Number | Type::Bool, Data::Null) => {
                return Ok(Value { is_loose: false, ..value.clone() });
            }
            (Type::Any, _) => return Ok(value.clone()),
            (_, Data::Null) => return Ok(Value { is_loose: true, ..value.clone() }),
            (Type::Unsure, _)
            | (_, Data::Unknown(_) | Data::Reference(_) | Data::Instance(_))
            | (Type::String, Data::String(_) | Data::Sketch(_)) => return Ok(value.clone()),
            (Type::String, _) => return value.stringified(),
            (Type::Number, _) => return Ok(value.with(Data::Number(value.to_number()?))),
            (Type::Bool, _) => return Ok(value.with(Data::Bool(value.to_bool()?))),
            (Type::List(item), _) => {
                let kind = if value.is(Sequence::Unordered) { Sequence::Unordered } else { Sequence::List };
                Value::sequence(kind, item.convert_all(&value.members()?)?, &value.origin)
            }
            (Type::Set(item), _) => set_of(item.convert_all(&value.members()?)?, value),
            (Type::Map(item), _) => {
                let (keys, values): (Vec<_>, Vec<_>) = value.entries()?.into_iter().unzip();
                Value::mapping(Mapping::Map, keys.into_iter().zip(item.convert_all(&values)?).collect(), &value.origin)
            }
            (Type::Tuple(types), _) => {
                let items = value.items()?;
                if items.len() != types.len() {
                    return Err(Fault::Invalid);
                }
                let items = types.iter().zip(&items).map(|(wanted, item)| wanted.convert(item));
                Value::sequence(Sequence::Tuple, items.collect::<Outcome<_>>()?, &value.origin)
            }
            (Type::Object(attributes), Data::Mapping(..)) => {
                let mut entries = Vec::new();
                for (name, (wanted, default)) in attributes {
                    let given = value.get(name).filter(|given| !given.is_null() || default.is_none());
                    entries.push((
                        name.as_str(),
                        wanted.convert(given.as_ref().or(default.as_ref()).ok_or(Fault::Invalid)?)?,
                    ));
                }
                Value::object(entries, &value.origin)
            }
            (Type::Object(_), _) => return Err(value.mismatch()),
        };
        Value { used_at: value.used_at.clone(), ..converted }.within_limits()
    }

    /// The members of a collection, which all end up of one type.
    pub fn convert_all(&self, values: &[Value]) -> Outcome<Vec<Value>> {
        let each = |wanted: &Type, values: &[Value]| {
            let mut size = 0;
            let convert = |value| wanted.convert(value).and_then(|value| super::value::add_size(&mut size, value));
            values.iter().map(convert).collect::<Outcome<Vec<_>>>()
        };
        let converted = each(self, values)?;
        if self.is_open() { each(&Type::common(&converted)?, &converted) } else { Ok(converted) }
    }

    fn is_open(&self) -> bool {
        match self {
            Type::Any => true,
            Type::Unsure | Type::Bool | Type::Number | Type::String => false,
            Type::List(item) | Type::Set(item) | Type::Map(item) => item.is_open(),
            Type::Tuple(items) => items.iter().any(Type::is_open),
            Type::Object(attributes) => attributes.values().any(|(attribute, _)| attribute.is_open()),
        }
    }
}

/// Terraform sorts a set of strings, numbers or booleans. The order of any other is its own affair.
fn set_of(members: Vec<Value>, source: &Value) -> Value {
    let mut members = super::sameness::without_repeats(members);
    let rank = |member: &Value| match member.data {
        _ if member.is_loose => None,
        Data::Bool(value) => Some(f64::from(u8::from(value))),
        Data::Number(number) => Some(number),
        Data::String(_) => Some(0.0),
        _ => None,
    };
    if members.len() > 1 && members.iter().any(|member| rank(member).is_none()) {
        return Value::sequence(Sequence::Unordered, members, &source.origin);
    }
    members.order_by(|a, b| rank(a).unwrap_or(0.0).total_cmp(&rank(b).unwrap_or(0.0)).then(a.str().cmp(b.str())));
    Value::sequence(Sequence::Set, members, &source.origin)
}
