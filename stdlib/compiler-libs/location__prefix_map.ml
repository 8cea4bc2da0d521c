(* BUILD_PATH_PREFIX_MAP, as reproducible-builds.org specifies it: pairs [target=source] between colons. *)

let unescape text =
  List.fold_left
    (fun text (before, after) -> Misc.replace_substring ~before ~after text)
    text
    [ ("%+", "="); ("%.", ":"); ("%#", "%") ]

(* What each pair that applies makes of a path, from the last pair, which counts most. *)
let rewritings path =
  let apply pair =
    match List.map unescape (String.split_on_char '=' pair) with
    | [ target; prefix ] when String.starts_with ~prefix path ->
        Some (target ^ String.sub path (String.length prefix) (String.length path - String.length prefix))
    | _ -> None
  in
  let pairs = Option.fold (Sys.getenv_opt "BUILD_PATH_PREFIX_MAP") ~none:[] ~some:(String.split_on_char ':') in
  List.filter_map apply (List.rev pairs)
