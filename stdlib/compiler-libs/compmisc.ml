let set_from_env flag { Clflags.parse; usage; env_var; _ } =
  let read text =
    match parse text with
    | None -> Location.prerr_warning Location.none (Bad_env_variable (env_var, usage))
    | Some _ as setting -> if Option.is_none !flag then flag := setting
  in
  Option.iter read (Sys.getenv_opt env_var)

let read_clflags_from_env () =
  set_from_env Clflags.color Clflags.color_reader;
  if !Clflags.color = None && Option.value (Sys.getenv_opt "NO_COLOR") ~default:"" <> "" then
    Clflags.color := Some Never;
  set_from_env Clflags.error_style Clflags.error_style_reader

let auto_include = Load_path.no_auto_include

let init_path ?(auto_include = auto_include) ?(dir = "") () =
  let expanded flag = List.rev_map (Misc.expand_directory Config.standard_library) !flag in
  let unless flag folder = if !flag then [] else [ folder ] in
  let visible =
    unless Clflags.no_cwd dir @ expanded Clflags.include_dirs @ unless Clflags.no_std_include Config.standard_library
  in
  Load_path.init ~auto_include ~visible ~hidden:(expanded Clflags.hidden_include_dirs)

let initial_env () = Env__unsupported.fail "Compmisc.initial_env"
let with_ppf_dump ~file_prefix:_ work = work Format.err_formatter
