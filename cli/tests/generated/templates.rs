//! The forms of expression that need no code of their own.
//!
//! `$(TYPE x:TYPE ...)` is an expression of the first type, in which those variables are in scope. `_N` makes a name
//! unique, and `@TYPE@` is a type's text. A type is one of the letters below, followed by any of `*` (list),
//! `?` (option), `!` (array), `&` (ref) and `~` (lazy); `,` makes a tuple and `>` a function.
//!
//! | Letter | Type |
//! |---|---|
//! | `u` `b` `i` `c` `f` `l` `L` `s` | unit, bool, int, char, float, int32, int64, string |
//! | `T` | the type that is wanted |
//! | `E` | its element, if it is a container |
//! | `A` `B` | any types |
//! | `D` | any type that holds no code |
//!
//! Where the manual leaves the order of evaluation open and ocamlopt has no single one, a form binds its parts first.

use crate::types::Type;

/// What every program starts with.
pub const PRELUDE: &str = r#"
exception Stop
exception Code of int
exception Data of float * string
let show_unit () = "()"
let show_bool = string_of_bool
let show_int = string_of_int
let show_char = Char.escaped
let show_float x = if x <> x then "nan" else Printf.sprintf "%h" x
let show_int32 = Int32.to_string
let show_int64 = Int64.to_string
let show_string = String.escaped
let show_list show items = "[" ^ String.concat ";" (List.map show items) ^ "]"
let show_exception = function
  | Stop -> "Stop" | Code n -> show_int n | Data (x, s) -> show_float x ^ s
  | Match_failure _ -> "match" | Assert_failure _ -> "assert"
  | Failure s | Invalid_argument s -> s | Division_by_zero -> "zero" | Not_found -> "absent" | _ -> "other"
let say s = print_string s; print_char ' '
let report f = print_endline (try f () with e -> "raised " ^ show_exception e)
let short s = if String.length s > 20 then String.sub s 0 20 else s
let few items = List.take 4 items
let tame x = if abs_float x < 1e9 then x else 0.5
let id x = x
let[@inline never] opaque x = x
let twice f x = f (f x)
let[@inline] apply f x = f x
let[@inline never] apply2 f x y = f x y
let compose f g x = f (g x)
let swap (a, b) = (b, a)
let through_array x = let a = [| x; x |] in a.(0) <- a.(1); a.(0)
let rec repeat n f x = if n = 0 then x else repeat (n - 1) f (f x)
let churn () = ignore (Sys.opaque_identity (List.init 200 float))
type 'a box = { mutable held : 'a; count : int }
type 'a wrapped = Wrapped of 'a [@@unboxed]
type 'a inline = Empty | Inline of { mutable first : 'a; second : float }
type _ witness = Int : int witness | Float : float witness | Other : 'a witness
let[@inline] bump : type a. a witness -> a -> a = fun w x -> match w with Int -> x + 1 | Float -> x +. 1. | Other -> x
let ( let* ) = Option.bind
type _ Effect.t += Ask : int -> int Effect.t
let ask n = try Effect.perform (Ask n) with Effect.Unhandled _ -> n
let rec deep n f = if n = 0 then f () else let own = opaque (ref n) in let x = deep (n - 1) f in assert (!own = n); x
let elsewhere f = Domain.join (Domain.spawn f)
let beside f =
  let other = Domain.spawn (fun () -> for _ = 1 to 20 do churn (); Gc.minor () done) in
  Fun.protect ~finally:(fun () -> Domain.join other) f
"#;

pub const ANY: &[&str] = &[
    "(if $(b) then $(T) else $(T))",
    "(if $(b) then $(T) else $(T))",
    "($(u); $(T))",
    "($(u); $(T))",
    "(let x_N = $(A) in $(T x_N:A))",
    "(let x_N = $(A) in $(T x_N:A))",
    "(let x_N = $(T) in $(u x_N:T); x_N)",
    "(let x_N = $(A) and y_N = $(B) in $(T x_N:A y_N:B))",
    "(let x_N = ref $(D) in $(u x_N:D&); $(T x_N:D&))",
    "(let f_N x_N = $(B x_N:A) in $(T f_N:A>B))",
    "(let f_N x_N = $(T x_N:A) in if $(b) then f_N $(A) else f_N $(A))",
    "(let[@inline never] f_N (x_N, y_N) = $(T x_N:A y_N:B) in f_N ($(A), $(B)))",
    "(let f_N (x_N, y_N) = $(T x_N:A y_N:f) in apply (opaque f_N) $(A,f))",
    "(let f_N x_N y_N = ($(A x_N:f y_N:L), $(f x_N:f)) in let x_N, y_N = f_N $(f) $(L) in $(T x_N:A y_N:f))",
    "(let x_N, y_N = $(A,B) in $(T x_N:A y_N:B))",
    "((fun x_N -> $(T x_N:A)) $(A))",
    "(let f_N = $(A>T) in $(A) |> f_N)",
    "(let f_N = $(A>T) in f_N @@ $(A))",
    "(try $(T) with Stop -> $(T) | Code x_N -> $(T x_N:i))",
    "(try $(T) with Data (x_N, y_N) -> $(T x_N:f y_N:s) | Division_by_zero | Invalid_argument _ -> $(T))",
    "(try $(T) with e -> say (show_exception e); $(T))",
    "(match $(A) with x_N -> $(T x_N:A) | exception (Stop | Code _) -> $(T))",
    "(let exception Found_N of @D@ in try if $(b) then raise_notrace (Found_N $(D)); $(T) with Found_N x_N -> $(T x_N:D))",
    "(let x_N = ref $(D) in try $(u x_N:D&); x_N := $(D); $(u); $(T x_N:D&) with _ -> $(T x_N:D&))",
    "(Fun.protect ~finally:(fun () -> say \"finally\") (fun () -> $(T)))",
    "(id $(T))",
    "(let x_N = ask $(i) in $(T x_N:i))",
    "(let x_N = $(T) in let y_N = ask $(i) in $(u y_N:i); x_N)",
    "(deep 60 (fun () -> let x_N = ask $(i) in $(T x_N:i)))",
    "(try let x_N = $(A) in let y_N = ask $(i) in $(T x_N:A y_N:i) with effect Ask n_N, k_N -> churn (); Effect.Deep.continue k_N ($(i n_N:i) : int))",
    "(match $(u); ignore (ask $(i)); $(A) with x_N -> $(T x_N:A) | exception Stop -> $(T) | effect Ask n_N, k_N when n_N land 1 = 0 -> Effect.Deep.discontinue k_N (Code n_N))",
    "(try $(T) with effect Ask n_N, k_N -> if $(b n_N:i) then $(T n_N:i) else let x_N = Effect.Deep.continue k_N 1 in $(u); x_N)",
    "(try let y_N = ask $(i) in $(T y_N:i) with effect Ask n_N, k_N -> elsewhere (fun () -> Effect.Deep.continue k_N (n_N + 1)))",
    "(elsewhere (fun () -> $(T)))",
    "(beside (fun () -> $(T)))",
    "(opaque $(T))",
    "(through_array $(T))",
    "(bump Other $(T))",
    "(apply $(A>T) $(A))",
    "(apply2 $(A>B>T) $(A) $(B))",
    "(compose $(B>T) $(A>B) $(A))",
    "(fst (swap $(A,T)))",
    "(Lazy.force $(T~))",
    "(let x_N = { held = $(T); count = $(i) } in churn (); x_N.held <- $(T); churn (); x_N.held)",
    "(match opaque (Wrapped $(T)) with Wrapped x -> x)",
    "(match Inline { first = $(T); second = $(f) } with Empty -> $(T) | Inline r_N -> r_N.first <- $(T r_N.second:f); r_N.first)",
    "(Option.value ~default:$(T) (let* x_N = $(A?) in $(T? x_N:A)))",
    "(let module M_N = struct let x = $(A) let f x_N = $(T x_N:A) end in M_N.f M_N.x)",
    "(let module M_N = struct module type S = sig val x : @T@ end end in let (module X : M_N.S) = if $(b) then (module struct let y = $(A) let x = $(T) end : M_N.S) else (module struct let x = $(T) end) in X.x)",
    "(let o_N = object (self) val mutable v = $(D) method set x = v <- x method get : @T@ = let x_N = v in $(T x_N:D) end in o_N#set $(D); o_N#get)",
    "(let rec x_N = $(i) :: y_N and y_N = 2 :: x_N in let z_N = List.nth x_N 4 in $(T z_N:i))",
    "(match $(i) land 7 with 0 -> $(T) | 1 | 5 -> $(T) | 2 | 3 | 4 -> $(T) | x_N -> $(T x_N:i))",
    "(let x_N = ref $(D) in let y_N = !x_N in x_N := $(D); let z_N = !x_N in $(T y_N:D z_N:D))",
    "(let x_N = ref $(D) in let f_N () = x_N := $(D) in let y_N = !x_N in f_N (); let z_N = !x_N in $(T y_N:D z_N:D))",
    "(let x_N = $(D&) in let y_N = opaque x_N in let a_N = !x_N in y_N := $(D); let b_N = !x_N in $(T a_N:D b_N:D))",
    "(let x_N = Array.make 2 $(D) in let a_N = x_N.(0) in (opaque x_N).(0) <- $(D); let b_N = x_N.(0) in $(T a_N:D b_N:D))",
    "(let f_N x_N = $(u x_N:A); fun y_N -> $(T x_N:A y_N:B) in let g_N = f_N $(A) in ignore (g_N $(B)); g_N $(B))",
    "(let f_N x_N = let r_N = ref x_N in fun () -> let y_N = !r_N in r_N := $(D); y_N in let g_N = f_N $(D) in let a_N = g_N () in let b_N = g_N () in $(T a_N:D b_N:D))",
    "(let f_N () = if $(b) then raise Stop else $(T) in let g_N () = try f_N () with Stop -> $(T) in if $(b) then g_N () else f_N ())",
    "(let k_N x_N = $(T x_N:f) in try if $(b) then k_N $(f) else k_N (float $(i)) with Stop -> k_N 2.)",
    "(let x_N, y_N = if $(b) then ($(f), $(l)) else opaque ($(f), $(l)) in churn (); $(T x_N:f y_N:l))",
    "(match if $(b) then Some $(A) else None with Some x_N -> $(T x_N:A) | None -> $(T))",
    "(let module F_N (X : sig val x : @D@ end) = struct exception E let r = ref X.x end in let module A_N = F_N (struct let x = $(D) end) in let module B_N = F_N (struct let x = $(D) end) in try raise A_N.E with B_N.E -> $(T) | A_N.E -> $(T A_N.r:D& B_N.r:D&))",
    "(let f_N (type a) (w : a witness) (x : a) : float = match w with Int -> float x | Float -> x | Other -> 0. in let x_N = f_N Int $(i) in let y_N = f_N Float $(f) in $(T x_N:f y_N:f))",
];

/// Forms whose parts run several times.
pub const LOOPS: &[&str] = &[
    "(twice $(T>T) $(T))",
    "(repeat 3 (fun x_N -> $(T x_N:T)) $(T))",
    "(List.fold_left (fun x_N y_N -> $(T x_N:T y_N:A)) $(T) (few $(A*)))",
    "(Array.fold_right (fun y_N x_N -> $(T x_N:T y_N:D)) $(D!) $(T))",
    "(let rec f_N n_N x_N = if n_N <= 0 then x_N else f_N (n_N - 1) $(T x_N:T n_N:i) in f_N 3 $(T))",
    "(let rec f_N n_N x_N y_N = if n_N = 0 then $(T x_N:A y_N:A) else f_N (n_N - 1) y_N $(A x_N:A) in f_N 3 $(A) $(A))",
    "(let rec f_N n_N = if n_N = 0 then $(T) else let x_N = f_N (n_N - 1) in $(T x_N:T n_N:i) in f_N 3)",
    "(let rec f_N n_N x_N = if n_N = 0 then $(T x_N:A) else g_N (n_N - 1) $(f x_N:A) and g_N n_N y_N = f_N n_N $(A y_N:f) in f_N 2 $(A))",
    "(let rec f_N n_N = try if n_N = 0 then $(T) else ($(u n_N:i); f_N (n_N - 1)) with Stop -> $(T n_N:i) in f_N 3)",
    "(let r_N = ref $(T) in for i_N = 1 to 3 do let x_N = !r_N in r_N := $(T x_N:T i_N:i) done; !r_N)",
    "(let r_N = ref $(T) and n_N = ref 3 in while !n_N > 0 && $(b) do decr n_N; let x_N = !r_N in r_N := $(T x_N:T) done; !r_N)",
    "(let r_N = ref $(T) in (try for i_N = $(i) land 3 downto 0 do let x_N = !r_N in r_N := $(T x_N:T i_N:i) done with _ -> ()); !r_N)",
    "(let r_N = ref [] in for i_N = 0 to 2 do let x_N = $(A) in r_N := (fun () -> $(T i_N:i x_N:A)) :: !r_N done; List.nth !r_N 1 ())",
    "(let a_N = ref $(f) and b_N = ref $(L) in for i_N = 0 to 2 do (try a_N := !a_N +. $(f i_N:i); b_N := Int64.add !b_N $(L) with _ -> churn ()) done; let x_N = !a_N and y_N = !b_N in $(T x_N:f y_N:L))",
    "(let rec f_N n_N (x_N, y_N) = if n_N = 0 then (x_N, y_N) else f_N (n_N - 1) ($(f x_N:f y_N:A), $(A x_N:f y_N:A)) in let x_N, y_N = f_N 3 $(f,A) in $(T x_N:f y_N:A))",
    "(let rec f_N g_N n_N = if n_N = 0 then g_N $(A) else f_N (fun x_N -> $(u x_N:A n_N:i); g_N x_N) (n_N - 1) in f_N $(A>T) 2)",
    "(let r_N = ref $(D) in let rec f_N n_N = if n_N > 0 then (f_N (n_N - 1); let x_N = !r_N in r_N := $(D x_N:D n_N:i); f_N (n_N - 2)) in f_N 2; let x_N = !r_N in $(T x_N:D))",
    "(let r_N = ref $(f) and s_N = ref $(D) in let[@inline never] f_N a_N y_N = a_N := !a_N +. y_N; s_N := $(D y_N:f); $(A) in ignore (f_N r_N $(f)); (try ignore (f_N (if $(b) then r_N else ref 1.) 2.) with _ -> ()); let x_N = !r_N and y_N = !s_N in $(T x_N:f y_N:D))",
    "(let rec f_N n_N p_N = if n_N = 0 then p_N else let x_N, y_N = f_N (n_N - 1) p_N in f_N (n_N - 1) ($(f x_N:f y_N:A), $(A x_N:f y_N:A)) in let x_N, y_N = f_N 2 ($(f), $(A)) in $(T x_N:f y_N:A))",
    "(let rec f_N n_N x_N = if n_N = 0 then x_N else let y_N = f_N (n_N - 1) x_N in Int64.add y_N $(L x_N:L y_N:L) in let x_N = f_N 3 $(L) in $(T x_N:L))",
    "(let a_N = [| $(D); $(D); $(D) |] in for i_N = 0 to $(i) land 3 do let x_N = a_N.(i_N) in a_N.(2 - i_N) <- $(D x_N:D) done; $(T a_N:D!))",
];

const UNIT: &[&str] = &[
    "(say (show_int $(i)))",
    "(say (show_float $(f)))",
    "(say $(s))",
    "(Printf.printf \"%d %Ld %s \" $(i) $(L) $(s))",
    "(churn ())",
    "(Gc.minor ())",
    "(ignore $(A))",
    "(if $(b) then $(u))",
    "(let x_N = $(D&) in x_N := $(D))",
    "(incr $(i&))",
    "(let x_N = $(D!) in let y_N = $(D) in if Array.length x_N > 0 then x_N.(0) <- y_N)",
];

/// The forms that raise. They are few, so that most programs get far.
pub const RAISES: &[&str] = &[
    "(if $(b) then raise Stop else $(T))",
    "(if $(b) then $(T) else raise (Code $(i)))",
    "(if $(b) then raise_notrace (Data ($(f), $(s))) else $(T))",
    "(assert $(b); $(T))",
    "(match $(T?) with Some x -> x)",
    "(List.hd $(T*))",
];

const BOOL: &[&str] = &[
    "($(b) && $(b))",
    "($(b) || $(b))",
    "(not $(b))",
    "($(i) < $(i))",
    "($(i) land 1 = 0)",
    "($(i) >= $(i))",
    "($(f) <= $(f))",
    "(not ($(f) > $(f)))",
    "($(f) <> $(f))",
    "($(l) < $(l))",
    "($(L) >= $(L))",
    "($(s) < $(s))",
    "($(D) = $(D))",
    "($(D) > $(D))",
];

const INT: &[&str] = &[
    "($(i) + $(i))",
    "($(i) - $(i))",
    "($(i) * $(i))",
    "(- $(i))",
    "(let x_N = $(i) in x_N / $(i))",
    "(let x_N = $(i) in x_N mod $(i))",
    "($(i) land $(i))",
    "($(i) lor $(i))",
    "($(i) lxor $(i))",
    "(let x_N = $(i) in x_N lsl ($(i) land 31))",
    "(let x_N = $(i) in x_N lsr ($(i) land 31))",
    "(let x_N = $(i) in x_N asr ($(i) land 31))",
    "(max $(i) $(i))",
    "(abs $(i))",
    "(bump Int $(i))",
    "(let x_N = $(D) in compare x_N $(D))",
    "(Hashtbl.hash $(D))",
    "(truncate (tame $(f)))",
    "(Int32.to_int $(l))",
    "(Int64.to_int $(L))",
    "(Char.code $(c))",
    "(String.length $(s))",
    "(List.length $(A*))",
    "(Array.length $(D!))",
    "($(i) / 8)",
    "($(i) mod 7)",
    "($(i) / (-3))",
    "($(i) mod 16)",
];

const CHAR: &[&str] =
    &["(Char.chr ($(i) land 255))", "(Char.uppercase_ascii $(c))", "(let x_N = $(s) in (x_N ^ \"ab\").[$(i) land 1])"];

const FLOAT: &[&str] = &[
    "($(f) +. $(f))",
    "($(f) -. $(f))",
    "($(f) *. $(f))",
    "($(f) /. $(f))",
    "(-. $(f))",
    "(abs_float $(f))",
    "(sqrt $(f))",
    "(floor $(f))",
    "(float $(i))",
    "(min $(f) $(f))",
    "(bump Float $(f))",
    "(Int64.to_float $(L))",
    "(Int32.to_float $(l))",
    "(Int64.float_of_bits $(L))",
    "(let x_N = Float.Array.make 2 $(f) in Float.Array.set x_N 1 $(f); Float.Array.get x_N ($(i) land 1))",
];

const INT32: &[&str] = &[
    "(Int32.add $(l) $(l))",
    "(Int32.sub $(l) $(l))",
    "(Int32.mul $(l) $(l))",
    "(let x_N = $(l) in Int32.div x_N $(l))",
    "(let x_N = $(l) in Int32.rem x_N $(l))",
    "(Int32.logxor $(l) $(l))",
    "(Int32.neg $(l))",
    "(let x_N = $(l) in Int32.shift_left x_N ($(i) land 31))",
    "(let x_N = $(l) in Int32.shift_right x_N ($(i) land 31))",
    "(let x_N = $(l) in Int32.shift_right_logical x_N ($(i) land 31))",
    "(Int32.of_int $(i))",
    "(Int64.to_int32 $(L))",
    "(Int32.of_float (tame $(f)))",
    "(let x_N = Bytes.create 8 in Bytes.set_int64_be x_N 0 $(L); Bytes.get_int32_le x_N 3)",
];

const INT64: &[&str] = &[
    "(Int64.add $(L) $(L))",
    "(Int64.sub $(L) $(L))",
    "(Int64.mul $(L) $(L))",
    "(let x_N = $(L) in Int64.div x_N $(L))",
    "(let x_N = $(L) in Int64.rem x_N $(L))",
    "(Int64.logand $(L) $(L))",
    "(let x_N = $(L) in Int64.shift_left x_N ($(i) land 63))",
    "(let x_N = $(L) in Int64.shift_right x_N ($(i) land 63))",
    "(let x_N = $(L) in Int64.shift_right_logical x_N ($(i) land 63))",
    "(Int64.of_int $(i))",
    "(Int64.of_int32 $(l))",
    "(Int64.bits_of_float (tame $(f)))",
    "(Int64.of_nativeint (Nativeint.mul (Int64.to_nativeint $(L)) 3n))",
];

const STRING: &[&str] = &["(short ($(s) ^ $(s)))", "(show_int $(i))", "(show_float $(f))", "(String.make 2 $(c))"];

const LIST: &[&str] = &[
    "[ $(E); $(E) ]",
    "($(E) :: few $(T))",
    "(few ($(T) @ $(T)))",
    "(List.rev $(T))",
    "(List.map (fun x_N -> $(E x_N:A)) (few $(A*)))",
    "(List.filter $(E>b) (few $(T)))",
    "(let[@tail_mod_cons] rec f_N n_N = if n_N = 0 then [] else let x_N = $(E n_N:i) in x_N :: f_N (n_N - 1) in f_N 2)",
];

const OPTION: &[&str] = &["(Some $(E))", "(Option.map $(A>E) $(A?))", "(List.nth_opt $(E*) 1)"];
const ARRAY: &[&str] = &[
    "[| $(E); $(E) |]",
    "(Array.make 2 $(E))",
    "(Array.init 2 $(i>E))",
    "(Array.map $(D>E) $(D!))",
    "(Array.copy $(T))",
];
const LAZY: &[&str] = &["(lazy $(E))", "(Lazy.from_val $(E))", "(Lazy.map $(A>E) $(A~))"];

/// The forms that give only this kind of type.
pub fn specific(of: &Type) -> &'static [&'static str] {
    match of {
        Type::Unit => UNIT,
        Type::Bool => BOOL,
        Type::Int => INT,
        Type::Char => CHAR,
        Type::Float => FLOAT,
        Type::Int32 => INT32,
        Type::Int64 => INT64,
        Type::String => STRING,
        Type::List(_) => LIST,
        Type::Option(_) => OPTION,
        Type::Array(_) => ARRAY,
        Type::Lazy(_) => LAZY,
        Type::Ref(_) | Type::Tuple(_) | Type::Function(..) | Type::Declared(_) => &[],
    }
}

/// The literals of a type that has them. Each is also a pattern.
pub fn literals(of: &Type) -> &'static [&'static str] {
    match of {
        Type::Unit => &["()"],
        Type::Bool => &["true", "false"],
        Type::Int => &[
            "0",
            "1",
            "2",
            "3",
            "(-1)",
            "4",
            "7",
            "(-8)",
            "10",
            "255",
            "4294967296",
            "4611686018427387903",
            "(-4611686018427387904)",
        ],
        Type::Char => &["'a'", "'b'", "'z'", "'\\000'", "'\\255'"],
        Type::Float => &["0.", "(-0.)", "1.", "2.", "0.1", "(-2.5)", "1e308", "5e-324"],
        Type::Int32 => &["0l", "1l", "(-1l)", "7l", "16l", "2147483647l", "(-2147483648l)"],
        Type::Int64 => &["0L", "1L", "(-1L)", "7L", "16L", "9223372036854775807L", "(-9223372036854775808L)"],
        Type::String => &["\"\"", "\"a\"", "\"ab\"", "\"1\"", "\"abcdefgh\"", "\"abcdefghi\""],
        _ => &[],
    }
}
