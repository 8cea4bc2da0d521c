//! The value of a format: a constant of the types in `stdlib/camlinternalFormatBasics.mli`.

use pannier_base::deep;

use super::conversion::{Conversion, Size, Subject, Width};
use super::parse::{Directive, Piece};
use super::{Hole, holes};
use crate::tree::Datum;
use crate::types::Predefined;

/// The constructors of `fmt` that have arguments, in order, up to the last that a literal can have.
enum Fmt {
    Char,
    CamlChar,
    String,
    CamlString,
    Int,
    Int32,
    Nativeint,
    Int64,
    Float,
    Bool,
    Flush,
    StringLiteral,
    CharLiteral,
    FormatArg,
    FormatSubst,
    Alpha,
    Theta,
    FormattingLit,
    FormattingGen,
    Reader,
    ScanCharSet,
    ScanGetCounter,
    ScanNextChar,
    IgnoredParam,
}

/// Likewise for `fmtty_rel`.
enum Fmtty {
    Char,
    String,
    Int,
    Int32,
    Nativeint,
    Int64,
    Float,
    Bool,
    FormatArg,
    FormatSubst,
    Alpha,
    Theta,
    /// `Any_ty`, which comes before this, stands for an argument of `Custom`.
    Reader = 13,
    IgnoredReader,
}

/// Likewise for `ignored`.
enum Ignored {
    String,
    CamlString,
    Int,
    Int32,
    Nativeint,
    Int64,
    Float,
    Bool,
    FormatArg,
    FormatSubst,
    ScanCharSet,
    ScanGetCounter,
}

/// The constant constructors of `ignored`.
enum IgnoredConstant {
    Char,
    CamlChar,
    Reader,
    ScanNextChar,
}

/// `Format (pieces, text)`
pub fn format(pieces: &[Piece], text: &[u8]) -> Datum {
    let links = pieces.iter().map(|piece| deep(|| link(piece))).map(|(tag, fields)| (tag as u8, fields));
    Datum::Block(0, vec![Datum::Chain(links.collect()), Datum::String(text.into())])
}

fn link(piece: &Piece) -> (Fmt, Vec<Datum>) {
    match piece {
        Piece::Text([byte]) => (Fmt::CharLiteral, vec![Datum::Int((*byte).into())]),
        Piece::Text(text) => (Fmt::StringLiteral, vec![Datum::String((*text).into())]),
        Piece::Flush => (Fmt::Flush, Vec::new()),
        Piece::Directive(it) => (Fmt::FormattingLit, vec![directive(it)]),
        Piece::Opening { is_box, description, written } => {
            (Fmt::FormattingGen, vec![Datum::Block((*is_box).into(), vec![format(description, written)])])
        }
        Piece::Conversion(it) if it.skipped => (Fmt::IgnoredParam, vec![ignored(it)]),
        Piece::Conversion(it) => conversion(it),
    }
}

/// A `formatting_lit`.
fn directive(directive: &Directive) -> Datum {
    match *directive {
        Directive::CloseBox => Datum::Int(0),
        Directive::CloseTag => Datum::Int(1),
        Directive::Flush => Datum::Int(2),
        Directive::Newline => Datum::Int(3),
        Directive::FlushLine => Datum::Int(4),
        Directive::At => Datum::Int(5),
        Directive::Percent => Datum::Int(6),
        Directive::Break { written, spaces, offset } => {
            Datum::Block(0, vec![Datum::String(written.into()), Datum::Int(spaces), Datum::Int(offset)])
        }
        Directive::Width { written, columns } => {
            Datum::Block(1, vec![Datum::String(written.into()), Datum::Int(columns)])
        }
        Directive::Other(byte) => Datum::Block(2, vec![Datum::Int(byte.into())]),
    }
}

fn conversion(conversion: &Conversion) -> (Fmt, Vec<Datum>) {
    let (width, limit, digits) =
        (padding(conversion.width), option(conversion.width.size), precision(conversion.precision));
    match &conversion.subject {
        Subject::Char => (Fmt::Char, Vec::new()),
        Subject::QuotedChar => (Fmt::CamlChar, Vec::new()),
        Subject::NextChar => (Fmt::ScanNextChar, Vec::new()),
        Subject::Printer => (Fmt::Alpha, Vec::new()),
        Subject::Action => (Fmt::Theta, Vec::new()),
        Subject::Reader => (Fmt::Reader, Vec::new()),
        Subject::String => (Fmt::String, vec![width]),
        Subject::QuotedString => (Fmt::CamlString, vec![width]),
        Subject::Bool => (Fmt::Bool, vec![width]),
        Subject::Integer(ty, style) => {
            let tag = match ty {
                Predefined::Int32 => Fmt::Int32,
                Predefined::Nativeint => Fmt::Nativeint,
                Predefined::Int64 => Fmt::Int64,
                _ => Fmt::Int,
            };
            (tag, vec![Datum::Int(*style as i64), width, digits])
        }
        Subject::Float(sign, style) => {
            let style = Datum::Block(0, vec![Datum::Int(*sign as i64), Datum::Int(*style as i64)]);
            (Fmt::Float, vec![style, width, digits])
        }
        Subject::Counter(counter) => (Fmt::ScanGetCounter, vec![Datum::Int(*counter as i64)]),
        Subject::Set(set) => (Fmt::ScanCharSet, vec![limit, Datum::String(set[..].into())]),
        Subject::Format(inner) => (Fmt::FormatArg, vec![limit, fmtty(&holes(inner))]),
        Subject::Substitution(inner) => (Fmt::FormatSubst, vec![limit, fmtty(&holes(inner))]),
    }
}

fn ignored(conversion: &Conversion) -> Datum {
    let limit = option(conversion.width.size);
    let (tag, fields) = match &conversion.subject {
        Subject::Char => return Datum::Int(IgnoredConstant::Char as i64),
        Subject::QuotedChar => return Datum::Int(IgnoredConstant::CamlChar as i64),
        Subject::Reader => return Datum::Int(IgnoredConstant::Reader as i64),
        Subject::NextChar => return Datum::Int(IgnoredConstant::ScanNextChar as i64),
        Subject::String => (Ignored::String, vec![limit]),
        Subject::QuotedString => (Ignored::CamlString, vec![limit]),
        Subject::Bool => (Ignored::Bool, vec![limit]),
        Subject::Integer(ty, style) => {
            let tag = match ty {
                Predefined::Int32 => Ignored::Int32,
                Predefined::Nativeint => Ignored::Nativeint,
                Predefined::Int64 => Ignored::Int64,
                _ => Ignored::Int,
            };
            (tag, vec![Datum::Int(*style as i64), limit])
        }
        Subject::Float(..) => (Ignored::Float, vec![limit, option(conversion.precision)]),
        Subject::Counter(counter) => (Ignored::ScanGetCounter, vec![Datum::Int(*counter as i64)]),
        Subject::Set(set) => (Ignored::ScanCharSet, vec![limit, Datum::String(set[..].into())]),
        Subject::Format(inner) => (Ignored::FormatArg, vec![limit, fmtty(&holes(inner))]),
        Subject::Substitution(inner) => (Ignored::FormatSubst, vec![limit, fmtty(&holes(inner))]),
        Subject::Printer | Subject::Action => unreachable!("the parser refuses '_' with these"),
    };
    Datum::Block(tag as u8, fields)
}

fn fmtty(holes: &[Hole]) -> Datum {
    let link = |hole: &Hole| match hole {
        Hole::Value(Predefined::Char) => (Fmtty::Char, Vec::new()),
        Hole::Value(Predefined::String) => (Fmtty::String, Vec::new()),
        Hole::Value(Predefined::Int32) => (Fmtty::Int32, Vec::new()),
        Hole::Value(Predefined::Nativeint) => (Fmtty::Nativeint, Vec::new()),
        Hole::Value(Predefined::Int64) => (Fmtty::Int64, Vec::new()),
        Hole::Value(Predefined::Float) => (Fmtty::Float, Vec::new()),
        Hole::Value(Predefined::Bool) => (Fmtty::Bool, Vec::new()),
        Hole::Value(_) => (Fmtty::Int, Vec::new()),
        Hole::Printer => (Fmtty::Alpha, Vec::new()),
        Hole::Action => (Fmtty::Theta, Vec::new()),
        Hole::Reader { skipped: false } => (Fmtty::Reader, Vec::new()),
        Hole::Reader { skipped: true } => (Fmtty::IgnoredReader, Vec::new()),
        Hole::Format(inner) => (Fmtty::FormatArg, vec![fmtty(inner)]),
        Hole::Substitution(inner) => (Fmtty::FormatSubst, vec![fmtty(inner); 2]),
    };
    deep(|| Datum::Chain(holes.iter().map(link).map(|(tag, fields)| (tag as u8, fields)).collect()))
}

fn padding(Width { size, side }: Width) -> Datum {
    match size {
        Size::Absent => Datum::Int(0),
        Size::Written(width) => Datum::Block(0, vec![Datum::Int(side as i64), Datum::Int(width)]),
        Size::Argument => Datum::Block(1, vec![Datum::Int(side as i64)]),
    }
}

fn precision(size: Size) -> Datum {
    if size.is_argument() { Datum::Int(1) } else { option(size) }
}

fn option(size: Size) -> Datum {
    match size {
        Size::Written(number) => Datum::Block(0, vec![Datum::Int(number)]),
        Size::Absent | Size::Argument => Datum::Int(0),
    }
}
