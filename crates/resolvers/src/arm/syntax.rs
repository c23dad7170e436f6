//! A template, whether Bicep or JSON spells it.

use netvet_base::source::{self, Place};
use std::collections::BTreeMap;
use std::rc::Rc;

pub type Value = source::Value<'static>;

#[derive(Clone)]
pub struct Expression {
    pub form: Rc<Form>,
    pub place: Place,
}

pub enum Form {
    Literal(Value),
    Name(String),
    Array(Vec<Expression>),
    /// Keys and values. A spread has no key.
    Object(Vec<(Option<Expression>, Expression)>),
    /// `...list`, in an array.
    Spread(Expression),
    /// A function by its name. Operators are the functions that they compile to.
    Call(String, Vec<Expression>),
    /// A property or an item. A safe one gives null where there is none.
    Access {
        of: Expression,
        key: Expression,
        is_safe: bool,
    },
    Lambda(Vec<String>, Expression),
    Loop(Loop, Expression),
    NotModelled,
}

#[derive(Clone)]
pub struct Loop {
    pub item: String,
    pub index: String,
    pub over: Expression,
}

/// Where the index of JSON's `copy` is bound, before the loop's name. No name in Bicep can be spelled so.
pub const COPY_INDEX: &str = "copy index ";

#[derive(Default)]
pub struct Template {
    /// By name. JSON's parameters and variables may share one, so theirs are as [`symbol`] gives them.
    pub symbols: BTreeMap<String, Declaration>,
    /// The symbols of its resources and modules, in order.
    pub deployed: Vec<String>,
    pub outputs: Vec<(String, Expression)>,
    pub is_json: bool,
    /// For a `.bicepparam`, the template that it is for.
    pub using: Option<String>,
    /// It takes further parameters from another file.
    pub extends: bool,
}

pub enum Declaration {
    /// Left out, it takes the default.
    Parameter(Option<Expression>),
    Variable(Expression),
    /// A symbol of another file, or all of them.
    Import {
        path: String,
        name: Option<String>,
    },
    Resource(Resource),
}

pub struct Resource {
    pub source: Source,
    pub body: Expression,
    pub repeat: Option<Loop>,
    pub condition: Option<Expression>,
    /// The symbol of the resource that it is written in.
    pub outer: Option<String>,
    pub is_existing: bool,
    pub place: Place,
}

pub enum Source {
    /// In lower case, without its API version.
    Type(String),
    /// A path, or a name in a registry.
    Module(String),
    Inline(Rc<Template>),
}

/// The symbol of one of JSON's `parameters` or `variables`, whose names ignore case.
pub fn symbol(section: &str, name: &str) -> String {
    format!("{section} {}", name.to_ascii_lowercase())
}

impl Template {
    pub fn deploy(&mut self, symbol: String, resource: Resource) {
        self.deployed.push(symbol.clone());
        self.symbols.insert(symbol, Declaration::Resource(resource));
    }

    pub fn has_parameter(&self, name: &str) -> bool {
        let symbol = if self.is_json { symbol("parameters", name) } else { name.into() };
        matches!(self.symbols.get(&symbol), Some(Declaration::Parameter(_)))
    }

    /// The sources of its modules, as they are written.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.symbols.values().filter_map(|declaration| match declaration {
            Declaration::Resource(Resource { source: Source::Module(path), .. }) => Some(path.as_str()),
            _ => None,
        })
    }
}

impl Expression {
    pub fn new(form: Form, place: Place) -> Expression {
        Expression { form: Rc::new(form), place }
    }

    pub fn call(name: &str, arguments: Vec<Expression>, place: Place) -> Expression {
        Expression::new(Form::Call(name.into(), arguments), place)
    }

    /// A literal's text, or the empty string.
    pub fn str(&self) -> &str {
        if let Form::Literal(value) = &*self.form { value.str() } else { "" }
    }

    pub fn items(&self) -> &[Expression] {
        if let Form::Array(items) = &*self.form { items } else { &[] }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Expression)> {
        let entries = if let Form::Object(entries) = &*self.form { entries.as_slice() } else { &[] };
        entries.iter().filter_map(|(key, value)| Some((key.as_ref()?.str(), value)))
    }

    /// What an object has under a literal key, in any case.
    pub fn get(&self, key: &str) -> Option<&Expression> {
        self.entries().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }
}
