type t = bytes

external length : bytes -> int = "%bytes_length"
external get : bytes -> int -> char = "%bytes_safe_get"
external set : bytes -> int -> char -> unit = "%bytes_safe_set"
external create : int -> bytes = "caml_create_bytes"
external unsafe_get : bytes -> int -> char = "%bytes_unsafe_get"
external unsafe_set : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external unsafe_blit : bytes -> int -> bytes -> int -> int -> unit = "caml_blit_bytes" [@@noalloc]
external unsafe_blit_string : string -> int -> bytes -> int -> int -> unit
  = "caml_blit_string" [@@noalloc]
external unsafe_fill : bytes -> int -> int -> char -> unit = "caml_fill_bytes" [@@noalloc]
external unsafe_to_string : bytes -> string = "%bytes_to_string"
external unsafe_of_string : string -> bytes = "%bytes_of_string"
external unsafe_chr : int -> char = "%identity"

let[@inline] within b pos len = pos >= 0 && len >= 0 && pos <= length b - len
let empty = unsafe_of_string ""

let make n c =
  let b = create n in
  unsafe_fill b 0 n c;
  b

let init n f =
  let b = create n in
  for i = 0 to n - 1 do
    unsafe_set b i (f i)
  done;
  b

let unsafe_sub b pos len =
  let part = create len in
  unsafe_blit b pos part 0 len;
  part

let copy b = unsafe_sub b 0 (length b)
let of_string s = copy (unsafe_of_string s)
let to_string b = unsafe_to_string (copy b)

let sub b pos len =
  if within b pos len then unsafe_sub b pos len else invalid_arg "String.sub / Bytes.sub"

let sub_string b pos len = unsafe_to_string (sub b pos len)

let extend b left right =
  let add x y = if x lxor y >= 0 && x lxor (x + y) < 0 then invalid_arg "Bytes.extend" else x + y in
  let result = create (add (add (length b) left) right) in
  let skipped = max 0 (-left) and start = max 0 left in
  let kept = min (length b - skipped) (length result - start) in
  if kept > 0 then unsafe_blit b skipped result start kept;
  result

let fill b pos len c =
  if within b pos len then unsafe_fill b pos len c else invalid_arg "String.fill / Bytes.fill"

let[@inline] checked_blit caller src src_pos dst dst_pos len =
  if within src src_pos len && within dst dst_pos len then unsafe_blit src src_pos dst dst_pos len
  else invalid_arg caller

let blit src src_pos dst dst_pos len = checked_blit "Bytes.blit" src src_pos dst dst_pos len

let blit_string src src_pos dst dst_pos len =
  checked_blit "String.blit / Bytes.blit_string" (unsafe_of_string src) src_pos dst dst_pos len

let rec joined_length gap total = function
  | [] -> total
  | part :: rest -> joined_length gap (total + gap + length part) rest

let put dst pos part =
  unsafe_blit part 0 dst pos (length part);
  pos + length part

let rec put_each sep dst pos = function
  | [] -> dst
  | part :: rest -> put_each sep dst (put dst (if length sep = 0 then pos else put dst pos sep) part) rest

let concat sep = function
  | [] -> empty
  | first :: rest ->
    let dst = create (joined_length (length sep) (length first) rest) in
    put_each sep dst (put dst 0 first) rest

let cat a b = unsafe_of_string (unsafe_to_string a ^ unsafe_to_string b)

(* Traversal *)

let iter f b =
  for i = 0 to length b - 1 do
    f (unsafe_get b i)
  done

let iteri f b =
  for i = 0 to length b - 1 do
    f i (unsafe_get b i)
  done

let map f b =
  let images = create (length b) in
  for i = 0 to length b - 1 do
    unsafe_set images i (f (unsafe_get b i))
  done;
  images

let mapi f b = init (length b) (fun i -> f i (unsafe_get b i))

let rec fold_from i f acc b =
  if i = length b then acc else fold_from (i + 1) f (f acc (unsafe_get b i)) b

let rec fold_before i f b acc = if i = 0 then acc else fold_before (i - 1) f b (f (unsafe_get b (i - 1)) acc)
let fold_left f acc b = fold_from 0 f acc b
let fold_right f b acc = fold_before (length b) f b acc

(* The first index from [i] whose character makes [p] give [wanted], or the length. *)
let rec seek (wanted : bool) p b i =
  if i = length b || p (unsafe_get b i) = wanted then i else seek wanted p b (i + 1)

let for_all p b = seek false p b 0 = length b
let exists p b = seek true p b 0 < length b

(* Searching. An index of -1 stands for no occurrence. *)

external unsafe_get_word : bytes -> int -> int64 = "%caml_bytes_get64u"

let rec forward_by_byte b i c =
  if i = length b then -1 else if unsafe_get b i = c then i else forward_by_byte b (i + 1) c

(* Eight bytes at a time. Taking 1 from each byte of a word sets the top bit of the first that is 0, and of none before
   it. That bit, multiplied by a word of falling numbers, brings its byte's number to the top. *)
let forward b start c =
  let open Int64 in
  let ones = 0x0101_0101_0101_0101L in
  let wanted = mul ones (of_int (Char.code c)) and last = length b - 8 in
  let rec from i =
    if i > last then forward_by_byte b i c
    else
      let word = logxor (unsafe_get_word b i) wanted in
      let zeros = logand (logand (sub word ones) (logxor word (-1L))) (shift_left ones 7) in
      if zeros = 0L then from (i + 8)
      else
        let first = shift_right_logical (logand zeros (neg zeros)) 7 in
        i + to_int (shift_right_logical (mul first 0x0001_0203_0405_0607L) 56)
  in
  from start

let rec backward b i c = if i < 0 || unsafe_get b i = c then i else backward b (i - 1) c
let misplaced name = invalid_arg ("String." ^ name ^ " / Bytes." ^ name)
let after name b i c = if i < 0 || i > length b then misplaced name else forward b i c
let before name b i c = if i < -1 || i >= length b then misplaced name else backward b i c
let required i = if i < 0 then raise Not_found else i
let optional i = if i < 0 then None else Some i
let index_from b i c = required (after "index_from" b i c)
let index_from_opt b i c = optional (after "index_from_opt" b i c)
let rindex_from b i c = required (before "rindex_from" b i c)
let rindex_from_opt b i c = optional (before "rindex_from_opt" b i c)
let index b c = index_from b 0 c
let index_opt b c = index_from_opt b 0 c
let rindex b c = rindex_from b (length b - 1) c
let rindex_opt b c = rindex_from_opt b (length b - 1) c
let contains_from b i c = after "contains_from" b i c >= 0
let contains b c = contains_from b 0 c

let rcontains_from b i c =
  if i < 0 then misplaced "rcontains_from" else before "rcontains_from" b i c >= 0

let rec occurs_at b pos part i =
  i = length part || (unsafe_get b (pos + i) = unsafe_get part i && occurs_at b pos part (i + 1))

let starts_with ~prefix b = length prefix <= length b && occurs_at b 0 prefix 0
let ends_with ~suffix b = length suffix <= length b && occurs_at b (length b - length suffix) suffix 0

let rec fields_before stop sep b fields =
  let start = backward b (stop - 1) sep + 1 in
  let fields = unsafe_sub b start (stop - start) :: fields in
  if start = 0 then fields else fields_before (start - 1) sep b fields

let split_on_char sep b = fields_before (length b) sep b []
let equal (a : t) b = a = b
let compare (a : t) b = compare a b

(* Transformations *)

let is_blank = function ' ' | '\t' | '\n' | '\012' | '\r' -> true | _ -> false

let trim b =
  let start = seek false is_blank b 0 and stop = ref (length b) in
  while !stop > start && is_blank (unsafe_get b (!stop - 1)) do
    decr stop
  done;
  if !stop = start then empty else unsafe_sub b start (!stop - start)

let needs_escape c = c < ' ' || c > '~' || c = '"' || c = '\\'
let escape c = unsafe_of_string (if c = '"' then {|\"|} else Char.escaped c)

let unsafe_escape b =
  if not (exists needs_escape b) then b
  else begin
    let measure n c = n + if needs_escape c then length (escape c) else 1 in
    let dst = create (fold_left measure 0 b) in
    let write pos c = if needs_escape c then put dst pos (escape c) else (set dst pos c; pos + 1) in
    ignore (fold_left write 0 b);
    dst
  end

let escaped b = unsafe_escape (copy b)
let uppercase_ascii b = map Char.uppercase_ascii b
let lowercase_ascii b = map Char.lowercase_ascii b

let map_first f b =
  if length b = 0 then b
  else begin
    let result = copy b in
    unsafe_set result 0 (f (unsafe_get b 0));
    result
  end

let capitalize_ascii b = map_first Char.uppercase_ascii b
let uncapitalize_ascii b = map_first Char.lowercase_ascii b

(* Sequences *)

let rec items f b i () =
  if i < length b then Seq.Cons (f i (unsafe_get b i), items f b (i + 1)) else Seq.Nil

let to_seq b = items (fun _ c -> c) b 0
let to_seqi b = items (fun i c -> (i, c)) b 0

let rec collect b used seq =
  match seq () with
  | Seq.Nil -> unsafe_sub b 0 used
  | Seq.Cons (c, rest) ->
    let b = if used = length b then cat b b else b in
    unsafe_set b used c;
    collect b (used + 1) rest

let of_seq seq = collect (create 63) 0 seq

(* Binary integers. Every target is little-endian. *)

external get_uint8 : bytes -> int -> int = "%bytes_safe_get"
external get_uint16_ne : bytes -> int -> int = "%caml_bytes_get16"
external get_int32_ne : bytes -> int -> int32 = "%caml_bytes_get32"
external get_int64_ne : bytes -> int -> int64 = "%caml_bytes_get64"
external set_int8 : bytes -> int -> int -> unit = "%bytes_safe_set"
external set_int16_ne : bytes -> int -> int -> unit = "%caml_bytes_set16"
external set_int32_ne : bytes -> int -> int32 -> unit = "%caml_bytes_set32"
external set_int64_ne : bytes -> int -> int64 -> unit = "%caml_bytes_set64"
external swap16 : int -> int = "%bswap16"
external swap32 : int32 -> int32 = "%bswap_int32"
external swap64 : int64 -> int64 = "%bswap_int64"

let[@inline] signed sign_bit n = (n lxor sign_bit) - sign_bit
let[@inline] get_int8 b i = signed 0x80 (get_uint8 b i)
let[@inline] get_uint16_le b i = get_uint16_ne b i
let[@inline] get_uint16_be b i = swap16 (get_uint16_ne b i)
let[@inline] get_int16_le b i = signed 0x8000 (get_uint16_le b i)
let[@inline] get_int16_be b i = signed 0x8000 (get_uint16_be b i)
let get_int16_ne = get_int16_le
let[@inline] get_int32_le b i = get_int32_ne b i
let[@inline] get_int32_be b i = swap32 (get_int32_ne b i)
let[@inline] get_int64_le b i = get_int64_ne b i
let[@inline] get_int64_be b i = swap64 (get_int64_ne b i)
let[@inline] set_uint8 b i n = set_int8 b i n
let[@inline] set_int16_le b i n = set_int16_ne b i n
let[@inline] set_int16_be b i n = set_int16_ne b i (swap16 n)
let set_uint16_ne = set_int16_le
let set_uint16_le = set_int16_le
let set_uint16_be = set_int16_be
let[@inline] set_int32_le b i n = set_int32_ne b i n
let[@inline] set_int32_be b i n = set_int32_ne b i (swap32 n)
let[@inline] set_int64_le b i n = set_int64_ne b i n
let[@inline] set_int64_be b i n = set_int64_ne b i (swap64 n)

(* Unicode. A failed decode consumes the longest prefix of a well-formed sequence, or one unit. *)

let decoded size code = Uchar.utf_decode size (Uchar.unsafe_of_int code)

(* [low] and [high] bound the next byte; at the second byte they exclude overlong forms, surrogates
   and values past U+10FFFF. *)
let rec continue_utf_8 b i seen size code low high =
  if seen = size then decoded size code
  else
    let byte = if i + seen < length b then get_uint8 b (i + seen) else 0 in
    if byte < low || byte > high then Uchar.utf_decode_invalid seen
    else continue_utf_8 b i (seen + 1) size ((code lsl 6) lor (byte land 0x3F)) 0x80 0xBF

let get_utf_8_uchar b i =
  let lead = get_uint8 b i in
  if lead < 0x80 then decoded 1 lead
  else if lead < 0xC2 || lead > 0xF4 then Uchar.utf_decode_invalid 1
  else
    let size = if lead < 0xE0 then 2 else if lead < 0xF0 then 3 else 4 in
    let low = match lead with 0xE0 -> 0xA0 | 0xF0 -> 0x90 | _ -> 0x80 in
    let high = match lead with 0xED -> 0x9F | 0xF4 -> 0x8F | _ -> 0xBF in
    continue_utf_8 b i 1 size (lead land (0x7F lsr size)) low high

let out_of_bounds () = invalid_arg "index out of bounds"

let set_utf_8_uchar b i u =
  let code = Uchar.to_int u and size = Uchar.utf_8_byte_length u in
  if size = 1 then (set_uint8 b i code; 1)
  else if i > length b - size then 0
  else begin
    set_uint8 b i (((0xF00 lsr size) land 0xFF) lor (code lsr (6 * (size - 1))));
    for k = 1 to size - 1 do
      unsafe_set b (i + k) (unsafe_chr (0x80 lor ((code lsr (6 * (size - 1 - k))) land 0x3F)))
    done;
    size
  end

let get_utf_16 get_unit b i =
  let left = length b - i in
  if i < 0 || left <= 0 then out_of_bounds ()
  else if left = 1 then Uchar.utf_decode_invalid 1
  else
    let first = get_unit b i in
    if first < 0xD800 || first > 0xDFFF then decoded 2 first
    else if first >= 0xDC00 then Uchar.utf_decode_invalid 2
    else if left < 4 then Uchar.utf_decode_invalid left
    else
      let second = get_unit b (i + 2) in
      if second land 0xFC00 <> 0xDC00 then Uchar.utf_decode_invalid 2
      else decoded 4 (0x10000 + ((first - 0xD800) lsl 10) + (second - 0xDC00))

let set_utf_16 set_unit b i u =
  let code = Uchar.to_int u and size = Uchar.utf_16_byte_length u in
  if i < 0 || i >= length b then out_of_bounds ()
  else if i > length b - size then 0
  else if size = 2 then (set_unit b i code; 2)
  else begin
    set_unit b i (0xD800 + ((code - 0x10000) lsr 10));
    set_unit b (i + 2) (0xDC00 + (code land 0x3FF));
    4
  end

let rec valid_from i decode b =
  i = length b
  ||
  let outcome = decode b i in
  Uchar.utf_decode_is_valid outcome && valid_from (i + Uchar.utf_decode_length outcome) decode b

let get_utf_16be_uchar b i = get_utf_16 get_uint16_be b i
let get_utf_16le_uchar b i = get_utf_16 get_uint16_le b i
let set_utf_16be_uchar b i u = set_utf_16 set_uint16_be b i u
let set_utf_16le_uchar b i u = set_utf_16 set_uint16_le b i u

let is_valid_utf_8 b =
  let rec from i =
    if i = length b then true
    else if unsafe_get b i < '\x80' then from (i + 1)
    else
      let outcome = get_utf_8_uchar b i in
      Uchar.utf_decode_is_valid outcome && from (i + Uchar.utf_decode_length outcome)
  in
  from 0

let is_valid_utf_16be b = valid_from 0 get_utf_16be_uchar b
let is_valid_utf_16le b = valid_from 0 get_utf_16le_uchar b
