(** OCaml's interface to traces of a running program. pannier records none: a program may declare and write events, as it
    may under OCaml while tracing is off, but starting or reading a trace raises [Failure]. *)

(** What the collector counts. *)
type runtime_counter =
  | EV_C_FORCE_MINOR_ALLOC_SMALL
  | EV_C_FORCE_MINOR_MAKE_VECT
  | EV_C_FORCE_MINOR_SET_MINOR_HEAP_SIZE
  | EV_C_FORCE_MINOR_MEMPROF
  | EV_C_MINOR_PROMOTED
  | EV_C_MINOR_ALLOCATED
  | EV_C_REQUEST_MAJOR_ALLOC_SHR
  | EV_C_REQUEST_MAJOR_ADJUST_GC_SPEED
  | EV_C_REQUEST_MINOR_REALLOC_REF_TABLE
  | EV_C_REQUEST_MINOR_REALLOC_EPHE_REF_TABLE
  | EV_C_REQUEST_MINOR_REALLOC_CUSTOM_TABLE
  | EV_C_MAJOR_HEAP_POOL_WORDS
  | EV_C_MAJOR_HEAP_POOL_LIVE_WORDS
  | EV_C_MAJOR_HEAP_LARGE_WORDS
  | EV_C_MAJOR_HEAP_POOL_FRAG_WORDS
  | EV_C_MAJOR_HEAP_POOL_LIVE_BLOCKS
  | EV_C_MAJOR_HEAP_LARGE_BLOCKS
  | EV_C_MAJOR_HEAP_WORDS
  | EV_C_MAJOR_ALLOCATED_WORDS
  | EV_C_MAJOR_ALLOCATED_WORK
  | EV_C_MAJOR_DEPENDENT_WORK
  | EV_C_MAJOR_EXTRA_WORK
  | EV_C_MAJOR_WORK_COUNTER
  | EV_C_MAJOR_ALLOC_COUNTER
  | EV_C_MAJOR_SLICE_TARGET
  | EV_C_MAJOR_SLICE_BUDGET

(** A stretch of the runtime's work. *)
type runtime_phase =
  | EV_EXPLICIT_GC_SET
  | EV_EXPLICIT_GC_STAT
  | EV_EXPLICIT_GC_MINOR
  | EV_EXPLICIT_GC_MAJOR
  | EV_EXPLICIT_GC_FULL_MAJOR
  | EV_EXPLICIT_GC_COMPACT
  | EV_MAJOR
  | EV_MAJOR_SWEEP
  | EV_MAJOR_MARK_ROOTS
  | EV_MAJOR_MEMPROF_ROOTS
  | EV_MAJOR_MARK
  | EV_MINOR
  | EV_MINOR_LOCAL_ROOTS
  | EV_MINOR_MEMPROF_ROOTS
  | EV_MINOR_MEMPROF_CLEAN
  | EV_MINOR_FINALIZED
  | EV_EXPLICIT_GC_MAJOR_SLICE
  | EV_FINALISE_UPDATE_FIRST
  | EV_FINALISE_UPDATE_LAST
  | EV_INTERRUPT_REMOTE
  | EV_MAJOR_EPHE_MARK
  | EV_MAJOR_EPHE_SWEEP
  | EV_MAJOR_FINISH_MARKING
  | EV_MAJOR_GC_CYCLE_DOMAINS
  | EV_MAJOR_GC_PHASE_CHANGE
  | EV_MAJOR_GC_STW
  | EV_MAJOR_MARK_OPPORTUNISTIC
  | EV_MAJOR_SLICE
  | EV_MAJOR_FINISH_CYCLE
  | EV_MINOR_CLEAR
  | EV_MINOR_FINALIZERS_OLDIFY
  | EV_MINOR_GLOBAL_ROOTS
  | EV_MINOR_LEAVE_BARRIER
  | EV_STW_API_BARRIER
  | EV_STW_HANDLER
  | EV_STW_LEADER
  | EV_MAJOR_FINISH_SWEEPING
  | EV_MAJOR_MEMPROF_CLEAN
  | EV_MINOR_FINALIZERS_ADMIN
  | EV_MINOR_REMEMBERED_SET
  | EV_MINOR_REMEMBERED_SET_PROMOTE
  | EV_MINOR_LOCAL_ROOTS_PROMOTE
  | EV_DOMAIN_CONDITION_WAIT
  | EV_DOMAIN_RESIZE_HEAP_RESERVATION
  | EV_COMPACT
  | EV_COMPACT_EVACUATE
  | EV_COMPACT_FORWARD
  | EV_COMPACT_RELEASE

(** A change in the state of tracing or of a domain. *)
type lifecycle =
  | EV_RING_START
  | EV_RING_STOP
  | EV_RING_PAUSE
  | EV_RING_RESUME
  | EV_FORK_PARENT
  | EV_FORK_CHILD
  | EV_DOMAIN_SPAWN
  | EV_DOMAIN_TERMINATE

val lifecycle_name : lifecycle -> string
(** Its name in a trace. *)

val runtime_phase_name : runtime_phase -> string
(** Its name in a trace. *)

val runtime_counter_name : runtime_counter -> string
(** Its name in a trace. *)

type cursor
(** A place in a trace. *)

(** When an event happened. *)
module Timestamp : sig
  type t

  val to_int64 : t -> int64
end

(** What an event carries. *)
module Type : sig
  type 'a t

  val unit : unit t

  type span = Begin | End

  val span : span t
  val int : int t
  val register : encode:(bytes -> 'a -> int) -> decode:(bytes -> int -> 'a) -> 'a t
end

(** A program's own events. *)
module User : sig
  type tag = ..
  type 'value t

  val register : string -> tag -> 'value Type.t -> 'value t

  val write : 'value t -> 'value -> unit
  (** Does nothing, since tracing is off. *)

  val name : 'a t -> string
  val tag : 'a t -> tag
end

(** What a reader of a trace does with each event. *)
module Callbacks : sig
  type t

  val create :
    ?runtime_begin:(int -> Timestamp.t -> runtime_phase -> unit) ->
    ?runtime_end:(int -> Timestamp.t -> runtime_phase -> unit) ->
    ?runtime_counter:(int -> Timestamp.t -> runtime_counter -> int -> unit) ->
    ?alloc:(int -> Timestamp.t -> int array -> unit) ->
    ?lifecycle:(int -> Timestamp.t -> lifecycle -> int option -> unit) ->
    ?lost_events:(int -> int -> unit) ->
    unit ->
    t

  val add_user_event : 'a Type.t -> (int -> Timestamp.t -> 'a User.t -> 'a -> unit) -> t -> t
end

val start : unit -> unit
(** Raises [Failure]. *)

val path : unit -> string option
(** The file of the trace, so [None]. *)

val pause : unit -> unit
(** Does nothing, since tracing is off. *)

val resume : unit -> unit
(** Does nothing, since tracing has not started. *)

val create_cursor : (string * int) option -> cursor
(** Raises [Failure]. *)

val free_cursor : cursor -> unit
(** No cursor exists to call it with. *)

val read_poll : cursor -> Callbacks.t -> int option -> int
(** No cursor exists to call it with. *)
