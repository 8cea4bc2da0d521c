(* When the parts of a format run, and what CamlinternalFormat does with one. *)
open CamlinternalFormatBasics
module F = CamlinternalFormat

let say = print_endline
let attempt f = say (try f () with Failure m | Invalid_argument m -> m | _ -> "another exception")
let body (Format (fmt, _)) = fmt

let noisy () : (int -> string -> string -> 'r, 'b, 'c, 'd, 'd, 'r) format6 =
  let show () =
    say "reached";
    fun s ->
      say ("showing " ^ s);
      String.uppercase_ascii s
  in
  Format (Int (Int_d, No_padding, No_precision, Custom (Custom_succ Custom_zero, show, body "%s\n")), "noisy")

(* A custom conversion runs as soon as it has its arguments. Output waits for all of them. *)
let () =
  let one = Printf.printf (noisy ()) 1 in
  say "one given";
  let two = one "a" in
  say "two given";
  two "x";
  two "y";
  Printf.ifprintf stdout (noisy ()) 1 "quiet" "z";
  let later = Format.dprintf (noisy ()) 2 "b" "w" in
  say "delayed";
  Format.printf "%t%t@?" later later

let () =
  let partial = Printf.printf "%t%d%d%d%d%d%a%s\n" (fun _ -> print_string "first ") 1 2 3 4 5 in
  say "nothing yet";
  partial output_string "six" "seven";
  partial output_string "6" "7";
  Printf.printf "%(%d%s%)|%*.*f|%{%d%a%}\n" "<%03d %S>" 4 "s" 7 2 1.5 "%x%a";
  Format.printf "@[<v %d>a@,@<1>%s%(%)@,@{<%s>c@}@]@." 2 "wide" "@ b" "tag";
  attempt (fun () -> Printf.sprintf "%_(%d%)" 1);
  attempt (fun () -> Printf.sprintf "%[a]" "")

let () =
  let b = Buffer.create 1 in
  F.make_printf (F.bufput_acc b) End_of_acc (body "@[<%d>%c%a@]%!") 1 'c' Buffer.add_string "s";
  F.make_printf (F.strput_acc b) End_of_acc (body "%t@{@ ") (fun () -> "t");
  say (Buffer.contents b);
  F.make_printf (F.output_acc stdout) (Acc_data_char (End_of_acc, '>')) (body "%S\n") "q";
  F.make_iprintf say "dropped" (body "%d%(%s%)") 1 "%S" "s"

let () =
  List.iter
    (fun text -> attempt (fun () -> match F.fmt_ebb_of_string text with Fmt_EBB fmt -> F.string_of_fmt fmt))
    [ "%+05ld%#x%-*s%.3F%%@%%"; "%_5[]a-z-]%[^\n]%_r%0c"; "%3(%d%{%c%}%)@;<1 2>"; "%.2s%-05d"; "%y"; "%5" ];
  let ty = Int_ty (String_ty End_of_fmtty) in
  say (F.string_of_fmtty (concat_fmtty (F.trans ty (F.symm ty)) (Bool_ty End_of_fmtty)));
  attempt (fun () -> Printf.sprintf (F.format_of_string_fmtty "%x %S" ty) 255 "s");
  attempt (fun () -> Printf.sprintf (F.format_of_string_fmtty "%s %d" ty) 255 "s");
  attempt (fun () -> F.string_of_fmt (F.type_format (body "%c") ty));
  attempt (fun () -> F.string_of_fmt (F.recast (body "%o%s") ty));
  attempt (fun () -> string_of_int (fst (F.open_box_of_string " hov -2")));
  attempt (fun () -> string_of_int (fst (F.open_box_of_string "round")));
  say (string_of_format ("a%d" ^^ "b"))

let () =
  let digit input = Scanf.bscanf input "%1d" Fun.id in
  Scanf.sscanf "12\"%r:%s\"3:end" "%r%_r%(%r%s%)" digit digit digit (fun a format b s ->
      Printf.printf "%d %s %d %s\n" a (string_of_format format) b s);
  Scanf.sscanf "key[<a>0x1.8p1" "%s@[<a>%h" (Printf.printf "%s %g\n")
