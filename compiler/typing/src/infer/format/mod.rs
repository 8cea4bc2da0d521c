//! Literal formats. The text is read into pieces, which give both the six parameters of `format6` and a constant of the
//! constructors of `CamlinternalFormatBasics`. `stdlib/format_parser.ml` reads the same syntax while a program runs.

mod constant;
mod conversion;
mod parse;

use pannier_base::{Diagnostic, Span, UnitPath, deep};

use self::conversion::{Conversion, Subject};
use self::parse::{Fault, Piece};
use crate::tree::{Expr, ExprKind};
use crate::types::{ArgumentLabel, Path, Predefined, Type, Types};

fn format6(types: &Types) -> Path {
    types.paths.dot(types.paths.unit(UnitPath::new("Stdlib.CamlinternalFormatBasics")), "format6".into())
}

/// Whether a string literal that has this type is a format.
pub(super) fn is_expected(types: &Types, ty: Type) -> bool {
    types.head(ty).path().is_some_and(|path| path.predefined().is_none() && path == format6(types))
}

/// The format `text`. Unless `strict`, flags that mean nothing to their conversion are dropped.
pub(super) fn literal(types: &Types, text: &[u8], strict: bool, span: Span) -> Result<Expr, Diagnostic> {
    let pieces = parse::pieces(text, strict).map_err(|Fault { position, reason }| {
        let text = text.escape_ascii();
        Diagnostic::error(span, format!("The format \"{text}\" is wrong at byte {position}: {reason}"))
    })?;
    Ok(Expr { kind: ExprKind::Format(constant::format(&pieces, text)), ty: type_of(types, &holes(&pieces)), span })
}

/// One thing that a format takes: an element of a `fmtty`.
#[derive(Clone)]
enum Hole {
    Value(Predefined),
    /// `%a`: a printer, then a value.
    Printer,
    /// `%t`
    Action,
    /// `%r`, or `%_r` if it is skipped.
    Reader {
        skipped: bool,
    },
    /// `%{`: a format with these holes.
    Format(Vec<Hole>),
    /// `%(`: a format with these holes, then what that takes.
    Substitution(Vec<Hole>),
}

fn holes(pieces: &[Piece]) -> Vec<Hole> {
    let of_piece = |piece: &Piece| match piece {
        Piece::Conversion(conversion) => holes_of_conversion(conversion),
        Piece::Opening { description, .. } => holes(description),
        Piece::Text(_) | Piece::Flush | Piece::Directive(_) => Vec::new(),
    };
    deep(|| pieces.iter().flat_map(of_piece).collect())
}

fn holes_of_conversion(Conversion { skipped, width, precision, subject }: &Conversion) -> Vec<Hole> {
    let hole = match subject {
        Subject::Reader => return vec![Hole::Reader { skipped: *skipped }],
        Subject::Substitution(inner) if *skipped => return holes(inner),
        _ if *skipped => return Vec::new(),
        Subject::Substitution(inner) => Hole::Substitution(holes(inner)),
        Subject::Format(inner) => Hole::Format(holes(inner)),
        Subject::Printer => Hole::Printer,
        Subject::Action => Hole::Action,
        Subject::Char | Subject::QuotedChar | Subject::NextChar => Hole::Value(Predefined::Char),
        Subject::String | Subject::QuotedString | Subject::Set(_) => Hole::Value(Predefined::String),
        Subject::Integer(ty, _) => Hole::Value(*ty),
        Subject::Float(..) => Hole::Value(Predefined::Float),
        Subject::Bool => Hole::Value(Predefined::Bool),
        Subject::Counter(_) => Hole::Value(Predefined::Int),
    };
    let starred = [width.size, *precision].into_iter().filter(|size| size.is_argument());
    starred.map(|_| Hole::Value(Predefined::Int)).chain([hole]).collect()
}

/// A hole with the types of the values that it handles. A substitution shares them with the format around it.
#[derive(Clone, Copy)]
enum Demand {
    Value(Type),
    Printer(Type),
    Action,
    Reader(Type),
}

fn type_of(types: &Types, holes: &[Hole]) -> Type {
    type_with(types, &demands(types, holes))
}

fn demands(types: &Types, holes: &[Hole]) -> Vec<Demand> {
    let of_hole = |hole: &Hole| match hole {
        Hole::Value(ty) => vec![Demand::Value(types.predefined(*ty, &[]))],
        Hole::Printer => vec![Demand::Printer(types.variable())],
        Hole::Action => vec![Demand::Action],
        Hole::Reader { skipped } => {
            let read = types.variable();
            [Demand::Reader(read)].into_iter().chain((!skipped).then_some(Demand::Value(read))).collect()
        }
        Hole::Format(inner) => vec![Demand::Value(type_of(types, inner))],
        Hole::Substitution(inner) => {
            let inner = demands(types, inner);
            [vec![Demand::Value(type_with(types, &inner))], inner].concat()
        }
    };
    deep(|| holes.iter().flat_map(of_hole).collect())
}

fn type_with(types: &Types, demands: &[Demand]) -> Type {
    let function = |parameter, result| types.arrow(ArgumentLabel::None, parameter, result);
    let [channel, printed, after_readers, result] = [(); 4].map(|()| types.variable());
    let (mut arguments, mut readers) = (result, after_readers);
    for &demand in demands.iter().rev() {
        match demand {
            Demand::Value(ty) => arguments = function(ty, arguments),
            Demand::Printer(ty) => {
                arguments = function(function(channel, function(ty, printed)), function(ty, arguments));
            }
            Demand::Action => arguments = function(function(channel, printed), arguments),
            Demand::Reader(ty) => readers = function(function(channel, ty), readers),
        }
    }
    types.named(format6(types), &[arguments, channel, printed, readers, after_readers, result])
}
