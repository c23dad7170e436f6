//! Jinja's templates and expressions, as spans of their text. What is not understood is marked so, and never refused.
//!
//! The reader is netvet's own because the libraries evaluate to their own strings: a value would lose the place where
//! it was written, and a variable that is out of sight could not leave the rest of a template known.

mod expressions;
mod statements;

pub use expressions::expression;
pub use statements::template;

pub type Span = std::ops::Range<usize>;

pub enum Node {
    Text(Span),
    Output(Expression),
    /// Each condition with its body. `else` has none.
    If(Span, Vec<(Option<Expression>, Vec<Node>)>),
    For(Box<Loop>),
    Set(Span, Expression),
    Unknown(Span),
}

pub struct Loop {
    pub span: Span,
    pub names: Vec<Span>,
    pub items: Expression,
    pub condition: Option<Expression>,
    pub body: Vec<Node>,
    pub otherwise: Vec<Node>,
}

pub struct Expression {
    pub span: Span,
    pub kind: Kind,
}

pub enum Kind {
    /// Without its quotes.
    String(Span),
    /// A number, a boolean or none.
    Plain,
    Name,
    List(Vec<Expression>),
    Map(Vec<(Expression, Expression)>),
    /// `a.b` and `a[b]`.
    Index(Box<[Expression; 2]>),
    Binary(&'static str, Box<[Expression; 2]>),
    Not(Box<Expression>),
    /// The value, the condition and the other value.
    Conditional(Box<[Expression; 3]>),
    /// A filter or a method, whose first argument is its subject; or a function.
    Call(Call),
    Test(Call),
    Unknown,
}

pub struct Call {
    pub name: Span,
    pub arguments: Vec<Expression>,
    pub named: Vec<(Span, Expression)>,
}

impl Expression {
    fn unknown(span: Span) -> Expression {
        Expression { span, kind: Kind::Unknown }
    }
}
