type stat = {
  minor_words : float;
  promoted_words : float;
  major_words : float;
  minor_collections : int;
  major_collections : int;
  heap_words : int;
  heap_chunks : int;
  live_words : int;
  live_blocks : int;
  free_words : int;
  free_blocks : int;
  largest_free : int;
  fragments : int;
  compactions : int;
  top_heap_words : int;
  stack_size : int;
  forced_major_collections : int;
}

type control = {
  minor_heap_size : int;
  major_heap_increment : int;
  space_overhead : int;
  verbose : int;
  max_overhead : int;
  stack_limit : int;
  allocation_policy : int;
  window_size : int;
  custom_major_ratio : int;
  custom_minor_ratio : int;
  custom_minor_max_size : int;
}

external stat : unit -> stat = "caml_gc_stat"
external quick_stat : unit -> stat = "caml_gc_quick_stat"
external counters : unit -> float * float * float = "caml_gc_counters"
external minor_words : unit -> (float [@unboxed])
  = "caml_gc_minor_words" "caml_gc_minor_words_unboxed"
external get : unit -> control = "caml_gc_get"
external set : control -> unit = "caml_gc_set"
external minor : unit -> unit = "caml_gc_minor"
external major_slice : int -> int = "caml_gc_major_slice"
external major : unit -> unit = "caml_gc_major"
external full_major : unit -> unit = "caml_gc_full_major"
external compact : unit -> unit = "caml_gc_compaction"
external get_minor_free : unit -> int = "caml_get_minor_free"
external finalise : ('a -> unit) -> 'a -> unit = "caml_final_register"
external finalise_last : (unit -> unit) -> 'a -> unit = "caml_final_register_called_without_value"
external finalise_release : unit -> unit = "caml_final_release"
external format_int : string -> int -> string = "caml_format_int"
external length : string -> int = "%string_length"

(* The numbers of a group are aligned on the right, in the width of [widest]. *)
let print_stat oc =
  let s = stat () in
  let group widest rows =
    let directive = "%" ^ string_of_int (length (string_of_int widest)) ^ "d" in
    let rec print = function
      | [] -> ()
      | (label, n) :: rest ->
        output_string oc (label ^ format_int directive n ^ "\n");
        print rest
    in
    print rows
  in
  group 0
    [
      ("minor_collections:      ", s.minor_collections);
      ("major_collections:      ", s.major_collections);
      ("compactions:            ", s.compactions);
      ("forced_major_collections: ", s.forced_major_collections);
    ];
  group (truncate s.minor_words)
    [
      ("\nminor_words:    ", truncate s.minor_words);
      ("promoted_words: ", truncate s.promoted_words);
      ("major_words:    ", truncate s.major_words);
    ];
  group s.top_heap_words
    [
      ("\ntop_heap_words: ", s.top_heap_words);
      ("heap_words:     ", s.heap_words);
      ("live_words:     ", s.live_words);
      ("free_words:     ", s.free_words);
      ("largest_free:   ", s.largest_free);
      ("fragments:      ", s.fragments);
    ];
  group 0
    [ ("\nlive_blocks: ", s.live_blocks); ("free_blocks: ", s.free_blocks); ("heap_chunks: ", s.heap_chunks) ]

let allocated_bytes () =
  let minor, promoted, major = counters () in
  8. *. (minor +. major -. promoted)

type alarm = { mutable armed : bool }

(* The finaliser of a token that nothing refers to runs after each major collection. *)
let create_alarm action =
  let alarm = { armed = true } in
  let rec ring token =
    if alarm.armed then begin
      finalise ring token;
      action ()
    end
  in
  finalise ring (ref ());
  alarm

let delete_alarm alarm = alarm.armed <- false
let eventlog_pause () = ()
let eventlog_resume () = ()

module Memprof = struct
  type allocation_source = Normal | Marshal | Custom

  type allocation = private {
    n_samples : int;
    size : int;
    source : allocation_source;
    callstack : Printexc.raw_backtrace;
  }

  type ('minor, 'major) tracker = {
    alloc_minor : allocation -> 'minor option;
    alloc_major : allocation -> 'major option;
    promote : 'minor -> 'major option;
    dealloc_minor : 'minor -> unit;
    dealloc_major : 'major -> unit;
  }

  let null_tracker =
    {
      alloc_minor = (fun _ -> None);
      alloc_major = (fun _ -> None);
      promote = (fun _ -> None);
      dealloc_minor = ignore;
      dealloc_major = ignore;
    }

  type state = Sampling | Stopped | Discarded

  (* The runtime calls [on_sample] with a description, and whether the block is young. It calls the function that this
     may give when the block dies, with [()], or when a young one is promoted, with the block. *)
  type t = { on_sample : allocation -> bool -> (Obj.t -> unit) option; state : state ref } [@@warning "-69"]

  external profile : unit -> t option = "caml_memprof_profile"
  external set_profile : t option -> float -> int -> unit = "caml_memprof_set_profile"
  external opaque : t -> t = "%opaque"
  external suspend : bool -> bool = "caml_memprof_suspend"
  external watch : (Obj.t -> unit) -> Obj.t -> unit = "caml_memprof_watch" [@@noalloc]

  let running () = match profile () with Some { state = { contents = Sampling }; _ } as found -> found | _ -> None

  (* What a callback allocates is not sampled. *)
  let unsampled callback x =
    let was_suspended = suspend true in
    match callback x with
    | () -> ignore (suspend was_suspended)
    | exception e ->
      ignore (suspend was_suspended);
      raise e

  let follow tracker state allocation is_young =
    (* These run as finalisers do, but one that waits must not hold up those of other threads. *)
    let follower callback = function
      | None -> None
      | Some data ->
        let call block =
          finalise_release ();
          callback data block
        in
        Some (fun block -> if !state <> Discarded then unsampled call block)
    in
    let follow_old = follower (fun data _ -> tracker.dealloc_major data) in
    let leave_nursery data block =
      if Obj.is_int block then tracker.dealloc_minor data
      else match follow_old (tracker.promote data) with Some on_death -> watch on_death block | None -> ()
    in
    if !state <> Sampling then (
      if running () == None then set_profile None 0. 0;
      None)
    else if is_young then follower leave_nursery (tracker.alloc_minor allocation)
    else follow_old (tracker.alloc_major allocation)

  let start ~sampling_rate ?(callstack_size = max_int) tracker =
    if not (sampling_rate >= 0. && sampling_rate <= 1.) || callstack_size < 0 then invalid_arg "Gc.Memprof.start";
    if running () != None then failwith "Gc.Memprof.start: already started.";
    let state = ref Sampling in
    (* The optimiser must not make it afresh for the caller, where it would be sampled. *)
    let profile = opaque { on_sample = follow tracker state; state } in
    set_profile (Some profile) sampling_rate callstack_size;
    profile

  let stop () =
    let was_suspended = suspend true in
    let found = running () in
    ignore (suspend was_suspended);
    match found with
    | None -> failwith "Gc.Memprof.stop: no profile running."
    | Some { state; _ } ->
      set_profile None 0. 0;
      state := Stopped

  let discard { state; _ } =
    match !state with
    | Sampling -> failwith "Gc.Memprof.discard: profile not stopped."
    | Discarded -> failwith "Gc.Memprof.discard: profile already discarded."
    | Stopped -> state := Discarded
end
