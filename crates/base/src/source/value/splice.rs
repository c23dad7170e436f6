//! Text that is put together from pieces, as substitution does. Any part of it can say where it was written.

use super::{Shape, Value};
use crate::source::layout::{Piece, PieceSource};
use crate::source::{Cause, Place, Splice, Text, Type, Unknown, scalar, template};
use std::ops::Range;
use std::rc::Rc;

impl<'t> Splice<'t> {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Appends a scalar.
    pub fn push(&mut self, value: &Value<'t>) {
        self.push_part(value, 0..value.str().len());
    }

    /// Appends some bytes of a scalar's text.
    pub fn push_part(&mut self, value: &Value<'t>, part: Range<usize>) {
        match &value.shape {
            Shape::Written(field) => {
                if let Some(text) = field.text().map(|text| text.slice(part)) {
                    if self.opaque.is_none() && field.is_opaque() {
                        self.opaque = Some(field.unknown().unwrap_or_else(|| Cause::Template.at(field.place())));
                    }
                    self.append(&text, PieceSource::Written(text), value.used_at.clone());
                }
            }
            Shape::Text(other) => {
                self.opaque = self.opaque.take().or_else(|| other.opaque.clone());
                for piece in other.pieces_in(part) {
                    let used_at = value.used_at.clone().or(piece.used_at);
                    self.append(other.text.get(piece.span).unwrap_or(""), piece.source, used_at);
                }
            }
            Shape::Absent | Shape::List(_) | Shape::Map(_) => {}
        }
    }

    pub fn push_text(&mut self, text: Text<'t>) {
        self.append(&text, PieceSource::Written(text), None);
    }

    /// Appends text that `place` holds letter for letter, for a language whose reader makes no tree.
    pub fn push_verbatim(&mut self, text: &str, place: Place) {
        self.append(text, PieceSource::Verbatim(place), None);
    }

    /// Appends text that was worked out from what stands at `place`.
    pub fn push_computed(&mut self, text: &str, place: Place) {
        self.append(text, PieceSource::Computed(place), None);
    }

    /// Appends a piece that cannot be known, which messages show as `shown`.
    pub fn push_unknown(&mut self, shown: &str, unknown: Unknown) {
        self.append(shown, PieceSource::Unknown(unknown), None);
    }

    fn append(&mut self, text: &str, source: PieceSource<'t>, used_at: Option<Place>) {
        let span = self.text.len()..self.text.len() + text.len();
        self.text += text;
        self.pieces.push(Piece { span, source, used_at });
    }

    /// Says that the whole cannot be known, whatever its text looks like.
    pub fn set_opaque(&mut self, why: Unknown) {
        self.opaque.get_or_insert(why);
    }

    pub fn into_string(self) -> Value<'t> {
        Value::of(Shape::Text(Rc::new(self)))
    }

    /// A scalar whose type is the one that YAML gives its text.
    pub fn into_plain(self) -> Value<'t> {
        Splice { is_plain: true, ..self }.into_string()
    }

    pub(super) fn type_of(&self) -> Type {
        if self.is_plain { scalar::type_of_plain(&self.text) } else { Type::String }
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.opaque.is_some() || self.has_unknown_piece(0..self.text.len()) || template::is_in(&self.text)
    }

    pub(super) fn unknown(&self) -> Option<Unknown> {
        let all = 0..self.text.len();
        let written =
            || template::is_in(&self.text).then(|| template::cause_of(&self.text).at(self.place(all.clone())));
        self.unknown_in(all.clone()).or_else(written)
    }

    pub(in crate::source) fn has_unknown_piece(&self, part: Range<usize>) -> bool {
        self.pieces_over(&part).iter().any(|piece| matches!(piece.source, PieceSource::Unknown(_)))
    }

    /// The first unknown that a resolver put in a part.
    pub(in crate::source) fn unknown_in(&self, part: Range<usize>) -> Option<Unknown> {
        let of_piece = |piece: &Piece<'t>| match piece.cut(&part).source {
            PieceSource::Unknown(unknown) => Some(unknown),
            PieceSource::Written(text) => text.recorded_unknown(),
            PieceSource::Verbatim(_) | PieceSource::Computed(_) => None,
        };
        self.pieces_over(&part).iter().find_map(of_piece).or_else(|| self.opaque.clone())
    }

    /// The pieces that have bytes in a part, uncut.
    fn pieces_over(&self, part: &Range<usize>) -> &[Piece<'t>] {
        if part.is_empty() {
            return &[];
        }
        let rest = &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= part.start)..];
        &rest[..rest.partition_point(|piece| piece.span.start < part.end)]
    }

    /// The file and document of each piece.
    pub(in crate::source) fn sources(&self) -> Vec<(usize, usize)> {
        let of_piece = |piece: &Piece<'_>| match &piece.source {
            PieceSource::Written(text) => text.field().tree().sources(),
            PieceSource::Verbatim(place) | PieceSource::Computed(place) => vec![place.object.source()],
            PieceSource::Unknown(unknown) => vec![unknown.place.object.source()],
        };
        self.pieces.iter().flat_map(of_piece).collect()
    }

    /// The pieces of a part, cut to it. An empty part has one piece, which is empty.
    fn pieces_in(&self, part: Range<usize>) -> Vec<Piece<'t>> {
        let first = self.pieces.partition_point(|piece| piece.span.end <= part.start);
        let rest = &self.pieces[first.min(self.pieces.len().saturating_sub(1))..];
        let count = rest.partition_point(|piece| piece.span.start < part.end).max(1);
        rest.iter().take(count).map(|piece| piece.cut(&part)).collect()
    }

    /// Of a part that has several pieces, the first that a variable gave is the one to edit.
    pub(in crate::source) fn place(&self, part: Range<usize>) -> Place {
        let pieces = self.pieces_in(part);
        let mut substituted = pieces.iter().filter(|piece| piece.used_at.is_some());
        let Some(main) = substituted.next().or(pieces.first()) else { return Place::nowhere() };
        let place = main.place();
        if pieces.len() == 1 {
            return place;
        }
        let whole = place.with_span(place.span.clone(), false);
        substituted.fold(whole, |whole, piece| whole.depends_on(&piece.place()))
    }
}

impl<'t> Piece<'t> {
    fn cut(&self, part: &Range<usize>) -> Piece<'t> {
        let span = part.start.clamp(self.span.start, self.span.end)..part.end.clamp(self.span.start, self.span.end);
        let (start, end) = (span.start - self.span.start, span.end - self.span.start);
        let source = match &self.source {
            PieceSource::Written(text) => PieceSource::Written(text.slice(start..end)),
            PieceSource::Verbatim(place) => {
                PieceSource::Verbatim(place.with_span(place.span.start + start..place.span.start + end, place.editable))
            }
            PieceSource::Unknown(unknown) if span.is_empty() => PieceSource::Computed(unknown.place.clone()),
            PieceSource::Computed(_) | PieceSource::Unknown(_) => self.source.clone(),
        };
        Piece { span, source, used_at: self.used_at.clone() }
    }

    fn place(&self) -> Place {
        let place = match &self.source {
            PieceSource::Written(text) => text.place(),
            PieceSource::Verbatim(place) => place.clone(),
            PieceSource::Computed(place) | PieceSource::Unknown(Unknown { place, .. }) => {
                place.with_span(place.span.clone(), false)
            }
        };
        place.used_at(self.used_at.as_ref())
    }
}

impl<'t> Value<'t> {
    /// Some bytes of a scalar's text, as a string.
    pub fn slice(&self, part: Range<usize>) -> Value<'t> {
        let mut splice = Splice::default();
        splice.push_part(self, part);
        splice.into_string()
    }

    /// The unknown that all of this string is, with no known text around it.
    pub fn as_placeholder(&self) -> Option<&Unknown> {
        let Shape::Text(splice) = &self.shape else { return None };
        match splice.pieces_over(&(0..splice.text.len())) {
            [Piece { source: PieceSource::Unknown(unknown), .. }] => Some(unknown),
            _ => None,
        }
    }

    /// The scalar with `${VAR:=default}` still in it. Every other reader sees the default.
    pub fn before_defaults(&self) -> Value<'t> {
        let Shape::Written(field) = self.shape else { return self.clone() };
        let Some(text) = field.text().and_then(Text::before_defaults) else { return self.clone() };
        let mut splice = Splice { is_plain: field.is_unquoted(), ..Splice::default() };
        splice.push_text(text);
        splice.into_string()
    }

    /// A scalar that is not in quotes, so what is put in its place may be of any type.
    pub fn is_unquoted(&self) -> bool {
        match &self.shape {
            Shape::Written(field) => field.is_unquoted(),
            Shape::Text(splice) => splice.is_plain,
            _ => false,
        }
    }
}
