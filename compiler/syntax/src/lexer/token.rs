//! Tokens, and the spelling of keywords and operators.

/// A token's text is read from the source when the parser needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// For a literal, its index among the file's literals.
    pub literal: u32,
}

macro_rules! kinds {
    (
        open { $($(#[$doc:meta])* $open:ident $description:literal,)* }
        keywords { $($keyword:ident $word:literal,)* }
        symbols { $($symbol:ident $text:literal,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind {
            $($(#[$doc])* $open,)*
            $($keyword,)*
            $($symbol,)*
        }

        impl Kind {
            pub fn keyword(word: &[u8]) -> Option<Self> {
                match word {
                    $($word => Some(Self::$keyword),)*
                    b"mod" | b"land" | b"lor" | b"lxor" => Some(Self::Product),
                    b"lsl" | b"lsr" | b"asr" => Some(Self::Power),
                    _ => None,
                }
            }

            pub fn symbol(text: &[u8]) -> Option<Self> {
                match text {
                    $($text => Some(Self::$symbol),)*
                    _ => None,
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|*)
            }

            /// That of a keyword or a symbol.
            pub fn spelling(self) -> Option<&'static [u8]> {
                match self {
                    $(Self::$keyword => Some($word),)*
                    $(Self::$symbol => Some($text),)*
                    _ => None,
                }
            }

            /// How a message names this kind of token.
            pub fn describe(self) -> String {
                match self {
                    $(Self::$open => $description.to_owned(),)*
                    _ => format!("'{}'", String::from_utf8_lossy(self.spelling().unwrap_or_default())),
                }
            }
        }
    };
}

kinds! {
    open {
        Lower "a lowercase name",
        Upper "a capitalised name",
        /// `~name:`
        Label "a label",
        /// `?name:`
        OptionalLabel "an optional label",
        Number "a number",
        Char "a character",
        String "a string",
        /// `{%name|...|}`
        QuotedExtension "an extension",
        /// `{%%name|...|}`
        QuotedItemExtension "an extension",
        /// Starts with `!`, `~` or `?`.
        Prefix "an operator",
        /// Starts with `=`, `<`, `>`, `|`, `&` or `$`, or is `!=`.
        Comparison "an operator",
        /// Starts with `@` or `^`.
        Concatenation "an operator",
        /// Starts with `+` or `-`.
        Sum "an operator",
        /// Starts with `*`, `/` or `%`, or is `mod` or the like.
        Product "an operator",
        /// Starts with `**`, or is a shift.
        Power "an operator",
        HashOperator "an operator",
        DotOperator "an indexing operator",
        LetOperator "a binding operator",
        AndOperator "a binding operator",
        /// Where the lexer gave up.
        Invalid "an invalid token",
        EndOfFile "the end of the file",
    }
    keywords {
        And b"and", As b"as", Assert b"assert", Begin b"begin", Class b"class", Constraint b"constraint", Do b"do",
        Done b"done", Downto b"downto", Effect b"effect", Else b"else", End b"end", Exception b"exception",
        External b"external", False b"false", For b"for", Fun b"fun", Function b"function", Functor b"functor",
        If b"if", In b"in", Include b"include", Inherit b"inherit", Initializer b"initializer", Lazy b"lazy",
        Let b"let", Match b"match", Method b"method", Module b"module", Mutable b"mutable", New b"new",
        Nonrec b"nonrec", Object b"object", Of b"of", Open b"open", Or b"or", Private b"private", Rec b"rec",
        Sig b"sig", Struct b"struct", Then b"then", To b"to", True b"true", Try b"try", Type b"type", Val b"val",
        Virtual b"virtual", When b"when", While b"while", With b"with", Underscore b"_",
    }
    symbols {
        OpenParen b"(", CloseParen b")", OpenBracket b"[", CloseBracket b"]", OpenBrace b"{", CloseBrace b"}",
        OpenArray b"[|", CloseArray b"|]", OpenOverride b"{<", CloseOverride b">}", OpenAtMost b"[<",
        OpenAtLeast b"[>", OpenAttribute b"[@", OpenItemAttribute b"[@@", OpenFloatingAttribute b"[@@@",
        OpenExtension b"[%", OpenItemExtension b"[%%", Ampersand b"&", AmpersandAmpersand b"&&", Arrow b"->",
        Backquote b"`", Bang b"!", Bar b"|", BarBar b"||", Colon b":", ColonColon b"::", ColonEqual b":=",
        ColonGreater b":>", Comma b",", Dot b".", DotDot b"..", Equal b"=", Greater b">", Hash b"#", LeftArrow b"<-",
        Less b"<", Minus b"-", MinusDot b"-.", Percent b"%", Plus b"+", PlusDot b"+.", PlusEqual b"+=",
        Question b"?", Quote b"'", Semi b";", SemiSemi b";;", Star b"*", Tilde b"~",
    }
}
