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
}

#[derive(Default)]
pub struct Word {
    pub span: Span,
    pub parts: Vec<Part>,
    /// It counts even if it turns out empty.
    pub has_quotes: bool,
}

pub enum Part {
    Literal(Span),
    Expansion { span: Span, is_quoted: bool, of: Expansion },
}

pub enum Expansion {
    Parameter(Parameter),
    Command(Block),
    Arithmetic(Word),
}

/// `${name[index]operator word}`.
pub struct Parameter {
    pub name: Span,
    pub index: Option<Word>,
    pub operation: Option<(Span, Word)>,
}
