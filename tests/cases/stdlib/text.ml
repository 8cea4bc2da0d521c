(* Strings, buffers, Unicode and file names at their edges. *)

let seed = ref 1

let draw bound =
  seed := ((!seed * 1103515245) + 12345) land 0x7FFFFFFF;
  (!seed lsr 8) mod bound

let attempt name f =
  match f () with
  | text -> Printf.printf "%s: %s\n" name text
  | exception e -> Printf.printf "%s raises %s\n" name (Printexc.to_string e)

let rounds = 300
let words = [ ""; " "; "a"; " a b\t\n"; "a,,b,"; "\"\\'\b\127\255" ]

let () =
  List.iter
    (fun s ->
      let open String in
      Printf.printf "%S %S %S %S [%s] %b %b %b %b\n" (trim s) (escaped s) (capitalize_ascii s) (uppercase_ascii s)
        (concat "|" (split_on_char ',' s)) (trim s == s) (escaped s == s) (sub s 0 (length s) == s) (ends_with ~suffix:"b," s);
      List.iter (fun t -> Printf.printf "%d " (compare s t)) words;
      print_newline ())
    words;
  List.iter
    (fun template ->
      attempt template (fun () ->
          let b = Buffer.create 1 in
          Buffer.add_substitute b (fun name -> "<" ^ name ^ ">") template;
          Buffer.contents b))
    [ "$a_1.$(b c)${d{e}}"; {|\$a\b\\$c\|}; "$"; "$ a"; "$(a"; "$$a"; "$()" ];
  attempt "extend" (fun () -> Bytes.(to_string (extend (of_string "abcdef") (-1) (-2))));
  attempt "rindex_from" (fun () -> string_of_int (String.rindex_from "abc" (-1) 'a'));
  attempt "index_from" (fun () -> string_of_int (String.index_from "abc" 4 'a'))

let () =
  let edges = "\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xd8\xdb\xdc\xdf\xe0\xed\xef\xf0\xf4\xf5" in
  let b = Buffer.create 1 in
  for _ = 1 to rounds do
    let s = String.init (1 + draw 4) (fun _ -> edges.[draw (String.length edges)]) in
    List.iter
      (fun decode ->
        let d = decode s 0 in
        let u = Uchar.utf_decode_uchar d in
        Printf.bprintf b "%b%d" (Uchar.utf_decode_is_valid d) (Uchar.utf_decode_length d);
        Buffer.(List.iter (fun add -> add b u) [ add_utf_8_uchar; add_utf_16be_uchar; add_utf_16le_uchar ]))
      String.[ get_utf_8_uchar; get_utf_16be_uchar; get_utf_16le_uchar ]
  done;
  print_endline (Digest.to_hex (Digest.string (Buffer.contents b)));
  Buffer.clear b;
  Buffer.add_int16_be b (-2);
  Buffer.add_int32_le b 0x01020304l;
  Buffer.add_int64_be b (-3L);
  let s = Buffer.contents b in
  String.(Printf.printf "%d %d %d %lx %Ld\n" (get_int8 s 0) (get_int16_le s 0) (get_uint16_be s 0) (get_int32_be s 2) (get_int64_be s 6))

let () =
  List.iter
    (fun p -> Filename.(Printf.printf "%S %S %S %S %b %s\n" p (dirname p) (basename p) (extension p) (is_implicit p) (concat p "x")))
    [ ""; "/"; "//"; "a"; "a/"; "/a"; "//a//b//"; "./a.b"; ".a"; "..a.b.c"; "a."; "a.b/c"; "a/.b"; ".."; "a.b/" ]
