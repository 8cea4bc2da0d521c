open CamlinternalFormatBasics

external cast : 'a -> 'b = "%identity"

type ('a, 'r) t =
  | Done : ('r, 'r) t
  | Next : 'x * ('a, 'r) t -> ('x -> 'a, 'r) t
  | Shown : string * ('a, 'r) t -> ('a, 'r) t

(* The arguments that are still to come. *)
type ('a, 'r) demand =
  | Met : ('r, 'r) demand
  | Value : ('a, 'r) demand -> ('x -> 'a, 'r) demand
  | Deciding : ('x -> ('a, 'r) demand) -> ('x -> 'a, 'r) demand
  | Showing : ('a, 'x, 'y) custom_arity * (unit -> 'x) * ('a, 'r) demand -> ('y, 'r) demand

(* Two related types list the same conversions, and of those only [Custom] holds a value whose type
   could differ between them. *)
let substitute (Format (fmt, _)) _ = cast fmt

let rec is_custom : type a r. (a, r) demand -> bool = function
  | Value rest -> is_custom rest
  | Showing _ -> true
  | Met | Deciding _ -> false

let[@inline] with_width : type x y r. (x, y) padding -> (y, r) demand -> (x, r) demand =
 fun width rest -> match width with No_padding -> rest | Lit_padding _ -> rest | Arg_padding _ -> Value rest

let number : type x y n a r. (x, y) padding -> (y, n -> a) precision -> (a, r) demand -> (x, r) demand =
 fun width digits rest ->
  match digits with
  | No_precision -> with_width width (Value rest)
  | Lit_precision _ -> with_width width (Value rest)
  | Arg_precision -> with_width width (Value (Value rest))

let rec demand : type a b c d e f r. (a, b, c, d, e, f) fmt -> (f, r) demand -> (a, r) demand =
 fun fmt after ->
  match fmt with
  | End_of_format -> after
  | String_literal (_, rest) -> demand rest after
  | Char_literal (_, rest) -> demand rest after
  | Formatting_lit (_, rest) -> demand rest after
  | Flush rest -> demand rest after
  | Char rest -> Value (demand rest after)
  | Caml_char rest -> Value (demand rest after)
  | Theta rest -> Value (demand rest after)
  | Reader rest -> Value (demand rest after)
  | Scan_next_char rest -> Value (demand rest after)
  | Scan_get_counter (_, rest) -> Value (demand rest after)
  | Scan_char_set (_, _, rest) -> Value (demand rest after)
  | Format_arg (_, _, rest) -> Value (demand rest after)
  | Alpha rest -> Value (Value (demand rest after))
  | String (width, rest) -> with_width width (Value (demand rest after))
  | Caml_string (width, rest) -> with_width width (Value (demand rest after))
  | Bool (width, rest) -> with_width width (Value (demand rest after))
  | Int (_, width, digits, rest) -> number width digits (demand rest after)
  | Int32 (_, width, digits, rest) -> number width digits (demand rest after)
  | Nativeint (_, width, digits, rest) -> number width digits (demand rest after)
  | Int64 (_, width, digits, rest) -> number width digits (demand rest after)
  | Float (_, width, digits, rest) -> number width digits (demand rest after)
  | Formatting_gen (Open_box (Format (inner, _)), rest) -> demand inner (demand rest after)
  | Formatting_gen (Open_tag (Format (inner, _)), rest) -> demand inner (demand rest after)
  | Format_subst (_, relation, rest) -> substitution relation (demand rest after)
  | Ignored_param (dropped, rest) -> of_ignored dropped (demand rest after)
  | Custom (arity, show, rest) -> Showing (arity, show, demand rest after)

and substitution : type a b c d e f g h i j k l r.
    (a, b, c, d, e, f, g, h, i, j, k, l) fmtty_rel -> (l, r) demand -> ((a, b, c, d, e, f) format6 -> g, r) demand =
 fun relation after ->
  Deciding
    (fun (Format (fmt, _) as given) ->
      if is_custom (demand fmt Met) then invalid_arg "Printf: a custom conversion cannot replace %( %)";
      demand (substitute given relation) after)

and of_ignored : type a b c d e f r. (a, b, c, d, e, f) ignored -> (f, r) demand -> (a, r) demand =
 fun dropped after ->
  match dropped with
  | Ignored_format_subst (_, ty) -> of_type ty after
  | _ -> cast after (* In each other case, [a] is [f]. *)

and of_type : type a b c d e f g h i j k l r.
    (a, b, c, d, e, f, g, h, i, j, k, l) fmtty_rel -> (f, r) demand -> (a, r) demand =
 fun ty after ->
  match ty with
  | End_of_fmtty -> after
  | Ignored_reader_ty rest -> of_type rest after
  | Char_ty rest -> Value (of_type rest after)
  | String_ty rest -> Value (of_type rest after)
  | Int_ty rest -> Value (of_type rest after)
  | Int32_ty rest -> Value (of_type rest after)
  | Nativeint_ty rest -> Value (of_type rest after)
  | Int64_ty rest -> Value (of_type rest after)
  | Float_ty rest -> Value (of_type rest after)
  | Bool_ty rest -> Value (of_type rest after)
  | Theta_ty rest -> Value (of_type rest after)
  | Any_ty rest -> Value (of_type rest after)
  | Reader_ty rest -> Value (of_type rest after)
  | Format_arg_ty (_, rest) -> Value (of_type rest after)
  | Alpha_ty rest -> Value (Value (of_type rest after))
  | Format_subst_ty (relation, _, rest) -> substitution relation (of_type rest after)

(* Each function has the arity that a complete call supplies, so that call makes no partial application. *)
let rec gather : type a r. (a, r) demand -> ((a, r) t -> r) -> a =
 fun demand k ->
  match demand with
  | Met -> k Done
  | Value Met -> fun a -> k (Next (a, Done))
  | Value (Value Met) -> fun a b -> k (Next (a, Next (b, Done)))
  | Value (Value (Value Met)) -> fun a b c -> k (Next (a, Next (b, Next (c, Done))))
  | Value (Value (Value (Value rest))) ->
    fun a b c d -> gather rest (fun more -> k (Next (a, Next (b, Next (c, Next (d, more))))))
  | Value rest -> fun a -> gather rest (fun more -> k (Next (a, more)))
  | Deciding decide -> fun a -> gather (decide a) (fun more -> k (Next (a, more)))
  | Showing (arity, show, rest) -> gather_custom arity (show ()) rest k

and gather_custom : type a x y r. (a, x, y) custom_arity -> x -> (a, r) demand -> ((y, r) t -> r) -> y =
 fun arity show rest k ->
  match arity with
  | Custom_zero -> gather rest (fun more -> k (Shown (show, more)))
  | Custom_succ arity -> fun a -> gather_custom arity (show a) rest (fun more -> k (Next (a, more)))

let collect fmt k = gather (demand fmt Met) k

let rec unshown : type a x y r. (a, x, y) custom_arity -> (a, r) demand -> (y, r) demand =
 fun arity rest -> match arity with Custom_zero -> rest | Custom_succ arity -> Value (unshown arity rest)

let rec waste : type a r s. (a, r) demand -> (s -> r) -> s -> a =
 fun demand k state ->
  match demand with
  | Met -> k state
  | Value (Value rest) -> fun _ _ -> waste rest k state
  | Value rest -> fun _ -> waste rest k state
  | Deciding decide -> fun a -> waste (decide a) k state
  | Showing (arity, _, rest) -> waste (unshown arity rest) k state

let discard fmt k state = waste (demand fmt Met) k state

let rec drop : type a x r. (a, x) demand -> (a, r) t -> (x, r) t =
 fun demand arguments ->
  match (demand, arguments) with
  | Met, _ -> arguments
  | Value rest, Next (_, more) -> drop rest more
  | Deciding decide, Next (a, more) -> drop (decide a) more
  | _ -> assert false

let after_ignored dropped arguments = drop (of_ignored dropped Met) arguments
