external random_seed : unit -> int array = "caml_sys_random_seed"
external md5 : bytes -> int -> int -> bytes = "caml_md5_string"

(* As under ocamlopt, a program that uses this module has [Printexc] word its uncaught exceptions. *)
let () = ignore Printexc.to_string

module State = struct
  (* The four words of the runtime's generator. Published libraries take a state for such an array. *)
  type t = (int64, Bigarray.int64_elt, Bigarray.c_layout) Bigarray.Array1.t

  external next : t -> (int64[@unboxed]) = "caml_lxm_next" "caml_lxm_next_unboxed" [@@noalloc]

  (* The increment must be odd, and the last two words must not both be zero. *)
  let of_words word =
    let state : t = Bigarray.Array1.create Int64 C_layout 4 in
    for i = 0 to 3 do
      state.{i} <- word i
    done;
    state.{0} <- Int64.logor state.{0} 1L;
    if state.{2} = 0L then state.{2} <- 1L;
    if state.{3} = 0L then state.{3} <- 2L;
    state

  let of_bytes bytes start = of_words (fun i -> Bytes.get_int64_le bytes (start + (8 * i)))

  let make seeds =
    let size = 8 * Array.length seeds in
    let message = Bytes.create (size + 1) in
    for i = 0 to Array.length seeds - 1 do
      Bytes.set_int64_le message (8 * i) (Int64.of_int seeds.(i))
    done;
    let half suffix =
      Bytes.set_uint8 message size suffix;
      md5 message 0 (size + 1)
    in
    of_bytes (Bytes.cat (half 1) (half 2)) 0

  let make_self_init () = make (random_seed ())

  let copy state =
    let other : t = Bigarray.Array1.create Int64 C_layout 4 in
    Bigarray.Array1.blit state other;
    other

  let split state = of_words (fun _ -> next state)
  let version = "lxm1:"

  let to_binary_string (state : t) =
    let words = Bytes.create 32 in
    for i = 0 to 3 do
      Bytes.set_int64_le words (8 * i) state.{i}
    done;
    version ^ Bytes.unsafe_to_string words

  let of_binary_string s =
    let b = Bytes.unsafe_of_string s in
    if Bytes.length b = 37 && Bytes.sub_string b 0 5 = version then of_bytes b 5
    else failwith "Random.State.of_binary_string: expected a format compatible with OCaml 5.3.0"

  let[@inline] bits64 state = next state
  let[@inline] bits32 state = Int64.to_int32 (next state)
  let[@inline] nativebits state = Int64.to_nativeint (next state)
  let[@inline] word state = Int64.to_int (next state)
  let bits state = word state land 0x3FFF_FFFF
  let bool state = next state < 0L

  let rec fraction state = match Int64.(to_int (shift_right_logical (next state) 11)) with 0 -> fraction state | n -> n
  let[@inline] float state bound = float_of_int (fraction state) *. 0x1p-53 *. bound

  (* A draw from 0 to [top] is repeated if it falls in the last, incomplete, run of [bound] values. *)
  let[@inline] is_fair draw residue bound top = draw - residue <= top - bound + 1

  let rec below state bound top =
    let draw = word state land top in
    let residue = draw mod bound in
    if is_fair draw residue bound top then residue else below state bound top

  let rec below_32 state bound =
    let draw = (word state land 0xFFFF_FFFF) lsr 1 in
    let residue = draw mod bound in
    if is_fair draw residue bound 0x7FFF_FFFF then residue else below_32 state bound

  let rec below_64 state bound =
    let draw = Int64.shift_right_logical (next state) 1 in
    let residue = Int64.rem draw bound in
    if Int64.(sub draw residue <= add (sub 0x7FFF_FFFF_FFFF_FFFFL bound) 1L) then residue
    else below_64 state bound

  let require name condition = if not condition then invalid_arg ("Random." ^ name)

  (* The sequence is that of the narrowest machine that can hold the numbers. *)
  let top_for n = if n <= 0x3FFF_FFFF then 0x3FFF_FFFF else if n <= 0x7FFF_FFFF then 0x7FFF_FFFF else max_int

  let int state bound =
    require "int" (bound > 0 && bound <= 0x3FFF_FFFF);
    below state bound 0x3FFF_FFFF

  let full_int state bound =
    require "full_int" (bound > 0);
    below state bound (top_for bound)

  let int32 state bound =
    require "int32" (bound > 0l);
    Int32.of_int (below_32 state (Int32.to_int bound))

  let int64 state bound =
    require "int64" (bound > 0L);
    below_64 state bound

  (* For a range that covers at least half of what [draw] gives. *)
  let rec until_within draw low high =
    let n = draw () in
    if n < low || n > high then until_within draw low high else n

  let int_in_range state ~min:low ~max:high =
    require "int_in_range" (low <= high);
    let top = top_for (max high (lnot low)) and span = high - low + 1 in
    let signed () = ((word state + top + 1) land ((2 * top) + 1)) - top - 1 in
    if span > 0 && span <= top then low + below state span top else until_within signed low high

  let int32_in_range state ~min:low ~max:high =
    require "int32_in_range" ((low : int32) <= high);
    let span = Int32.(add (sub high low) 1l) in
    if span > 0l then Int32.add low (int32 state span) else until_within (fun () -> bits32 state) low high

  let int64_in_range state ~min:low ~max:high =
    require "int64_in_range" ((low : int64) <= high);
    let span = Int64.(add (sub high low) 1L) in
    if span > 0L then Int64.add low (int64 state span) else until_within (fun () -> bits64 state) low high

  let nativeint state bound = Int64.to_nativeint (int64 state (Int64.of_nativeint bound))

  let nativeint_in_range state ~min ~max =
    Int64.to_nativeint (int64_in_range state ~min:(Int64.of_nativeint min) ~max:(Int64.of_nativeint max))
end

let generator = Domain.DLS.new_key ~split_from_parent:State.split (fun () -> State.make [| 314159265 |])
let[@inline] default () = Domain.DLS.get generator
let get_state () = State.copy (default ())
let set_state state = Bigarray.Array1.blit state (default ())
let full_init seeds = set_state (State.make seeds)
let init seed = full_init [| seed |]
let self_init () = full_init (random_seed ())
let split () = State.split (default ())
let bits () = State.bits (default ())
let bits32 () = State.bits32 (default ())
let bits64 () = State.bits64 (default ())
let nativebits () = State.nativebits (default ())
let bool () = State.bool (default ())
let[@inline] float bound = State.float (default ()) bound
let int bound = State.int (default ()) bound
let full_int bound = State.full_int (default ()) bound
let int32 bound = State.int32 (default ()) bound
let int64 bound = State.int64 (default ()) bound
let nativeint bound = State.nativeint (default ()) bound
let int_in_range ~min ~max = State.int_in_range (default ()) ~min ~max
let int32_in_range ~min ~max = State.int32_in_range (default ()) ~min ~max
let int64_in_range ~min ~max = State.int64_in_range (default ()) ~min ~max
let nativeint_in_range ~min ~max = State.nativeint_in_range (default ()) ~min ~max
