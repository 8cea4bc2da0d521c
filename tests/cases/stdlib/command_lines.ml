(* The actions, complaints and help of Arg. *)

let say format = Printf.printf (format ^^ "; ")

let options =
  Arg.
    [
      ("-u", Unit (fun () -> say "u"), " Plain");
      ("-n", Int (say "n %d"), "<count> A number");
      ("-f", Float (say "f %g"), "two words\tA float");
      ("-b", Bool (say "b %b"), "");
      ("-s", Symbol ([ "x"; "y" ], say "s %s"), " A symbol");
      ("-t", Tuple [ String (say "t %s"); Int (say "t %d") ], "pair");
      ("-bad", Unit (fun () -> raise (Bad "refused")), "  Indented");
      ("-e", Expand (fun s -> [| "-n"; s |]), " Expands");
      ("--", Rest_all (fun all -> say "rest %d" (List.length all)), " The rest");
    ]

let run options words =
  let current = ref 0 and argv = ref (Array.of_list ("tool" :: String.split_on_char ' ' words)) in
  (try Arg.parse_and_expand_argv_dynamic current argv (ref options) (say "anonymous %s") "usage" with
  | Arg.Bad text -> say "%s" (List.hd (String.split_on_char '\n' text))
  | Arg.Help text -> say "help of %d bytes" (String.length text));
  Printf.printf "at %d\n" !current

let () =
  run (Arg.align options) "-u -help";
  List.iter (run options)
    [ "-u a -n 1 -n=2 -f 1.5 -b true -s y -t a 1 -e 7 -- -x y"; "-n x"; "-n"; "-u=1"; "-s z"; "-b 1"; "-f=x"; "-q"; "-q=1"; "-"; "-bad"; "--help"; "-help=1"; "-t=a" ];
  List.iter
    (fun options -> print_string (Arg.usage_string options "usage"))
    [ options; Arg.align options; Arg.align ~limit:9 options ]
