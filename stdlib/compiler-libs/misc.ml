type filepath = string
type modname = string
type crcs = (modname * Digest.t option) list

exception Fatal_error

let fatal_error message =
  prerr_endline (">> Fatal error: " ^ message);
  raise Fatal_error

let fatal_errorf description = Format.kasprintf fatal_error description

let reraise_preserving_backtrace error first =
  let trace = Printexc.get_raw_backtrace () in
  first ();
  Printexc.raise_with_backtrace error trace

let on_failure clean_up work = try work () with error -> reraise_preserving_backtrace error clean_up

let try_finally ?(always = ignore) ?(exceptionally = ignore) work =
  on_failure exceptionally @@ fun () ->
  let result = on_failure always work in
  always ();
  result

type ref_and_value = R : 'a ref * 'a -> ref_and_value

let protect_refs settings work =
  let assign = List.iter (fun (R (cell, value)) -> cell := value) in
  let saved = List.map (fun (R (cell, _)) -> R (cell, !cell)) settings in
  assign settings;
  try_finally work ~always:(fun () -> assign saved)

let get_ref cell =
  let held = !cell in
  cell := [];
  held

let set_or_ignore read cell argument = Option.iter (fun value -> cell := Some value) (read argument)
let map_end change list rest = List.map change list @ rest
let rev_map_end change list rest = List.fold_left (fun rest element -> change element :: rest) rest list
let map_left_right change list = List.rev (List.rev_map change list)
let for_all2 holds left right = List.compare_lengths left right = 0 && List.for_all2 holds left right
let replicate_list value count = List.init (max 0 count) (Fun.const value)

let list_remove value list =
  match List.find_index (( = ) value) list with None -> list | Some at -> List.filteri (fun index _ -> index <> at) list

let split_last list =
  match List.rev list with [] -> invalid_arg "Misc.split_last" | last :: others -> (List.rev others, last)

let create_hashtable size bindings =
  let table = Hashtbl.create size in
  Hashtbl.add_seq table (List.to_seq bindings);
  table

let fst3 (it, _, _) = it
let snd3 (_, it, _) = it
let thd3 (_, _, it) = it
let fst4 (it, _, _, _) = it
let snd4 (_, it, _, _) = it
let thd4 (_, _, it, _) = it
let for4 (_, _, _, it) = it
let from index text = String.sub text index (String.length text - index)

let find_in_path folders name =
  let places =
    if Filename.is_implicit name then List.map (fun folder -> Filename.concat folder name) folders else [ name ]
  in
  List.find Sys.file_exists places

let remove_file name = try if Sys.is_regular_file name then Sys.remove name with Sys_error _ -> ()
let expand_directory root name =
  if String.starts_with ~prefix:"+" name then Filename.concat root (from 1 name) else name
let split_path_contents ?(sep = ':') = function "" -> [] | folders -> String.split_on_char sep folders
let string_of_file = In_channel.input_all
let copy_file input output = output_string output (string_of_file input)
let copy_file_chunk input output length = output_string output (really_input_string input length)

let write_or_remove name output write =
  try_finally (fun () -> write output) ~always:(fun () -> close_out output) ~exceptionally:(fun () -> remove_file name)

let protect_writing_to_file ~filename ~f = write_or_remove filename (open_out_bin filename) f

let output_to_file_via_temporary ?(mode = [ Open_text ]) name write =
  let temp_dir = Filename.dirname name in
  let temporary, output = Filename.open_temp_file ~mode ~perms:0o666 ~temp_dir (Filename.basename name) ".tmp" in
  let result = write_or_remove temporary output (write temporary) in
  on_failure (fun () -> remove_file temporary) (fun () -> Sys.rename temporary name);
  result

let chop_extensions path =
  let start = Option.fold (String.rindex_opt path '/') ~none:0 ~some:succ in
  Option.fold (String.index_from_opt path start '.') ~none:path ~some:(String.sub path 0)

let get_build_path_prefix_map () =
  let decode text =
    Result.fold (Build_path_prefix_map.decode_map text) ~ok:Fun.id ~error:(fatal_errorf "BUILD_PATH_PREFIX_MAP: %s")
  in
  Option.map decode (Sys.getenv_opt "BUILD_PATH_PREFIX_MAP")

let log2 number = Seq.length (Seq.take_while (fun rest -> rest > 1) (Seq.iterate (fun rest -> rest / 2) number))
let align number step = (number + step - 1) land -step

let ordinal_suffix number =
  match if number mod 100 / 10 = 1 then 0 else number mod 10 with 1 -> "st" | 2 -> "nd" | 3 -> "rd" | _ -> "th"

module Int_literal_converter = struct
  (* The negative numbers reach one further than the positive. *)
  let through_negative read negate text =
    if String.starts_with ~prefix:"-" text then read text else negate (read ("-" ^ text))
  let int = through_negative int_of_string Int.neg
  let int32 = through_negative Int32.of_string Int32.neg
  let int64 = through_negative Int64.of_string Int64.neg
  let nativeint = through_negative Nativeint.of_string Nativeint.neg
end

let rec search_substring wanted text start =
  if start + String.length wanted > String.length text then raise Not_found
  else if String.sub text start (String.length wanted) = wanted then start
  else search_substring wanted text (start + 1)

let replace_substring ~before ~after text =
  let rec pieces start =
    match search_substring before text start with
    | found when before <> "" -> String.sub text start (found - start) :: pieces (found + String.length before)
    | _ | (exception Not_found) -> [ from start text ]
  in
  String.concat after (pieces 0)

let rev_split_words text =
  let spaced = String.map (function '\t' | '\r' | '\n' -> ' ' | letter -> letter) text in
  List.rev (List.filter (( <> ) "") (String.split_on_char ' ' spaced))

let cut_at text mark =
  let at = String.index text mark in
  (String.sub text 0 at, from (at + 1) text)

let normalise_eol = replace_substring ~before:"\r" ~after:""

let delete_eol_spaces text =
  let rec trimmed line length =
    if length > 0 && String.contains " \t" line.[length - 1] then trimmed line (length - 1)
    else String.sub line 0 length
  in
  String.concat "\n" (List.map (fun line -> trimmed line (String.length line)) (String.split_on_char '\n' text))

(* The cell [(i, j)] is the distance between the first [i] letters of one and the first [j] of the other. *)
let edit_distance one other limit =
  let rows = String.length one and columns = String.length other in
  let cost = Array.init_matrix (rows + 1) (columns + 1) ( + ) in
  for i = 1 to rows do
    for j = 1 to columns do
      let changed = cost.(i - 1).(j - 1) + Bool.to_int (one.[i - 1] <> other.[j - 1]) in
      let is_swap = i > 1 && j > 1 && one.[i - 1] = other.[j - 2] && one.[i - 2] = other.[j - 1] in
      let swapped = if is_swap then cost.(i - 2).(j - 2) + 1 else max_int in
      cost.(i).(j) <- min (min changed swapped) (1 + min cost.(i - 1).(j) cost.(i).(j - 1))
    done
  done;
  if cost.(rows).(columns) <= limit then Some cost.(rows).(columns) else None

let spellcheck known name =
  let known = List.sort_uniq String.compare known and limit = min 3 ((String.length name - 1) / 2) in
  let within distance = List.filter (fun candidate -> edit_distance name candidate distance <> None) known in
  Option.value (Seq.find (( <> ) []) (Seq.init (max 0 limit + 1) within)) ~default:[]

module Color = struct
  type setting = Auto | Always | Never

  let default_setting = Auto
end

module Error_style = struct
  type setting = Contextual | Short

  let default_setting = Contextual
end

module Style = struct
  type color = Black | Red | Green | Yellow | Blue | Magenta | Cyan | White
  type style = FG of color | BG of color | Bold | Reset
  type Format.stag += Style of style list
  type tag_style = { ansi : style list; text_open : string; text_close : string }
  type styles = { error : tag_style; warning : tag_style; loc : tag_style; hint : tag_style; inline_code : tag_style }

  let ansi_of_style_l styles =
    let rank color =
      Option.get (List.find_index (( = ) color) [ Black; Red; Green; Yellow; Blue; Magenta; Cyan; White ])
    in
    let code = function FG color -> 30 + rank color | BG color -> 40 + rank color | Bold -> 1 | Reset -> 0 in
    let codes = if styles = [] then [ 0 ] else List.map code styles in
    "\027[" ^ String.concat ";" (List.map string_of_int codes) ^ "m"

  let unmarked ansi = { ansi; text_open = ""; text_close = "" }

  let default_styles =
    {
      error = unmarked [ Bold; FG Red ];
      warning = unmarked [ Bold; FG Magenta ];
      loc = unmarked [ Bold ];
      hint = unmarked [ Bold; FG Blue ];
      inline_code = { ansi = [ Bold ]; text_open = "\""; text_close = "\"" };
    }

  let current = ref default_styles
  let get_styles () = !current
  let set_styles styles = current := styles
  let as_inline_code print out value = Format_doc.fprintf out "@{<inline_code>%a@}" print value
  let inline_code = as_inline_code Format_doc.pp_print_string

  let of_tag = function
    | Format.String_tag "error" -> Some !current.error
    | Format.String_tag "warning" -> Some !current.warning
    | Format.String_tag "loc" -> Some !current.loc
    | Format.String_tag "hint" -> Some !current.hint
    | Format.String_tag "inline_code" -> Some !current.inline_code
    | Style styles -> Some (unmarked styles)
    | _ -> None

  (* [None] until {!setup} has decided. *)
  let has_colors = ref None

  let set_tag_handling out =
    let others = Format.pp_get_formatter_stag_functions out () in
    let mark colored plain other tag =
      match of_tag tag with
      | None -> other tag
      | Some style -> if !has_colors = Some true then ansi_of_style_l (colored style) else plain style
    in
    let mark_open_stag = mark (fun style -> style.ansi) (fun style -> style.text_open) others.mark_open_stag in
    let mark_close_stag = mark (fun _ -> [ Reset ]) (fun style -> style.text_close) others.mark_close_stag in
    Format.pp_set_formatter_stag_functions out { others with mark_open_stag; mark_close_stag };
    Format.pp_set_mark_tags out true

  let setup setting =
    let is_terminal () = Terminfo.setup stderr = Good_term in
    if !has_colors = None then begin
      has_colors := Some (match setting with Some Color.Always -> true | Some Never -> false | _ -> is_terminal ());
      List.iter set_tag_handling Format.[ std_formatter; err_formatter; str_formatter ]
    end
end

let did_you_mean out names =
  match names () with
  | [] -> ()
  | names ->
      let listed = Format_doc.pp_print_list Style.inline_code ~pp_sep:(fun out () -> Format_doc.fprintf out " or@ ") in
      Format_doc.fprintf out "@\n@[@{<hint>Hint@}: Perhaps you meant %a.@]" listed names

let print_see_manual out section =
  Format_doc.fprintf out "(section %s of the manual)" (String.concat "." (List.map string_of_int section))

module Stdlib = struct
  module List = struct
    type 'a t = 'a list

    let compare = List.compare
    let equal = List.equal

    let some_if_all_elements_are_some list =
      if List.for_all Option.is_some list then Some (List.map Option.get list) else None

    let split_at count list =
      if count < 0 || count > List.length list then invalid_arg "split_at"
      else (List.take count list, List.drop count list)

    let is_prefix ~equal list ~of_ = List.equal equal list (List.take (List.length list) of_)
  end

  module String = struct
    include String
    module Set = Set.Make (String)
    module Map = Map.Make (String)
    module Tbl = Hashtbl.Make (String)

    let print = Format.pp_print_string
  end
end

type alerts = string Stdlib.String.Map.t
