include Warnings__catalogue

let ghost_loc_in_file pos_fname =
  let nowhere = { Lexing.dummy_pos with pos_fname } in
  { loc_start = nowhere; loc_end = nowhere; loc_ghost = true }

let help_warnings () =
  let show { number; names; description; _ } =
    Printf.printf "%3d %s%s\n" number (String.concat "" (List.map (Printf.sprintf "[%s] ") names)) description
  in
  List.iter show descriptions;
  exit 0

type subject = Numbered of int | Alert of string

(* Each setting is a test, which a later one wraps. *)
type state = { is_on : subject -> bool; is_fatal : subject -> bool }

let is_alert = function Alert _ -> true | Numbered _ -> false
let current = ref { is_on = is_alert; is_fatal = Fun.const false }
let is_muted = ref false
let backup () = !current
let restore state = current := state
let with_state state work = Misc.protect_refs [ R (current, state) ] work
let without_warnings work = Misc.protect_refs [ R (is_muted, true) ] work

let mk_lazy work =
  let state = backup () in
  lazy (with_state state work)

let override covers answer earlier subject = if covers subject then answer else earlier subject
let set_on covers answer = current := { !current with is_on = override covers answer !current.is_on }
let set_fatal covers answer = current := { !current with is_fatal = override covers answer !current.is_fatal }

(* Warning 3 is another name for an alert. *)
let among numbers = function
  | Numbered number -> List.mem number numbers
  | Alert kind -> kind = "deprecated" && List.mem 3 numbers
let range first last =
  List.filter (fun number -> first <= number && number <= last) (List.map (fun it -> it.number) descriptions)

let of_letter = function
  | 'a' -> range 1 max_int
  | 'c' -> [ 1; 2 ]
  | 'k' -> range 32 39
  | 'u' -> [ 11; 12 ]
  | 'x' -> 30 :: range 14 24
  | letter ->
      let numbers = [| 3; 4; 5; 6; 7; 8; 9; 10; 13; 26; 27 |] in
      Option.to_list (Option.map (Array.get numbers) (String.index_opt "deflmprsvyz" letter))

let named name = List.find_opt (fun entry -> List.mem name entry.names) descriptions
let is_digit = function '0' .. '9' -> true | _ -> false
let is_letter = function 'a' .. 'z' | 'A' .. 'Z' -> true | _ -> false

(* The longest start of a text whose characters pass, and the rest. *)
let span passes text =
  let length = Seq.length (Seq.take_while passes (String.to_seq text)) in
  (String.sub text 0 length, String.sub text length (String.length text - length))

let without_first text = String.sub text 1 (String.length text - 1)

let parse_options is_about_errors text =
  let bad () = raise (Arg.Bad (Printf.sprintf "%S is no list of warnings" text)) in
  let apply sign numbers =
    if sign = '@' then List.iter (fun set -> set (among numbers) true) [ set_on; set_fatal ]
    else (if is_about_errors then set_fatal else set_on) (among numbers) (sign = '+')
  in
  let number text =
    let digits, rest = span is_digit text in
    match int_of_string_opt digits with Some number -> (number, rest) | None -> bad ()
  in
  let numbers text =
    if text <> "" && is_letter text.[0] then (of_letter (Char.lowercase_ascii text.[0]), without_first text)
    else
      let first, rest = number text in
      let last, rest =
        if String.starts_with ~prefix:".." rest then number (without_first (without_first rest)) else (first, rest)
      in
      if last < first then bad () else (range first last, rest)
  in
  let signed text =
    if text <> "" && String.contains "+-@" text.[0] then Some (text.[0], without_first text) else None
  in
  let rec read text =
    if text <> "" then begin
      let by_case () = if not (is_letter text.[0]) then bad () else ((if text.[0] < 'a' then '+' else '-'), text) in
      let sign, text = match signed text with Some parts -> parts | None -> by_case () in
      let chosen, rest = numbers text in
      apply sign chosen;
      read rest
    end
  in
  let sign, name = Option.value (signed text) ~default:('+', text) in
  (match named name with Some entry -> apply sign [ entry.number ] | None -> read text);
  None

let rec parse_alert_option text =
  if text <> "" then begin
    let signs, rest = span (String.contains "+-@") text in
    let kind, rest = span (fun letter -> is_letter letter || is_digit letter || letter = '_' || letter = '\'') rest in
    let covers subject = if kind = "all" then is_alert subject else subject = Alert kind in
    (match if kind = "" then "" else signs with
    | "+" | "-" -> set_on covers (signs = "+")
    | "++" | "--" -> set_fatal covers (signs = "++")
    | "@" -> List.iter (fun set -> set covers true) [ set_on; set_fatal ]
    | _ -> raise (Arg.Bad (Printf.sprintf "%S is no list of alerts" text)));
    parse_alert_option rest
  end

let defaults_w = "+a-4-7-9-27-29-30-32..42-44-45-48-50-60-66..70-74"
let defaults_warn_error = "-a"
let () = ignore (parse_options false defaults_w)
let is_on subject = (not !is_muted) && !current.is_on subject
let subject_of warning = Numbered (fst (take_apart warning))
let is_active warning = is_on (subject_of warning)
let is_error warning = is_active warning && !current.is_fatal (subject_of warning)

exception Errors

let has_errors = ref false
let reset_fatal () = has_errors := false

let check_fatal () =
  if !has_errors then begin
    reset_fatal ();
    raise Errors
  end

let report_of subject id message sub_locs =
  if not (is_on subject) then `Inactive
  else begin
    let is_error = !current.is_fatal subject in
    if is_error then has_errors := true;
    `Active { id; message; is_error; sub_locs }
  end

let report warning =
  let number, details = take_apart warning in
  let entry = List.find (fun entry -> entry.number = number) descriptions in
  let message =
    match (warning, List.filter (( <> ) "") details) with
    | Preprocessor message, _ -> message
    | _, [] -> entry.description
    | _, details -> entry.description ^ "\n" ^ String.concat ", " details
  in
  report_of (Numbered number) (Printf.sprintf "%d [%s]" number (List.hd entry.names)) message []

let report_alert ({ kind; message; def; use } : alert) =
  let places = if def.loc_ghost || use.loc_ghost then [] else [ (def, "Defined here"); (use, "Required here") ] in
  report_of (Alert kind) kind (Misc.normalise_eol message) places
