//! The tags of `Parsetree`'s constructors that have arguments, in the order of their declarations. A constructor
//! without arguments is an integer, and is noted where it is read and written.

pub(crate) trait Tag: Copy + Into<u8> + 'static {
    const ALL: &'static [Self];
}

macro_rules! tags {
    ($($name:ident { $($constructor:ident)* })*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum $name {
            $($constructor,)*
        }

        impl Tag for $name {
            const ALL: &'static [Self] = &[$(Self::$constructor,)*];
        }

        impl From<$name> for u8 {
            fn from(tag: $name) -> u8 {
                tag as u8
            }
        }
    )*};
}

tags! {
    Longident { Ident Dot Apply }
    Label { Labelled Optional }
    Pconst { Integer Char String Float }
    Ppayload { Str Sig Typ Pat }
    Ptyp { Var Arrow Tuple Constr Object Class Alias Variant Poly Package Open Extension }
    Pfield { Tag Inherit }
    Ppat {
        Var Alias Constant Interval Tuple Construct Variant Record Array Or Constraint Type Lazy Unpack Exception
        Effect Extension Open
    }
    Pexp {
        Ident Constant Let Function Apply Match Try Tuple Construct Variant Record Field SetField Array If Sequence
        While For Constraint Coerce Send New SetInstanceVariable Override LetModule LetException Assert Lazy Poly
        Object Newtype Pack Open LetOperator Extension
    }
    Pparam { Val Newtype }
    Pfunction { Body Cases }
    Pconstraint { Type Coerce }
    Ptype { Variant Record }
    Pcstr { Tuple Record }
    Pext { Decl Rebind }
    Pcty { Constr Signature Arrow Extension Open }
    Pctf { Inherit Val Method Constraint Attribute Extension }
    Pcl { Constr Structure Fun Apply Let Constraint Extension Open }
    Pcf { Inherit Val Method Constraint Initializer Attribute Extension }
    Cfk { Virtual Concrete }
    Pmty { Ident Signature Functor With TypeOf Extension Alias }
    Pwith { Type Module ModuleType ModuleTypeSubstitution TypeSubstitution ModuleSubstitution }
    Pmod { Ident Structure Functor Apply ApplyUnit Constraint Unpack Extension }
    Psig {
        Value Type TypeSubstitution TypeExtension Exception Module ModuleSubstitution RecursiveModules ModuleType
        ModuleTypeSubstitution Open Include Class ClassType Attribute Extension
    }
    Pstr {
        Eval Value Primitive Type TypeExtension Exception Module RecursiveModules ModuleType Open Class ClassType
        Include Attribute Extension
    }
    Ptop { Definitions Directive }
    Pdir { String Integer Ident Bool }
    // Of `Parser__engine`.
    Plexeme { Fixed Spelled Integer Float Char String Extension Comment Doc Directive Fault }
    Preply { Parsed Refused }
}

/// A flag whose first constructor is the one that says yes: `Private`, `Virtual`, `Override` or `Injective`. The other
/// flags are laid out as `bool` is.
pub(crate) struct FirstMeansYes(pub bool);
