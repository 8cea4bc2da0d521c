(* Another thread may replace [storage] at any time, so each unchecked access reads it once and tests its length. *)
type t = { mutable storage : bytes; mutable used : int; first : bytes }

external string_length : string -> int = "%string_length"

let largest = 0x1FF_FFFF_FFFF_FFF7

let create hint =
  let capacity = if hint < 1 then 1 else if hint > largest then largest else hint in
  let first = Bytes.create capacity in
  { storage = first; used = 0; first }

let[@inline] within total pos len = pos >= 0 && len >= 0 && pos <= total - len
let length b = b.used
let contents b = Bytes.sub_string b.storage 0 b.used
let to_bytes b = Bytes.sub b.storage 0 b.used
let output_buffer oc b = output oc b.storage 0 b.used
let clear b = b.used <- 0
let nth b i = if within b.used i 1 then Bytes.get b.storage i else invalid_arg "Buffer.nth"
let truncate b len = if within b.used 0 len then b.used <- len else invalid_arg "Buffer.truncate"

let sub b pos len =
  if within b.used pos len then Bytes.sub_string b.storage pos len else invalid_arg "Buffer.sub"

let blit b src_pos dst dst_pos len =
  if within b.used src_pos len && within (Bytes.length dst) dst_pos len then
    Bytes.blit b.storage src_pos dst dst_pos len
  else invalid_arg "Buffer.blit"

let reset b =
  clear b;
  b.storage <- b.first

let[@inline never] grow b needed =
  let doubled = 2 * Bytes.length b.storage in
  let larger = Bytes.create (if needed > doubled then needed else doubled) in
  Bytes.blit b.storage 0 larger 0 b.used;
  b.storage <- larger;
  larger

(* Lengthens the text to [stop] bytes, and gives storage that has them. *)
let[@inline] lengthen b stop =
  let storage = b.storage in
  let storage = if stop <= Bytes.length storage then storage else grow b stop in
  b.used <- stop;
  storage

let add_char b c =
  let pos = b.used in
  Bytes.unsafe_set (lengthen b (pos + 1)) pos c

let[@inline] add_range b s from len =
  let pos = b.used in
  Bytes.unsafe_blit_string s from (lengthen b (pos + len)) pos len

let add_string b s = add_range b s 0 (string_length s)
let add_bytes b bytes = add_string b (Bytes.unsafe_to_string bytes)

let add_substring b s pos len =
  if within (string_length s) pos len then add_range b s pos len
  else invalid_arg "Buffer.add_substring"

let add_subbytes b bytes pos len =
  if within (Bytes.length bytes) pos len then add_range b (Bytes.unsafe_to_string bytes) pos len
  else invalid_arg "Buffer.add_subbytes"

let add_buffer b other = add_subbytes b other.storage 0 other.used

let add_channel b ic len =
  if len < 0 || len > largest then invalid_arg "Buffer.add_channel";
  let stop = b.used + len in
  if stop > Bytes.length b.storage then ignore (grow b stop);
  while b.used < stop do
    match input ic b.storage b.used (stop - b.used) with
    | 0 -> raise End_of_file
    | got -> b.used <- b.used + got
  done

let[@inline] add_with set len b x =
  let pos = b.used in
  ignore (set (lengthen b (pos + len)) pos x)

let add_utf_8_uchar b u = add_with Bytes.set_utf_8_uchar (Uchar.utf_8_byte_length u) b u
let add_utf_16be_uchar b u = add_with Bytes.set_utf_16be_uchar (Uchar.utf_16_byte_length u) b u
let add_utf_16le_uchar b u = add_with Bytes.set_utf_16le_uchar (Uchar.utf_16_byte_length u) b u
let add_int8 b n = add_with Bytes.set_int8 1 b n
let add_int16_be b n = add_with Bytes.set_int16_be 2 b n
let add_int16_le b n = add_with Bytes.set_int16_le 2 b n
let add_int32_be b n = add_with Bytes.set_int32_be 4 b n
let add_int32_le b n = add_with Bytes.set_int32_le 4 b n
let add_int64_be b n = add_with Bytes.set_int64_be 8 b n
let add_int64_le b n = add_with Bytes.set_int64_le 8 b n
let add_int16_ne = add_int16_le
let add_int32_ne = add_int32_le
let add_int64_ne = add_int64_le
let add_uint8 = add_int8
let add_uint16_ne = add_int16_ne
let add_uint16_be = add_int16_be
let add_uint16_le = add_int16_le

(* Templates *)

let rec word_end template i =
  match if i < Bytes.length template then Bytes.get template i else ' ' with
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> word_end template (i + 1)
  | _ -> i

let rec closer template opening closing depth i =
  if i = Bytes.length template then None
  else
    let c = Bytes.get template i in
    let depth = if c = opening then depth + 1 else if c = closing then depth - 1 else depth in
    if depth = 0 then Some i else closer template opening closing depth (i + 1)

(* The name of the variable that starts at [i], and the index that follows it. *)
let variable template i =
  let between start stop = Bytes.sub_string template start (stop - start) in
  match if i < Bytes.length template then Bytes.get template i else ' ' with
  | ('(' | '{') as opening -> (
    match closer template opening (if opening = '(' then ')' else '}') 0 i with
    | Some stop -> Some (between (i + 1) stop, stop + 1)
    | None -> None)
  | _ ->
    let stop = word_end template i in
    if stop = i then None else Some (between i stop, stop)

let add_substitute b lookup template =
  let template = Bytes.unsafe_of_string template in
  let dollar_at i = i < Bytes.length template && Bytes.get template i = '$' in
  let rec copy c next =
    add_char b c;
    from next
  and from i =
    if i < Bytes.length template then
      match Bytes.get template i with
      | '\\' when dollar_at (i + 1) -> copy '$' (i + 2)
      | '$' -> (
        match variable template (i + 1) with
        | None -> copy '$' (i + 1)
        | Some (name, next) ->
          add_string b (lookup name);
          from next)
      | c -> copy c (i + 1)
  in
  from 0

(* Sequences *)

let rec items f b i () = if i < b.used then Seq.Cons (f i (nth b i), items f b (i + 1)) else Seq.Nil
let to_seq b = items (fun _ c -> c) b 0
let to_seqi b = items (fun i c -> (i, c)) b 0

let rec add_seq b seq =
  match seq () with
  | Seq.Nil -> ()
  | Seq.Cons (c, rest) ->
    add_char b c;
    add_seq b rest

let of_seq seq =
  let b = create 32 in
  add_seq b seq;
  b
