(* Seeded random documents at many margins. The trace holds every call of the device and of the tag
   functions, and the command during which it came. Each line is the digest of many traces. *)

open Format

let int = Random.int
let trace = Buffer.create 4096
let note format = Printf.bprintf trace format
let word () = String.make (if int 20 = 0 then int 40 else int 7) (Char.chr (97 + int 26))

let recorder () =
  let ppf =
    formatter_of_out_functions
      {
        out_string = (fun s pos len -> note "'%s'" (String.sub s pos len));
        out_flush = (fun () -> note "F");
        out_newline = (fun () -> note "\n");
        out_spaces = note "S%d";
        out_indent = note "I%d";
      }
  in
  let mark side = function String_tag name -> note "M"; side ^ name | _ -> "" in
  pp_set_formatter_stag_functions ppf
    {
      mark_open_stag = mark "<";
      mark_close_stag = mark ">";
      print_open_stag = (fun _ -> note "(");
      print_close_stag = (fun _ -> note ")");
    };
  pp_set_tags ppf true;
  ppf

let gap least =
  let before = String.make (int 3) ';' in
  let spaces = least + int 5 in
  (before, spaces, String.make (int 3) '|')

let boxes ppf =
  match int 20 with
  | 0 -> pp_open_box ppf (int 5)
  | 1 -> pp_open_hovbox ppf (int 6 - 1)
  | 2 -> pp_open_hvbox ppf (int 5)
  | 3 -> if int 2 = 0 then pp_open_vbox ppf (int 5) else pp_open_hbox ppf ()
  | 4 | 5 | 6 | 7 -> pp_close_box ppf ()
  | 8 | 9 -> pp_print_space ppf ()
  | 10 -> pp_print_cut ppf ()
  | 11 ->
    let spaces = if int 20 = 0 then 1000 else int 4 in
    pp_print_break ppf spaces (int 7 - 2)
  | 12 ->
    let fits = gap 0 in
    pp_print_custom_break ppf ~fits ~breaks:(gap (-2))
  | _ -> pp_print_string ppf (word ())

let tags ppf =
  match int 30 with
  | 0 | 1 -> pp_open_stag ppf (String_tag (word ()))
  | 2 | 3 -> pp_close_stag ppf ()
  | 4 -> pp_force_newline ppf ()
  | 5 -> pp_print_as ppf (int 5) "sized"
  | _ -> boxes ppf

let tables ppf =
  match int 40 with
  | 0 -> pp_open_tbox ppf ()
  | 1 -> pp_close_tbox ppf ()
  | 2 | 3 -> pp_set_tab ppf ()
  | 4 | 5 -> pp_print_tab ppf ()
  | 6 ->
    let spaces = int 4 in
    pp_print_tbreak ppf spaces (int 4)
  | _ -> tags ppf

let conditions ppf = if int 25 = 0 then pp_print_if_newline ppf () else tables ppf

let settings ppf =
  match int 200 with
  | 0 -> pp_set_margin ppf (1 + int 90)
  | 1 -> pp_set_margin ppf (pp_get_max_indent ppf ())
  | 2 -> pp_set_max_indent ppf (int 60)
  | 3 | 4 -> pp_set_max_boxes ppf (int 9)
  | 5 -> pp_print_flush ppf ()
  | 6 -> pp_print_newline ppf ()
  | 7 -> note "%b" (pp_over_max_boxes ppf ())
  | _ -> conditions ppf

(* The text keeps the width of the whole document from falling below zero. *)
let negative_widths ppf =
  if int 30 = 0 then begin
    pp_print_string ppf "text";
    pp_print_break ppf (-int 4) 0
  end
  else tables ppf

let document command margin =
  let ppf = recorder () in
  pp_set_margin ppf margin;
  if int 2 = 0 then pp_set_max_indent ppf (int margin);
  for _ = 0 to int 300 do
    note ".";
    command ppf
  done;
  pp_print_flush ppf ()

let () =
  Random.init 1980;
  [ ("boxes", boxes); ("tags", tags); ("tables", tables); ("conditions", conditions); ("settings", settings);
    ("negative widths", negative_widths) ]
  |> List.iter (fun (name, command) ->
         [ 2; 5; 10; 17; 30; 68; 78; 200; 100_000 ]
         |> List.iter (fun margin ->
                Buffer.clear trace;
                for _ = 1 to 100 do
                  document command margin
                done;
                Printf.printf "%s %d %s\n" name margin (Digest.to_hex (Digest.string (Buffer.contents trace)))))
