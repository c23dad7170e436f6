//! The white space that a template loses. Terraform applies `~` first, within one line, and only then takes the margin
//! off what still starts a line. The parser does it the other way round, so this works from the source.

use hcl_edit::Span;
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};
use std::ops::Range;

/// Whether the markers before and after some text strip it.
pub type Strips = (bool, bool);

pub struct Line<'s> {
    text: &'s str,
    /// It starts a line of the result.
    has_margin: bool,
}

impl<'s> Line<'s> {
    /// A blank line has none.
    fn indent(&self) -> Option<usize> {
        let rest = self.text.trim_start_matches([' ', '\t']);
        (self.has_margin && !matches!(rest, "\n" | "\r\n")).then_some(self.text.len() - rest.len())
    }

    pub fn without(&self, margin: usize) -> &'s str {
        &self.text[self.indent().map_or(0, |indent| indent.min(margin))..]
    }
}

pub fn stripped(text: &str, (start, end): Strips) -> &str {
    let text = if start { text.trim_start() } else { text };
    if end { text.trim_end() } else { text }
}

pub fn lines(source: &str, span: Range<usize>, (start, end): Strips) -> Vec<Line<'_>> {
    let mut has_margin = source.get(..span.start).is_some_and(|before| before.ends_with('\n'));
    let written: Vec<&str> = source.get(span).unwrap_or("").split_inclusive('\n').collect();
    let mut lines = Vec::new();
    for (index, line) in written.iter().enumerate() {
        let text = stripped(line, (start && index == 0, end && index + 1 == written.len()));
        lines.push(Line { text, has_margin });
        has_margin = text.ends_with('\n');
    }
    lines
}

/// The least indent of a heredoc's lines.
pub fn margin(source: &str, template: &Template) -> usize {
    if matches!(template.get(0), Some(Element::Literal(_))) {
        least_indent(source, template, (false, false))
    } else {
        0
    }
}

fn least_indent(source: &str, template: &Template, strips: Strips) -> usize {
    let of_element = |(position, element): (usize, &Element)| match element {
        Element::Literal(literal) => {
            let span = literal.span().unwrap_or_default();
            let is_before_marker =
                source.get(span.end..).is_some_and(|rest| rest.starts_with("${") || rest.starts_with("%{"));
            let lines = lines(source, span, strips_at(template, position, strips));
            if is_before_marker && lines.last().is_some_and(|last| last.text.ends_with('\n')) {
                return Some(0);
            }
            lines.iter().filter_map(Line::indent).min()
        }
        Element::Interpolation(_) => None,
        Element::Directive(directive) => {
            let inner = match &**directive {
                Directive::If(condition) => branches(condition),
                Directive::For(repetition) => vec![body(repetition)],
            };
            inner.into_iter().map(|(template, strips)| least_indent(source, template, strips)).min()
        }
    };
    template.iter().enumerate().filter_map(of_element).min().unwrap_or(usize::MAX)
}

/// Those of one element, given those of the template.
pub fn strips_at(template: &Template, position: usize, (start, end): Strips) -> Strips {
    let before = position.checked_sub(1).and_then(|before| template.get(before));
    (
        before.map_or(start, |before| outer_markers(before).1.strip_end()),
        template.get(position + 1).map_or(end, |after| outer_markers(after).0.strip_start()),
    )
}

pub fn branches(IfDirective { if_expr, else_expr, endif_expr, .. }: &IfDirective) -> Vec<(&Template, Strips)> {
    let middle = else_expr.as_ref().map_or(endif_expr.strip, |second| second.strip);
    let second = else_expr.as_ref().map(|second| (&second.template, between(middle, endif_expr.strip)));
    [(&if_expr.template, between(if_expr.strip, middle))].into_iter().chain(second).collect()
}

pub fn body(ForDirective { for_expr, endfor_expr, .. }: &ForDirective) -> (&Template, Strips) {
    (&for_expr.template, between(for_expr.strip, endfor_expr.strip))
}

fn between(opener: Strip, closer: Strip) -> Strips {
    (opener.strip_end(), closer.strip_start())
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
