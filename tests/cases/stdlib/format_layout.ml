(* Random documents under narrow margins, and the directives of formats. *)

let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

open Format

let rounds = 25

let item ppf =
  match draw 24 with
  | 0 -> pp_open_box ppf (draw 4)
  | 1 -> pp_open_hovbox ppf (draw 4)
  | 2 -> pp_open_hvbox ppf (draw 4)
  | 3 -> if draw 2 = 0 then pp_open_vbox ppf (draw 4) else pp_open_hbox ppf ()
  | 4 | 5 | 6 | 7 -> pp_close_box ppf ()
  | 8 | 9 | 10 -> pp_print_space ppf ()
  | 11 -> pp_print_break ppf (draw 3) (draw 5 - 2)
  | 12 -> pp_print_custom_break ppf ~fits:(";", 1, "") ~breaks:(",", draw 3, ">")
  | 13 -> (
    match draw 12 with
    | 0 -> pp_force_newline ppf ()
    | 1 -> pp_print_if_newline ppf ()
    | 2 -> pp_open_tbox ppf ()
    | 3 -> pp_close_tbox ppf ()
    | 4 | 5 -> pp_set_tab ppf ()
    | 6 | 7 -> pp_print_tbreak ppf (draw 3) (draw 3)
    | 8 -> pp_open_stag ppf (String_tag "t")
    | 9 -> pp_close_stag ppf ()
    | 10 -> pp_print_as ppf (draw 9) "~"
    | _ -> pp_print_flush ppf ())
  | _ -> pp_print_string ppf (String.make (draw 7) (Char.chr (97 + draw 26)))

let () =
  for _ = 1 to rounds do
    let b = Buffer.create 16 in
    let ppf = formatter_of_buffer b in
    pp_set_margin ppf (5 + draw 40);
    if draw 2 = 0 then pp_set_max_indent ppf (draw 30);
    if draw 4 = 0 then pp_set_max_boxes ppf (draw 6);
    pp_set_tags ppf (draw 2 = 0);
    for _ = 1 to draw 120 do
      item ppf
    done;
    pp_print_flush ppf ();
    Printf.printf "%d %d %S\n" (pp_get_margin ppf ()) (pp_get_max_indent ppf ()) (Buffer.contents b)
  done

let () =
  set_margin 20;
  printf "@[<v 2>a@,@[<hov%d>%s@ %s@;<2 3>%s@]@;<1>b@;<x>@]@." 1 "0123456789" "0123456789" "0123456789";
  printf "@[@<20>x@ y@<0>%s@ z@<1>%c@<x>@]@." "0123456789012345678901234" 'c';
  printf "@@ @%% @%d @z %@ 100%% @\n@?@" 5;
  set_tags true;
  printf "@{<a>x@{<b %d>y@}@{z@}@}@[<>@]@[< hv  2 >@]@[<3>@]@." 1;
  let twice = dprintf "%d%a@ " 1 pp_print_string "s" in
  printf "@[<h>%t%t%(%d%)@]@." twice twice "@[<%d>q@]" 2;
  printf "@[%a@]@." pp_print_text "some words that do not fit\nand  more ";
  printf "@[%a@]@." (pp_print_list ~pp_sep:pp_print_space pp_print_int) (List.init 15 Fun.id);
  print_string (sprintf "@[<v>%a@,%t@]" (fun () -> string_of_int) 1 (fun () -> "t"));
  print_newline ();
  attempt "box" (fun () -> asprintf "@[<%s>" "v x");
  let items = make_symbolic_output_buffer () in
  fprintf (formatter_of_symbolic_output_buffer items) "@[<v 1>a%db@ c@]@[d@ e@]@." 1;
  print_int (List.length (flush_symbolic_output_buffer items));
  printf "@[flushed at exit@ "
