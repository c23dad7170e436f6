//! A script's statements. They hold no text, only spans of the script.

use std::rc::Rc;

pub type Span = std::ops::Range<usize>;
pub type Block = Vec<Statement>;

pub enum Statement {
    Command(Command),
    Pipeline(Block),
    Not(Box<Statement>),
    /// `a && b || c`. Each further statement runs if the status so far is the one beside it.
    Chain(Box<Statement>, Vec<(bool, Statement)>),
    /// Each condition with its body. That of `else` is empty.
    If(Vec<(Block, Block)>),
    Case(Word, Vec<(Vec<Word>, Block)>),
    For {
        name: Span,
        items: Vec<Word>,
        body: Block,
    },
    While {
        condition: Block,
        body: Block,
    },
    Function {
        name: Span,
        body: Rc<Statement>,
    },
    Group {
        body: Block,
        is_subshell: bool,
    },
    Redirected(Box<Statement>, Vec<Redirect>),
}

impl Statement {
    /// The statements directly inside it. A function's body is not run where it stands.
    pub fn children(&self) -> Vec<&Statement> {
        match self {
            Statement::Command(_) | Statement::Function { .. } => Vec::new(),
            Statement::Pipeline(body) | Statement::For { body, .. } | Statement::Group { body, .. } => {
                body.iter().collect()
            }
            Statement::Not(inner) | Statement::Redirected(inner, _) => vec![inner],
            Statement::Chain(first, others) => {
                [&**first].into_iter().chain(others.iter().map(|(_, next)| next)).collect()
            }
            Statement::If(arms) => arms.iter().flat_map(|(condition, body)| condition.iter().chain(body)).collect(),
            Statement::Case(_, arms) => arms.iter().flat_map(|(_, body)| body).collect(),
            Statement::While { condition, body } => condition.iter().chain(body).collect(),
        }
    }
}

#[derive(Default)]
pub struct Command {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
}

pub struct Assignment {
    pub name: Span,
    pub appends: bool,
    pub value: Assigned,
}

pub enum Assigned {
    Word(Word),
    Array(Vec<Word>),
    /// One element of an array.
    Element,
}

pub enum Redirect {
    Write {
        path: Word,
        appends: bool,
    },
    Read(Word),
    /// A here-document or a here-string.
    Text(Word),
    /// `>&2`: what is printed goes to another descriptor.
    Elsewhere,
}

#[derive(Default)]
pub struct Word {
    pub span: Span,
    pub parts: Vec<Part>,
    /// It counts even if it turns out empty.
    pub has_quotes: bool,
}

impl Word {
    /// Stands for what only the running script knows.
    pub(super) fn unknown(span: Span) -> Word {
        let part = Part::Expansion { span: span.clone(), is_quoted: true, of: Expansion::Command(Vec::new()) };
        Word { span, parts: vec![part], has_quotes: false }
    }
}

pub enum Part {
    Literal(Span),
    Expansion { span: Span, is_quoted: bool, of: Expansion },
}

pub enum Expansion {
    Parameter(Parameter),
    Command(Block),
    Arithmetic(Word),
    /// What stands between the quotes of `$'…'`.
    Escaped(Span),
}

/// `${name[index]operator word}`.
pub struct Parameter {
    pub name: Span,
    pub index: Option<Word>,
    pub operation: Option<(Span, Word)>,
}
