(** The garbage collector's figures and settings, and finalisers. *)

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
(** Figures of allocation and of the heap, in words unless they count something else. *)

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
(** The settings. The collector ignores those that it has no use for. *)

external stat : unit -> stat = "caml_gc_stat"
(** Every figure, after a full collection. *)

external quick_stat : unit -> stat = "caml_gc_quick_stat"
(** The figures that need no walk of the heap. *)

external counters : unit -> float * float * float = "caml_gc_counters"
(** The words allocated young, promoted, and allocated in the major heap. *)

external minor_words : unit -> (float [@unboxed])
  = "caml_gc_minor_words" "caml_gc_minor_words_unboxed"
(** The words allocated young so far. *)

external get : unit -> control = "caml_gc_get"
(** The present settings. *)

external set : control -> unit = "caml_gc_set"
(** Changes the settings. *)

external minor : unit -> unit = "caml_gc_minor"
(** Collects the young blocks. *)

external major_slice : int -> int = "caml_gc_major_slice"
(** Does some of the work of a major collection, and gives 0. *)

external major : unit -> unit = "caml_gc_major"
(** Collects the young blocks and the major heap. *)

external full_major : unit -> unit = "caml_gc_full_major"
(** Frees everything that cannot be reached. *)

external compact : unit -> unit = "caml_gc_compaction"
(** Like [full_major], and returns memory to the system where it can. *)

val print_stat : out_channel -> unit
(** Writes the figures of [stat], one a line. *)

val allocated_bytes : unit -> float
(** The bytes allocated so far. *)

external get_minor_free : unit -> int = "caml_get_minor_free"
(** The words that can be allocated before the next minor collection. *)

val finalise : ('a -> unit) -> 'a -> unit
(** Calls a function on a heap value once nothing else can reach it. *)

val finalise_last : (unit -> unit) -> 'a -> unit
(** Calls a function once a heap value can never be reached again. *)

val finalise_release : unit -> unit
(** Lets the next finaliser start before this one returns. *)

type alarm
(** An action that runs after each major collection. *)

val create_alarm : (unit -> unit) -> alarm
(** Starts an alarm. *)

val delete_alarm : alarm -> unit
(** Stops an alarm. *)

val eventlog_pause : unit -> unit
[@@deprecated "There is no event log to pause."]
(** Does nothing. *)

val eventlog_resume : unit -> unit
[@@deprecated "There is no event log to resume."]
(** Does nothing. *)

(** A memory profiler that samples allocated words at random, and follows the blocks in which they lie. *)
module Memprof : sig
  type t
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

  val null_tracker : ('minor, 'major) tracker
  (** Callbacks that follow nothing. *)

  val start : sampling_rate:float -> ?callstack_size:int -> ('minor, 'major) tracker -> t
  (** Starts sampling in this domain and those that it spawns; raises [Failure] if it already is. *)

  val stop : unit -> unit
  (** Stops sampling, and goes on following the blocks sampled so far; raises [Failure] if no profile is running. *)

  val discard : t -> unit
  (** Stops following the blocks of a profile that has been stopped. *)
end
