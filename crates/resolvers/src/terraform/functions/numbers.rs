//! Functions of numbers.

use crate::terraform::scalars::number;
use crate::terraform::value::{Data, Fault, Outcome, Sequence, Value};
use netvet_base::source::Place;

/// Terraform's own bound on `range`.
const LONGEST_RANGE: f64 = 1024.0;

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let result = match (name, arguments) {
        ("abs", [value]) => value.to_number()?.abs(),
        ("ceil", [value]) => value.to_number()?.ceil() + 0.0,
        ("floor", [value]) => value.to_number()?.floor(),
        ("signum", [value]) => value.to_integer()?.signum() as f64,
        ("min", [_, ..]) => all(arguments)?.into_iter().fold(f64::MAX, f64::min),
        ("max", [_, ..]) => all(arguments)?.into_iter().fold(f64::MIN, f64::max),
        ("sum", [items]) => {
            let terms = items.items()?.iter().map(Value::to_exact).collect::<Outcome<Vec<_>>>()?;
            terms.into_iter().reduce(|sum, term| sum + term).ok_or(Fault::Invalid)?
        }
        ("pow", [base, exponent]) => power(base, exponent).ok_or(Fault::NOT_MODELLED)? as f64,
        ("log", [value, base]) if base.to_number()? == 2.0 => binary_logarithm(value.to_exact()?)?,
        ("parseint", [digits, base]) => {
            let base = u32::try_from(base.to_integer()?)
                .ok()
                .filter(|base| (2..=36).contains(base))
                .ok_or(Fault::NOT_MODELLED)?;
            let Data::String(digits) = &digits.data else { return Err(digits.mismatch()) };
            i64::from_str_radix(digits.str(), base).or(Err(Fault::NOT_MODELLED))? as f64
        }
        ("range", [_, ..]) => return range(arguments, place).map(Some),
        _ => return Ok(None),
    };
    Ok(Some(Value::new(number(result)?, place)))
}

fn all(values: &[Value]) -> Outcome<Vec<f64>> {
    values.iter().map(Value::to_number).collect()
}

fn power(base: &Value, exponent: &Value) -> Option<i64> {
    base.to_integer().ok()?.checked_pow(exponent.to_integer().ok()?.try_into().ok()?)
}

/// Terraform divides two rounded logarithms, which is exact for the powers of two below 2^29.
fn binary_logarithm(value: f64) -> Outcome<f64> {
    if !(1.0..f64::from(1 << 29)).contains(&value) {
        return Err(Fault::NOT_MODELLED);
    }
    let whole = (value as u32).ilog2();
    Ok(if f64::from(1u32 << whole) == value { whole.into() } else { value.log2() })
}

fn range(arguments: &[Value], place: &Place) -> Outcome {
    let towards = |start, end| if end < start { -1.0 } else { 1.0 };
    let (start, end, step) = match arguments.iter().map(Value::to_exact).collect::<Outcome<Vec<_>>>()?[..] {
        [end] => (0.0, end, towards(0.0, end)),
        [start, end] => (start, end, towards(start, end)),
        [start, end, step] if step != 0.0 => (start, end, step),
        _ => return Err(Fault::NOT_MODELLED),
    };
    let count = ((end - start) / step).ceil();
    if (end - start) * step < 0.0 || count > LONGEST_RANGE {
        return Err(Fault::Invalid);
    }
    let items = (0..count as u32).map(|index| Value::new(Data::Number(start + f64::from(index) * step), place));
    Ok(Value::sequence(Sequence::List, items.collect(), place))
}
