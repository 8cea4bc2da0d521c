let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = "/"
let null = "/dev/null"
let concat dir name = if dir = "" || String.ends_with ~suffix:"/" dir then dir ^ name else dir ^ "/" ^ name
let is_relative path = not (String.starts_with ~prefix:"/" path)

let is_implicit path =
  is_relative path && not (String.starts_with ~prefix:"./" path || String.starts_with ~prefix:"../" path)

let check_suffix path suffix = String.ends_with ~suffix path
let without_last n path = String.sub path 0 (String.length path - n)

let chop_suffix_opt ~suffix path =
  if check_suffix path suffix then Some (without_last (String.length suffix) path) else None

let chop_suffix path suffix =
  match chop_suffix_opt ~suffix path with Some stem -> stem | None -> invalid_arg "Filename.chop_suffix"

(* The start of the run of characters that pass [p] and end at [stop]. *)
let rec back_over p path stop = if stop > 0 && p path.[stop - 1] then back_over p path (stop - 1) else stop
let before_slashes path stop = back_over (fun c -> c = '/') path stop
let before_name path stop = back_over (fun c -> c <> '/') path stop

(* The dots with which a name starts do not begin an extension. *)
let extension path =
  let start = before_name path (String.length path) in
  match String.rindex_opt path '.' with
  | Some dot when back_over (fun c -> c = '.') path dot > start -> String.sub path dot (String.length path - dot)
  | _ -> ""

let remove_extension path = without_last (String.length (extension path)) path
let chop_extension path = if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path

let basename path =
  let stop = before_slashes path (String.length path) in
  let start = before_name path stop in
  if path = "" then "." else if stop = 0 then "/" else String.sub path start (stop - start)

let dirname path =
  match before_slashes path (before_name path (before_slashes path (String.length path))) with
  | 0 -> if is_relative path then "." else "/"
  | stop -> String.sub path 0 stop

let quote s = "'" ^ String.concat {|'\''|} (String.split_on_char '\'' s) ^ "'"

let quote_command command ?stdin ?stdout ?stderr arguments =
  let redirect operator = function Some file -> operator ^ quote file | None -> "" in
  let errors = if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr in
  String.concat " " (List.map quote (command :: arguments)) ^ redirect " <" stdin ^ redirect " >" stdout ^ errors

(* Temporary files *)

external format_int : string -> int -> string = "caml_format_int"

let temporaries =
  let initial = match Sys.getenv_opt "TMPDIR" with Some dir -> dir | None -> "/tmp" in
  Domain.DLS.new_key ~split_from_parent:(fun dir -> dir) (fun () -> initial)

let get_temp_dir_name () = Domain.DLS.get temporaries
let set_temp_dir_name dir = Domain.DLS.set temporaries dir
let names = Domain.DLS.new_key Random.State.make_self_init

(* [create] must fail if the name is taken. *)
let rec create_fresh attempts dir prefix suffix create =
  let middle = format_int "%06x" (Random.State.int (Domain.DLS.get names) 0x100_0000) in
  let path = concat dir (prefix ^ middle ^ suffix) in
  match create path with
  | result -> (path, result)
  | exception Sys_error _ when attempts > 1 -> create_fresh (attempts - 1) dir prefix suffix create

let open_temp_file ?(mode = [ Open_text ]) ?(perms = 0o600) ?(temp_dir = get_temp_dir_name ()) prefix suffix =
  create_fresh 20 temp_dir prefix suffix (open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms)

let temp_file ?temp_dir prefix suffix =
  let path, oc = open_temp_file ?temp_dir prefix suffix in
  close_out oc;
  path

let temp_dir ?(temp_dir = get_temp_dir_name ()) ?(perms = 0o700) prefix suffix =
  fst (create_fresh 20 temp_dir prefix suffix (fun path -> Sys.mkdir path perms))
