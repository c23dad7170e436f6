//! A Go template's text into nodes.

use netvet_base::limits;
use netvet_base::source::range_of;
use std::ops::Range;

pub enum Node {
    Text(Range<usize>),
    Action(Tag),
    Block(Block),
}

/// What stands between `{{` and `}}`, after any keyword.
pub struct Tag {
    pub span: Range<usize>,
    /// The variables that it sets, with their `$`.
    pub variables: Vec<String>,
    /// They are new (`:=`), and not those of an outer block (`=`).
    pub declares: bool,
    pub expression: Expression,
}

pub struct Block {
    pub keyword: Keyword,
    pub tag: Tag,
    pub body: Vec<Node>,
    pub otherwise: Vec<Node>,
    /// From its tag to its `end`.
    pub span: Range<usize>,
}

impl Block {
    /// Whether it puts out nothing but white space, whichever way it goes.
    pub fn is_silent(&self, text: &str) -> bool {
        self.body.iter().chain(&self.otherwise).all(|node| match node {
            Node::Text(span) => text[span.clone()].trim().is_empty(),
            Node::Action(tag) => !tag.variables.is_empty(),
            Node::Block(block) => block.is_silent(text),
        })
    }

    /// Whether it may put out a line end of the template's `text`.
    pub fn has_lines(&self, text: &str) -> bool {
        self.body.iter().chain(&self.otherwise).any(|node| match node {
            Node::Text(span) => text[span.clone()].contains('\n'),
            Node::Action(tag) => text[tag.span.clone()].contains("nindent"),
            Node::Block(block) => block.has_lines(text),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    If,
    With,
    Range,
    Define,
}

pub enum Expression {
    /// Without its quotes.
    String(Range<usize>),
    /// A number, a boolean or `nil`.
    Constant(Range<usize>),
    /// `.`, `$` or `$name`.
    Variable(String),
    Field(Box<Expression>, Vec<String>),
    Call(String, Vec<Expression>),
}

/// `None` unless the whole text is a template.
pub fn parse(text: &str) -> Option<Vec<Node>> {
    match Parser::new(text).nodes(0)? {
        (nodes, None) => Some(nodes),
        _ => None,
    }
}

/// Whether it is netvet that cannot parse the text: its blocks lie too deep, or a tag has too many words.
pub fn is_past_bound(text: &str) -> bool {
    let mut parser = Parser::new(text);
    parser.nodes(0);
    parser.is_past_bound
}

struct Parser<'s> {
    text: &'s str,
    at: usize,
    trims_next: bool,
    is_past_bound: bool,
}

/// The words of a tag, and its span.
type Words<'s> = (Vec<&'s str>, Range<usize>);

impl<'s> Parser<'s> {
    fn new(text: &'s str) -> Self {
        Parser { text, at: 0, trims_next: false, is_past_bound: false }
    }

    /// The nodes up to the end of the text, or up to an `else` or an `end`, which it returns too.
    fn nodes(&mut self, depth: usize) -> Option<(Vec<Node>, Option<Words<'s>>)> {
        let mut nodes = Vec::new();
        loop {
            nodes.push(self.text());
            if self.at == self.text.len() {
                return Some((nodes, None));
            }
            let (words, span) = self.words()?;
            match words.first().copied() {
                None => {}
                Some("else" | "end") => return Some((nodes, Some((words, span)))),
                Some("if" | "with" | "range" | "define") => nodes.push(self.block(&words, span, depth + 1)?),
                Some(_) => nodes.push(Node::Action(self.tag(&words, span)?)),
            }
        }
    }

    fn text(&mut self) -> Node {
        let rest = &self.text[self.at..];
        let (mut text, tag) = rest.split_at(rest.find("{{").unwrap_or(rest.len()));
        self.at += text.len();
        if self.trims_next {
            text = text.trim_start();
        }
        if tag.strip_prefix("{{-").is_some_and(|inner| inner.starts_with(char::is_whitespace)) {
            text = text.trim_end();
        }
        Node::Text(range_of(self.text, text))
    }

    fn words(&mut self) -> Option<Words<'s>> {
        let (start, mut words) = (self.at, Vec::new());
        let mut rest = &self.text[start + 2..];
        rest = rest.strip_prefix('-').filter(|inner| inner.starts_with(char::is_whitespace)).unwrap_or(rest);
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix("}}").or(rest.strip_prefix("-}}")) {
                (self.at, self.trims_next) = (self.text.len() - after.len(), rest.starts_with('-'));
                return Some((words, start..self.at));
            }
            self.is_past_bound |= words.len() >= limits::NESTING;
            let (word, after) = rest.split_at(word_length(rest).filter(|_| !self.is_past_bound)?);
            if !word.starts_with("/*") {
                words.push(word);
            }
            rest = after;
        }
    }

    fn block(&mut self, words: &[&'s str], span: Range<usize>, depth: usize) -> Option<Node> {
        self.is_past_bound |= depth > limits::GO_TEMPLATE_DEPTH;
        let keyword = match words[0] {
            _ if self.is_past_bound => return None,
            "if" => Keyword::If,
            "with" => Keyword::With,
            "range" => Keyword::Range,
            "define" => Keyword::Define,
            _ => return None,
        };
        let tag = self.tag(&words[1..], span.clone())?;
        let (body, closer) = self.nodes(depth)?;
        let (closer, closer_span) = closer?;
        let otherwise = match closer[..] {
            ["end"] => Vec::new(),
            ["else"] => Some(self.nodes(depth)?).filter(|(_, end)| end.as_ref().is_some_and(|end| end.0 == ["end"]))?.0,
            ["else", ..] => vec![self.block(&closer[1..], closer_span, depth + 1)?],
            _ => return None,
        };
        Some(Node::Block(Block { keyword, tag, body, otherwise, span: span.start..self.at }))
    }

    fn tag(&self, words: &[&'s str], span: Range<usize>) -> Option<Tag> {
        let operator = words.iter().position(|&word| word == ":=" || word == "=");
        let names = words[..operator.unwrap_or(0)].iter().filter(|&&word| word != ",");
        let mut rest = &words[operator.map_or(0, |at| at + 1)..];
        let expression = self.pipeline(&mut rest).filter(|_| rest.is_empty())?;
        let declares = operator.is_some_and(|at| words[at] == ":=");
        Some(Tag { span, variables: names.map(|&name| name.into()).collect(), declares, expression })
    }

    /// `a | f b` is `f b a`.
    fn pipeline(&self, words: &mut &[&'s str]) -> Option<Expression> {
        let mut piped = None;
        loop {
            let mut command = self.operand(words)?;
            while !matches!(words.first(), None | Some(&("|" | ")"))) {
                let Expression::Call(_, arguments) = &mut command else {
                    // A method, such as `.Files.Get "x"`, is named by its path.
                    let name = if let Expression::Field(_, path) = &command { path.join(".") } else { String::new() };
                    command = Expression::Call(format!(".{name}"), Vec::new());
                    continue;
                };
                arguments.push(self.operand(words)?);
            }
            if let Expression::Call(_, arguments) = &mut command {
                arguments.extend(piped);
            }
            let ["|", rest @ ..] = *words else { return Some(command) };
            (*words, piped) = (rest, Some(command));
        }
    }

    fn operand(&self, words: &mut &[&'s str]) -> Option<Expression> {
        let word = *words.split_off_first()?;
        let span = range_of(self.text, word);
        Some(match word.as_bytes()[0] {
            b'(' => {
                let inner = self.pipeline(words)?;
                let end = range_of(self.text, words.split_off_first()?).end;
                match words.first() {
                    Some(next) if next.starts_with('.') && range_of(self.text, next).start == end => {
                        field(inner, words.split_off_first()?)
                    }
                    _ => inner,
                }
            }
            b'"' | b'`' => Expression::String(span.start + 1..span.end - 1),
            b'.' => field(Expression::Variable(".".into()), word),
            b'$' => {
                let (name, path) = word.split_at(word.find('.').unwrap_or(word.len()));
                field(Expression::Variable(name.into()), path)
            }
            b'0'..=b'9' | b'-' => Expression::Constant(span),
            _ if matches!(word, "true" | "false" | "nil") => Expression::Constant(span),
            b')' | b'|' => return None,
            _ => Expression::Call(word.into(), Vec::new()),
        })
    }
}

fn field(of: Expression, path: &str) -> Expression {
    Expression::Field(Box::new(of), path.split('.').filter(|key| !key.is_empty()).map(String::from).collect())
}

fn word_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [] => None,
        [b'/', b'*', ..] => Some(text[2..].find("*/")? + 4),
        [b':', b'=', ..] => Some(2),
        [b'(' | b')' | b'|' | b',' | b'=', ..] => Some(1),
        [b'`', ..] => Some(text[1..].find('`')? + 2),
        [b'"', rest @ ..] => {
            let mut is_escaped = false;
            let closes = |&byte: &u8| {
                let is_quote = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_quote
            };
            Some(rest.iter().position(closes)? + 2)
        }
        _ => text.find(|c: char| c.is_whitespace() || "()|,=:}\"".contains(c)).filter(|&length| length > 0),
    }
}
