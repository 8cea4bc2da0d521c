open CamlinternalFormatBasics

let with_width : type x a b c d e f. (x, a) padding -> (a, b, c, d, e, f) fmtty -> (x, b, c, d, e, f) fmtty =
 fun width ty -> match width with No_padding -> ty | Lit_padding _ -> ty | Arg_padding _ -> Int_ty ty

let with_sizes : type x y a b c d e f.
    (x, y) padding -> (y, a) precision -> (a, b, c, d, e, f) fmtty -> (x, b, c, d, e, f) fmtty =
 fun width digits ty ->
  with_width width (match digits with No_precision -> ty | Lit_precision _ -> ty | Arg_precision -> Int_ty ty)

let rec with_custom : type x y a b c d e f.
    (a, x, y) custom_arity -> (a, b, c, d, e, f) fmtty -> (y, b, c, d, e, f) fmtty =
 fun arity ty -> match arity with Custom_zero -> ty | Custom_succ arity -> Any_ty (with_custom arity ty)

type ('a, 'b, 'c, 'd, 'e, 'f) with_value =
  | Param_format_EBB : ('x -> 'a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) with_value

let unignored : type a b c d e f x y.
    (a, b, c, d, y, x) ignored -> (x, b, c, y, e, f) fmt -> (a, b, c, d, e, f) with_value =
 fun dropped rest ->
  let width = function Some n -> Lit_padding (Right, n) | None -> No_padding in
  let digits = function Some n -> Lit_precision n | None -> No_precision in
  let found fmt = Param_format_EBB fmt in
  match dropped with
  | Ignored_char -> found (Char rest)
  | Ignored_caml_char -> found (Caml_char rest)
  | Ignored_scan_next_char -> found (Scan_next_char rest)
  | Ignored_reader -> found (Reader rest)
  | Ignored_scan_get_counter counter -> found (Scan_get_counter (counter, rest))
  | Ignored_scan_char_set (limit, set) -> found (Scan_char_set (limit, set, rest))
  | Ignored_string limit -> found (String (width limit, rest))
  | Ignored_caml_string limit -> found (Caml_string (width limit, rest))
  | Ignored_bool limit -> found (Bool (width limit, rest))
  | Ignored_int (style, limit) -> found (Int (style, width limit, No_precision, rest))
  | Ignored_int32 (style, limit) -> found (Int32 (style, width limit, No_precision, rest))
  | Ignored_nativeint (style, limit) -> found (Nativeint (style, width limit, No_precision, rest))
  | Ignored_int64 (style, limit) -> found (Int64 (style, width limit, No_precision, rest))
  | Ignored_float (limit, precision) -> found (Float ((Float_flag_, Float_f), width limit, digits precision, rest))
  | Ignored_format_arg (limit, ty) -> found (Format_arg (limit, ty, rest))
  | Ignored_format_subst (limit, ty) -> found (Format_subst (limit, ty, rest))

exception Is_custom

(* [on_custom] is called at each [Custom] conversion. *)
let rec describe : type a b c d e f. (unit -> unit) -> (a, b, c, d, e, f) fmt -> (a, b, c, d, e, f) fmtty =
 fun on_custom fmt ->
  let of_rest rest = describe on_custom rest in
  match fmt with
  | End_of_format -> End_of_fmtty
  | String_literal (_, rest) -> of_rest rest
  | Char_literal (_, rest) -> of_rest rest
  | Formatting_lit (_, rest) -> of_rest rest
  | Flush rest -> of_rest rest
  | Char rest -> Char_ty (of_rest rest)
  | Caml_char rest -> Char_ty (of_rest rest)
  | Scan_next_char rest -> Char_ty (of_rest rest)
  | Scan_char_set (_, _, rest) -> String_ty (of_rest rest)
  | Scan_get_counter (_, rest) -> Int_ty (of_rest rest)
  | Alpha rest -> Alpha_ty (of_rest rest)
  | Theta rest -> Theta_ty (of_rest rest)
  | Reader rest -> Reader_ty (of_rest rest)
  | String (width, rest) -> with_width width (String_ty (of_rest rest))
  | Caml_string (width, rest) -> with_width width (String_ty (of_rest rest))
  | Bool (width, rest) -> with_width width (Bool_ty (of_rest rest))
  | Int (_, width, digits, rest) -> with_sizes width digits (Int_ty (of_rest rest))
  | Int32 (_, width, digits, rest) -> with_sizes width digits (Int32_ty (of_rest rest))
  | Nativeint (_, width, digits, rest) -> with_sizes width digits (Nativeint_ty (of_rest rest))
  | Int64 (_, width, digits, rest) -> with_sizes width digits (Int64_ty (of_rest rest))
  | Float (_, width, digits, rest) -> with_sizes width digits (Float_ty (of_rest rest))
  | Format_arg (_, ty, rest) -> Format_arg_ty (ty, of_rest rest)
  | Format_subst (_, relation, rest) -> Format_subst_ty (relation, relation, of_rest rest)
  | Formatting_gen (Open_box (Format (inner, _)), rest) -> concat_fmtty (of_rest inner) (of_rest rest)
  | Formatting_gen (Open_tag (Format (inner, _)), rest) -> concat_fmtty (of_rest inner) (of_rest rest)
  | Ignored_param (Ignored_reader, rest) -> Ignored_reader_ty (of_rest rest)
  | Ignored_param (Ignored_format_subst (_, ty), rest) -> concat_fmtty ty (of_rest rest)
  | Ignored_param (_, rest) -> Obj.magic (of_rest rest) (* The others change no parameter of the type. *)
  | Custom (arity, _, rest) ->
    on_custom ();
    with_custom arity (of_rest rest)

let of_format fmt = describe ignore fmt

(* Without [Custom], a format holds no value of a type that depends on its own. So it has every type
   that lists its conversions. *)
let check fmt ty =
  match describe (fun () -> raise_notrace Is_custom) fmt with
  | own when Conversion.signature own = Conversion.signature ty -> Some (Obj.magic fmt)
  | _ | (exception Is_custom) -> None
