//! The numbers and names of the warnings of OCaml 5.3. Those from 100 on are pannier's own.

macro_rules! warnings {
    ($($number:literal $name:literal $variant:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Warning {
            $($variant = $number,)*
        }

        impl Warning {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that messages show and `-w` accepts, such as `partial-match`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

warnings! {
    1 "comment-start" CommentStart,
    2 "comment-not-end" CommentNotEnd,
    4 "fragile-match" FragileMatch,
    5 "ignored-partial-application" IgnoredPartialApplication,
    6 "labels-omitted" LabelsOmitted,
    7 "method-override" MethodOverride,
    8 "partial-match" PartialMatch,
    9 "missing-record-field-pattern" MissingRecordFieldPattern,
    10 "non-unit-statement" NonUnitStatement,
    11 "redundant-case" RedundantCase,
    12 "redundant-subpat" RedundantSubpat,
    13 "instance-variable-override" InstanceVariableOverride,
    14 "illegal-backslash" IllegalBackslash,
    15 "implicit-public-methods" ImplicitPublicMethods,
    16 "unerasable-optional-argument" UnerasableOptionalArgument,
    17 "undeclared-virtual-method" UndeclaredVirtualMethod,
    18 "not-principal" NotPrincipal,
    19 "non-principal-labels" NonPrincipalLabels,
    20 "ignored-extra-argument" IgnoredExtraArgument,
    21 "nonreturning-statement" NonreturningStatement,
    22 "preprocessor" Preprocessor,
    23 "useless-record-with" UselessRecordWith,
    24 "bad-module-name" BadModuleName,
    26 "unused-var" UnusedVar,
    27 "unused-var-strict" UnusedVarStrict,
    28 "wildcard-arg-to-constant-constr" WildcardArgToConstantConstr,
    29 "eol-in-string" EolInString,
    30 "duplicate-definitions" DuplicateDefinitions,
    31 "module-linked-twice" ModuleLinkedTwice,
    32 "unused-value-declaration" UnusedValueDeclaration,
    33 "unused-open" UnusedOpen,
    34 "unused-type-declaration" UnusedTypeDeclaration,
    35 "unused-for-index" UnusedForIndex,
    36 "unused-ancestor" UnusedAncestor,
    37 "unused-constructor" UnusedConstructor,
    38 "unused-extension" UnusedExtension,
    39 "unused-rec-flag" UnusedRecFlag,
    40 "name-out-of-scope" NameOutOfScope,
    41 "ambiguous-name" AmbiguousName,
    42 "disambiguated-name" DisambiguatedName,
    43 "nonoptional-label" NonoptionalLabel,
    44 "open-shadow-identifier" OpenShadowIdentifier,
    45 "open-shadow-label-constructor" OpenShadowLabelConstructor,
    46 "bad-env-variable" BadEnvVariable,
    47 "attribute-payload" AttributePayload,
    48 "eliminated-optional-arguments" EliminatedOptionalArguments,
    49 "no-cmi-file" NoCmiFile,
    50 "unexpected-docstring" UnexpectedDocstring,
    51 "wrong-tailcall-expectation" WrongTailcallExpectation,
    52 "fragile-literal-pattern" FragileLiteralPattern,
    53 "misplaced-attribute" MisplacedAttribute,
    54 "duplicated-attribute" DuplicatedAttribute,
    55 "inlining-impossible" InliningImpossible,
    56 "unreachable-case" UnreachableCase,
    57 "ambiguous-var-in-pattern-guard" AmbiguousVarInPatternGuard,
    58 "no-cmx-file" NoCmxFile,
    59 "flambda-assignment-to-non-mutable-value" FlambdaAssignmentToNonMutableValue,
    60 "unused-module" UnusedModule,
    61 "unboxable-type-in-prim-decl" UnboxableTypeInPrimDecl,
    62 "constraint-on-gadt" ConstraintOnGadt,
    63 "erroneous-printed-signature" ErroneousPrintedSignature,
    64 "unsafe-array-syntax-without-parsing" UnsafeArraySyntaxWithoutParsing,
    65 "redefining-unit" RedefiningUnit,
    66 "unused-open-bang" UnusedOpenBang,
    67 "unused-functor-parameter" UnusedFunctorParameter,
    68 "match-on-mutable-state-prevent-uncurry" MatchOnMutableStatePreventUncurry,
    69 "unused-field" UnusedField,
    70 "missing-mli" MissingMli,
    71 "unused-tmc-attribute" UnusedTmcAttribute,
    72 "tmc-breaks-tailcall" TmcBreaksTailcall,
    73 "generative-application-expects-unit" GenerativeApplicationExpectsUnit,
    74 "degraded-to-partial-match" DegradedToPartialMatch,
    100 "duplicated-pack-state" DuplicatedPackState,
}

impl Warning {
    pub fn number(self) -> u8 {
        self as u8
    }

    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|warning| warning.number() == number)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|warning| warning.name() == name)
    }
}
