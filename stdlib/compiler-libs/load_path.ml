module Dir = struct
  type t = { path : string; files : string list; hidden : bool }

  let create ~hidden path =
    let files = try Sys.readdir (if path = "" then Filename.current_dir_name else path) with Sys_error _ -> [||] in
    { path; files = Array.to_list files; hidden }

  let path folder = folder.path
  let files folder = folder.files
  let hidden folder = folder.hidden

  let find_by key folder name =
    Option.map (Filename.concat folder.path) (List.find_opt (fun file -> key file = key name) folder.files)

  let find = find_by Fun.id
  let find_normalized = find_by String.uncapitalize_ascii
end

type auto_include_callback = (Dir.t -> string -> string option) -> string -> string
type paths = { visible : string list; hidden : string list }
type visibility = Visible | Hidden

let no_auto_include _ _ = raise Not_found
let folders = ref []
let last_resort : auto_include_callback ref = ref no_auto_include

let init ~auto_include ~visible ~hidden =
  folders := List.map (Dir.create ~hidden:false) visible @ List.map (Dir.create ~hidden:true) hidden;
  last_resort := auto_include

let reset () = init ~auto_include:no_auto_include ~visible:[] ~hidden:[]
let append_dir folder = folders := !folders @ [ folder ]
let prepend_dir folder = folders := folder :: !folders
let add_dir ~hidden path = append_dir (Dir.create ~hidden path)
let remove_dir path = folders := List.filter (fun folder -> Dir.path folder <> path) !folders
let get_visible () = List.filter (Fun.negate Dir.hidden) !folders
let get_hidden () = List.filter Dir.hidden !folders
let get_paths () = { visible = List.map Dir.path (get_visible ()); hidden = List.map Dir.path (get_hidden ()) }
let get_path_list () = List.map Dir.path (get_visible () @ get_hidden ())

let search look name =
  let look folder =
    if Filename.basename name = name then look folder name
    else try Some (Misc.find_in_path [ Dir.path folder ] name) with Not_found -> None
  in
  match (List.find_map look (get_visible ()), List.find_map look (get_hidden ())) with
  | Some path, _ -> Some (path, Visible)
  | None, hidden -> Option.map (fun path -> (path, Hidden)) hidden

let find_with look name = match search look name with Some found -> found | None -> (!last_resort look name, Visible)
let find name = fst (find_with Dir.find name)
let find_normalized_with_visibility = find_with Dir.find_normalized
let find_normalized name = fst (find_normalized_with_visibility name)
