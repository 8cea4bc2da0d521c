//! Each pass on printed IR, and what a summary promises about edits. The programs use no standard library.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Name, SourcePath, UnitPath};
use pannier_middle::{Compiled, Options, Origin, Profile, Summaries, Summary, SummaryKey, compile, remarks};
use pannier_syntax::{ParseOptions, Warnings, parse_implementation};
use pannier_typing::tree::Linkage;
use pannier_typing::{Imports, Interface, Query, Unit, check_implementation};

const PRELUDE: &str = r#"
type 'a ref = { mutable contents : 'a }
external ref : 'a -> 'a ref = "%makemutable"
external ( ! ) : 'a ref -> 'a = "%field0"
external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( +. ) : float -> float -> float = "%addfloat"
external ( *. ) : float -> float -> float = "%mulfloat"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( = ) : 'a -> 'a -> bool = "%equal"
external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external effect_of : 'a -> unit = "effect_of"
"#;

/// The units that have been compiled so far.
struct World {
    profile: Profile,
    units: BTreeMap<UnitPath, (Arc<Interface>, Arc<Summary>)>,
}

impl World {
    fn new(profile: Profile) -> Self {
        Self { profile, units: BTreeMap::new() }.with("Prelude", PRELUDE)
    }

    fn compile(&self, name: &str, source: &str) -> (Interface, Compiled) {
        let parsed = parse_implementation(SourcePath::from(name), source.as_bytes(), ParseOptions::default()).unwrap();
        let opens = Vec::from_iter((name != "Prelude").then(|| Name::from("Prelude")));
        let warnings = Warnings::silent();
        let options = pannier_typing::Options { opens, warnings, ..Default::default() };
        let unit =
            Unit { path: UnitPath::new(name), linkage: Linkage::Static, applicative: false, sealed: false, options };
        let checked = check_implementation(&unit, &parsed.tree, None, self);
        assert_eq!(checked.diagnostics, []);
        let typed = checked.value.unwrap();
        let origin = Origin { lines: &parsed.lines, packs: &[], warnings, spelling: None };
        let options = Options { profile: self.profile, ..Options::default() };
        (typed.interface.unwrap(), compile(&typed.tree, &origin, &options, self))
    }

    fn with(mut self, name: &str, source: &str) -> Self {
        let (interface, compiled) = self.compile(name, source);
        let summary = Summary::from_bytes(&compiled.summary.to_bytes()).unwrap();
        self.units.insert(UnitPath::new(name), (Arc::new(interface), Arc::new(summary)));
        self
    }

    fn main(&self, source: &str) -> Compiled {
        self.compile("M", source).1
    }

    /// The source, and then the functions that it compiles to.
    fn show(&self, source: &str) -> String {
        let functions = self.main(source).code.functions;
        let printed = functions.iter().filter(|function| !function.parameters.is_empty()).map(ToString::to_string);
        format!("{}\n\n{}", source.trim(), printed.collect::<String>())
    }
}

impl Imports for World {
    fn resolve(&self, name: Name) -> Option<UnitPath> {
        Some(UnitPath::new(&name)).filter(|unit| self.units.contains_key(unit))
    }

    fn read(&self, unit: UnitPath, _: Query) -> Option<Arc<Interface>> {
        Some(self.units.get(&unit)?.0.clone())
    }

    fn visible(&self) -> Vec<Name> {
        Vec::new()
    }
}

impl Summaries for World {
    fn read(&self, unit: UnitPath, _: SummaryKey) -> Option<Arc<Summary>> {
        Some(self.units.get(&unit)?.1.clone())
    }
}

macro_rules! snapshots {
    ($($name:ident: $profile:ident, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, {
                insta::assert_snapshot!(World::new(Profile::$profile).show($source));
            });
        }
    )*};
}

snapshots! {
    loops_replace_self_tail_calls: Dev, "let rec sum step n acc = if n = 0 then acc else sum step (n - 1) (acc + step)";
    loops_merge_a_local_group: Dev, "
let parity n =
  let rec even n = if n = 0 then true else odd (n - 1) and odd n = if n = 0 then false else even (n - 1) in
  even n";
    cells_and_unbox_keep_a_float_in_a_register: Dev, "
let power x n =
  let result = ref 1. in
  for _ = 1 to n do result := !result *. x done;
  !result";
    cells_shadow_what_a_handler_reads: Dev, "let f g = let r = ref 0 in try r := 1; g (); !r with _ -> !r";
    closures_capture_one_another: Dev, "let pair k = let rec f x = g (x + k) + 1 and g x = f x + 1 in f, g";
    simplify_folds_known_blocks: Dev, "let f x = match Some (x, 2 + 3) with Some (a, b) -> a + b | None -> 0";
    simplify_multiplies_only_by_an_exact_reciprocal: Dev, r#"
external ( /. ) : float -> float -> float = "%divfloat"
let f x = x /. 8. /. 3."#;
    simplify_specialises_a_recursive_function: Release, "
type tree = Leaf | Node of tree * int * tree
open struct
  let rec fold f acc = function Leaf -> acc | Node (l, x, r) -> f (fold f acc l) x + 1 * fold f 0 r
end
let weigh k tree = fold (fun acc x -> acc + (k * x)) 0 tree";
    thread_removes_an_inlined_option: Release, "
let f n =
  let half n = if n < 0 then None else Some (n - 1) in
  match half n with Some m -> m * m | None -> 0";
    thread_follows_a_chain_of_options: Release, "
let f n =
  let half n = if n < 0 then None else Some (n - 1) in
  let bind o f = match o with Some x -> f x | None -> None in
  match bind (half n) half with Some m -> m * m | None -> 0";
    cycles_merge_top_level_functions: Release, "
let rec low a i n = if i = length a then n else if get a i < 0 then low a (i + 1) n else high a (i + 1) (n + 1)
and high a i n = if i = length a then n else if get a i < 0 then low a (i + 1) n else high a (i + 1) n
let rises a = low a 0 0";
    choices_follow_a_result: Release, "
let[@inline never] step up = if up then fun n -> n + 1 else fun n -> n - 1
let f up n = step up n * 2";
    entries_pass_floats_to_a_closure: Release, "let shifted f = effect_of (fun x -> f (x +. 1.) *. 2.)";
    defaults_are_chosen_by_the_caller: Release, "let[@inline never] scale ?(by = 2) x = by * x\nlet f n = scale ~by:n n + scale n";
    by_value_passes_a_reference_by_value: Release, "
let f n =
  let total = ref 0. in
  let rec walk n = if 0 < n then (walk (n - 1); total := !total +. 1.; walk (n - 2)) in
  walk n;
  0. < !total";
    by_value_leaves_what_a_handler_reads: Release, "
let f g n =
  let r = ref 0 in
  let[@inline never] rec walk n = if 0 < n then (walk (n - 1); r := !r + 1; effect_of g) in
  try walk n; 0 with _ -> !r";
    unbox_spreads_the_accumulator_of_a_recursion: Release, "
type tree = Leaf | Node of tree * int * tree
open struct
  let rec fold f acc = function Leaf -> acc | Node (l, x, r) -> fold f (f (fold f acc l) x) r
end
let f tree = let sum, count = fold (fun (sum, count) x -> (sum + x, count + 1)) (0, 0) tree in sum * count";
    thread_makes_a_choice_of_functions_direct: Release, "
let[@inline never] up x = x + 1
let[@inline never] down x = x - 1
let f c x = let g = if c then up else down in g x * 2";
    arity_is_raised: Release, "let[@inline never] add a = fun b -> a + b\nlet f x = add x x";
    lift_passes_free_variables: Release, "let f k n = let rec go n = if n = 0 then k else k + go (n - 1) in go n * go k";
    bases_are_tested_in_the_caller: Release, "let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)";
    workers_unbox_floats_and_pairs: Release, "
let[@inline never] step x v = (x +. v, v *. 0.5)
let[@inline never] far x = let x, v = step x 1. in 2. < x +. v";
    workers_keep_a_tail_call_to_an_unknown_function: Release, "let[@inline never] f g x = if x < 0. then x *. 2. else g ()";
    bounds_go_where_the_loop_proves_them: Release, "
let dot (a : int array) (b : int array) =
  let sum = ref 0 in
  for i = 0 to length a - 1 do sum := !sum + (get a i * get b i) done;
  !sum";
    bounds_stay_one_past_the_end: Release, "let f (a : int array) = for i = 0 to length a do effect_of (get a i) done";
    arrays_of_integers_are_read_directly: Release, "open struct let first a = get a 0 end\nlet f a = first a + 1";
    hoist_tests_once_whether_an_array_is_flat: Release, "
open struct
  let sum add zero a = let total = ref zero in for i = 0 to length a - 1 do total := add !total (get a i) done; !total
end
let positive a = 0. < sum ( +. ) 0. a";
    hoist_checks_a_fixed_index_once: Release, "
let f (a : int array) k n = let sum = ref 0 in for i = 1 to n do sum := !sum + (i * get a k) done; !sum";
    lengths_are_taken_before_a_loop_that_may_not_turn: Release, "
let rec sum (a : int array) n total = if n = 0 then total else sum a (n - 1) (total + get a n)";
    lengths_of_strings_are_taken_though_some_turns_call: Release, r#"
external at : string -> int -> int = "%string_safe_get"
let rec skip s (a : int array) i = if at s i < get a i then skip s a (i + 1) else (effect_of s; skip s a 0)"#;
    select_replaces_a_choice_of_integers: Release, "
let child (a : int array) i = (if i < 9 then if get a i < 0 then i + 1 else i else i) * 2";
    select_leaves_a_choice_of_blocks: Release, "let f n (a : int ref) b = if n < 0 then a else b";
    immediates_are_compared_without_a_call: Release, "let least a b = if a < b then a else b";
    sink_boxes_only_on_the_path_that_needs_it: Dev, "let f x = let y = x +. 1. in if y < 0. then effect_of y";
}

const FUNCTOR: &str = "
module Make (X : sig type t val less : t -> t -> bool end) = struct
  let calls = ref 0
  let min a b = calls := !calls + 1; if X.less a b then a else b
end";
const APPLICATION: &str = "
open struct module Ints = A.Make (struct type t = int let less (a : int) b = a < b end) end
let f x = Ints.min x 3";

#[test]
fn a_call_into_a_functors_result_is_direct_in_dev() {
    let text = World::new(Profile::Dev).with("A", FUNCTOR).show(APPLICATION);
    assert!(text.contains("tail call A.Make.functor.min["), "{text}");
}

#[test]
fn a_functor_is_specialised_in_release() {
    let text = World::new(Profile::Release).with("A", FUNCTOR).show(APPLICATION);
    assert!(text.contains("IntCompare(Less)") && !text.contains("call ") && !text.contains("apply "), "{text}");
}

fn summary(profile: Profile, source: &str) -> Vec<u8> {
    World::new(profile).main(source).summary.to_bytes()
}

#[test]
fn a_dev_summary_does_not_depend_on_bodies() {
    let before = "let n = 1 let f x = x module S = struct let k = [ 1 ] let g y = y end
        module F (X : sig val v : int end) = struct let h z = z + 1 end";
    let after = "let n = effect_of (fun x -> x); 2 let f x = effect_of (fun () -> n); x
        module S = struct let k = [ n ] let g y = effect_of k; y end
        module F (X : sig val v : int end) = struct let h z = z + X.v end";
    assert_eq!(summary(Profile::Dev, before), summary(Profile::Dev, after));
    assert_ne!(summary(Profile::Dev, "let f x y = x + y"), summary(Profile::Dev, "let f x = fun y -> x + y"));
}

#[test]
fn a_release_summary_holds_no_positions() {
    assert_eq!(summary(Profile::Release, FUNCTOR), summary(Profile::Release, &format!("(* Moved. *)\n{FUNCTOR}")));
}

#[test]
fn remarks_classify_calls_and_closures() {
    let code =
        World::new(Profile::Dev).main("let add a b = a + b\nlet f g k = g (add k) (add k 1) (fun x -> x + k)").code;
    let texts: Vec<_> = remarks(&code).into_iter().map(|(_, text)| text).collect();
    let expected = [
        "unknown call with 3 arguments",
        "partial application to 1 argument, arity 2",
        "direct call of M.add, arity 2",
        "closure for M.f.fun, arity 1, 1 capture: it is passed to an unknown function",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn zero_alloc_reports_only_what_escapes() {
    let warnings = |source| World::new(Profile::Release).main(source).diagnostics.len();
    assert_eq!(warnings("let[@zero_alloc] f x = let a, b = (x, ref x) in a + !b"), 0);
    assert_eq!(warnings("let[@zero_alloc] f g x = g (fun () -> x) (x, x)"), 2);
    assert_eq!(warnings("let[@zero_alloc] [@inline never] f x ?(a = (x, x)) () = effect_of a"), 1);
    assert_eq!(warnings("let[@inline never] f a = fun [@zero_alloc] x -> (a, x)"), 1);
}

#[test]
fn a_functor_that_doubles_at_each_level_meets_the_budget() {
    let mut source = "module type S = sig val f : int -> int end
        module F0 (X : S) = struct let f x = effect_of x; X.f (X.f x) end\n"
        .to_owned();
    for level in 1..30 {
        source += &format!("module F{level} (X : S) = F{0} (F{0} (X))\n", level - 1);
    }
    source += "module R = F29 (struct let f x = x + 1 end)";
    assert!(World::new(Profile::Release).main(&source).code.functions.len() < 20_000);
}

/// How many lines of IR a source compiles to in release.
fn release_lines(source: &str) -> usize {
    let functions = World::new(Profile::Release).main(source).code.functions;
    functions.iter().map(|function| function.to_string().lines().count()).sum()
}

#[test]
fn a_curried_recursive_function_is_not_unrolled() {
    let source = "module Tree = struct type t = Leaf of int | Left of t * int | Both of t * t end
        let rec graft root = let open Tree in function
          | Leaf n -> Left (root, n)
          | Left (t, n) -> Left (graft root t, n)
          | Both (t, u) -> Both (graft root t, u)
        let plant t = graft (Tree.Leaf 0) t
        let twice a = plant (Tree.Left (plant a, 1))";
    assert!(release_lines(source) < 300, "{} lines", release_lines(source));
}

#[test]
fn inlining_meets_the_budget_of_a_function_and_of_a_unit() {
    // Each level asks for two copies of the one before, inside a function that has fuel of its own.
    let level = |n| format!("let[@inline] f{n} x = effect_of (fun y -> f{0} y; f{0} x)\n", n - 1);
    let doubling = "let f0 x = effect_of x\n".to_owned() + &(1..25).map(level).collect::<String>();
    assert!(release_lines(&doubling) < 30_000, "{} lines", release_lines(&doubling));

    let large = format!("let[@inline] large x = {}()\n", "effect_of x; ".repeat(100));
    let one_caller = format!("{large}let f x = {}()", "large x; ".repeat(500));
    assert!(release_lines(&one_caller) < 9_000, "{} lines", release_lines(&one_caller));
    let callers: String = (0..500).map(|n| format!("let f{n} x = large (x, {n})\n")).collect();
    assert!(release_lines(&(large + &callers)) < 25_000);
}
