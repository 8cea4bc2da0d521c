type path = string
type path_prefix = string
type error_message = string
type pair = { target : path_prefix; source : path_prefix }
type map = pair option list

(* Each special character, and what follows [%] in its place. *)
let escapes = [ ('%', '#'); ('=', '+'); (':', '.') ]

let encode_prefix prefix =
  let encode letter = match List.assoc_opt letter escapes with Some code -> [ '%'; code ] | None -> [ letter ] in
  String.of_seq (Seq.concat_map (fun letter -> List.to_seq (encode letter)) (String.to_seq prefix))

let decode_prefix text =
  let meanings = List.map (fun (letter, code) -> (code, letter)) escapes in
  let rec decode before = function
    | [] -> Ok (String.of_seq (List.to_seq (List.rev before)))
    | '%' :: code :: rest when List.mem_assoc code meanings -> decode (List.assoc code meanings :: before) rest
    | letter :: _ when List.mem_assoc letter escapes -> Error (Printf.sprintf "%S has a stray %c" text letter)
    | letter :: rest -> decode (letter :: before) rest
  in
  decode [] (List.of_seq (String.to_seq text))

let encode_pair { target; source } = encode_prefix target ^ "=" ^ encode_prefix source

let decode_pair text =
  match List.map decode_prefix (String.split_on_char '=' text) with
  | [ Ok target; Ok source ] -> Ok { target; source }
  | [ Error why; _ ] | [ _; Error why ] -> Error why
  | _ -> Error (Printf.sprintf "%S is not of the form target=source" text)

let encode_map map = String.concat ":" (List.map (Option.fold ~none:"" ~some:encode_pair) map)

let decode_map text =
  let add item later =
    let decoded = if item = "" then Ok None else Result.map Option.some (decode_pair item) in
    Result.bind decoded (fun pair -> Result.map (List.cons pair) later)
  in
  List.fold_right add (String.split_on_char ':' text) (Ok [])

let rewrite_all map path =
  let apply = function
    | Some { target; source } when String.starts_with ~prefix:source path ->
        Some (target ^ String.sub path (String.length source) (String.length path - String.length source))
    | _ -> None
  in
  List.filter_map apply (List.rev map)

let rewrite_first map path = List.nth_opt (rewrite_all map path) 0
let rewrite map path = Option.value (rewrite_first map path) ~default:path
