let info closure = Obj.raw_field closure 1
let arity_of closure = Nativeint.(to_int (shift_right (info closure) 56))
let arity f = arity_of (Obj.repr f)
let environment_start closure = Nativeint.(to_int (shift_right_logical (shift_left (info closure) 8) 9))

let tag_names =
  Obj.
    [
      (lazy_tag, "lazy");
      (closure_tag, "closure");
      (object_tag, "object or exception");
      (forward_tag, "forward");
      (abstract_tag, "abstract");
      (string_tag, "string");
      (double_tag, "float");
      (double_array_tag, "float array");
      (custom_tag, "custom");
    ]

let heading block =
  let tag = Obj.tag block and size = Obj.size block in
  let name = Option.value (List.assoc_opt tag tag_names) ~default:"block" in
  let detail =
    if tag = Obj.string_tag then Printf.sprintf ": %S" (Obj.obj block)
    else if tag = Obj.double_tag then Printf.sprintf ": %F" (Obj.obj block)
    else if tag = Obj.double_array_tag then
      ": " ^ String.concat "; " (List.init size (fun index -> Printf.sprintf "%F" (Obj.double_field block index)))
    else if tag = Obj.closure_tag then
      Printf.sprintf ", arity %d, environment of %d" (arity_of block) (size - environment_start block)
    else ""
  in
  (* The collector's two bits of colour are left out: they change by themselves. *)
  Printf.sprintf "%s, header 0x%x, tag %d, size %d%s" name ((size lsl 10) lor tag) tag size detail

let to_string ?(depth = 16) value =
  let text = Buffer.create 256 and shown = ref [] in
  let rec show level value =
    if Obj.is_int value then Printf.bprintf text "immediate %d\n" (Obj.obj value)
    else
      match List.assq_opt value !shown with
      | Some number -> Printf.bprintf text "#%d again\n" number
      | None when level >= depth -> Buffer.add_string text "...\n"
      | None ->
          let number = match !shown with [] -> 1 | (_, last) :: _ -> last + 1 in
          shown := (value, number) :: !shown;
          Printf.bprintf text "#%d %s\n" number (heading value);
          if Obj.tag value < Obj.no_scan_tag then
            let first = if Obj.tag value = Obj.closure_tag then environment_start value else 0 in
            for index = first to Obj.size value - 1 do
              Printf.bprintf text "%s[%d] " (String.make (2 * (level + 1)) ' ') index;
              show (level + 1) (Obj.field value index)
            done
  in
  show 0 (Obj.repr value);
  Buffer.contents text

let print ?depth value = print_string (to_string ?depth value)
