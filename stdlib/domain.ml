type id = int

external start : (unit -> unit) -> id = "caml_domain_start"
external finish : unit -> unit = "caml_domain_end"
external self : unit -> id = "caml_ml_domain_id" [@@noalloc]
external self_index : unit -> int = "caml_ml_domain_index" [@@noalloc]
external cpu_relax : unit -> unit = "caml_ml_domain_cpu_relax"
external recommended_domain_count : unit -> int = "caml_recommended_domain_count"

let is_main_domain () = self () = 0

let rec push stack x =
  let earlier = Atomic.get stack in
  if not (Atomic.compare_and_set stack earlier (x :: earlier)) then push stack x

(* Calls the actions of a stack in the order in which they were pushed. *)
let rec oldest_first call = function
  | [] -> []
  | action :: earlier ->
    let results = oldest_first call earlier in
    call action :: results

module DLS = struct
  (* Any value, in an array that is never flat. [Held] only makes [unset], which no other value is. *)
  type slot = Nothing | Held of slot ref
  type 'a key = { index : int; initial : unit -> 'a }

  external storage : unit -> slot array = "caml_domain_dls_get" [@@noalloc]
  external replace_storage : slot array -> slot array -> bool = "caml_domain_dls_compare_and_set" [@@noalloc]
  external length : slot array -> int = "%array_length"
  external read : slot array -> int -> slot = "%array_unsafe_get"
  external write : slot array -> int -> slot -> unit = "%array_unsafe_set"
  external make : int -> slot -> slot array = "caml_array_make"
  external blit : slot array -> int -> slot array -> int -> int -> unit = "caml_array_blit"
  external cast : 'a -> 'b = "%identity"

  let unset = Held (ref Nothing)
  let key_count = Atomic.make 0

  (* Each runs in the parent, and gives what to run in the child. *)
  let inheritances : (unit -> unit -> unit) list Atomic.t = Atomic.make []

  (* Nothing polls between the copy and the replacement, so no other thread's write is lost. *)
  let rec set (key : 'a key) (x : 'a) =
    let slots = storage () in
    if key.index < length slots then write slots key.index (cast x)
    else
      let larger = make (2 * (key.index + 4)) unset in
      blit slots 0 larger 0 (length slots);
      ignore (replace_storage slots larger);
      set key x

  let[@inline] find key =
    let slots = storage () in
    if key.index < length slots then read slots key.index else unset

  (* Another thread of the domain may have set it meanwhile, and that value stands. *)
  let[@inline never] initialise key =
    let x = key.initial () in
    if find key == unset then set key x;
    find key

  let[@inline] get (key : 'a key) : 'a =
    let slot = find key in
    cast (if slot != unset then slot else initialise key)

  let new_key ?split_from_parent initial =
    let key = { index = Atomic.fetch_and_add key_count 1; initial } in
    (match split_from_parent with
    | None -> ()
    | Some split ->
      push inheritances (fun () ->
          let x = split (get key) in
          fun () -> set key x));
    key
end

(* Exit *)

let exit_actions : (unit -> unit) list DLS.key = DLS.new_key (fun () -> [])

let rec run_exit_actions () =
  match DLS.get exit_actions with
  | [] -> ()
  | action :: rest ->
    DLS.set exit_actions rest;
    action ();
    run_exit_actions ()

let at_exit action =
  DLS.set exit_actions (action :: DLS.get exit_actions);
  if !do_domain_local_at_exit != run_exit_actions then begin
    do_domain_local_at_exit := run_exit_actions;
    (* The runtime learns of exit actions from the first call of [Stdlib.at_exit]. *)
    Stdlib.at_exit ignore
  end

(* Spawning *)

type 'a state = Running | Returned of 'a | Raised of exn
type 'a outcome = { lock : Mutex.t; ended : Condition.t; mutable state : 'a state }
type 'a t = { id : id; outcome : 'a outcome }

let has_spawned = Atomic.make false
let preparations = Atomic.make []

let before_first_spawn action =
  if Atomic.get has_spawned then invalid_arg "first domain already spawned";
  push preparations action

let run_all actions = ignore (oldest_first (fun action -> action ()) actions)

let run inheritance work =
  let state = try Returned (run_all inheritance; work ()) with e -> Raised e in
  match (run_exit_actions (), state) with
  | (), state -> state
  | exception e -> ( match state with Raised _ -> state | _ -> Raised e)

let spawn work =
  if not (Atomic.exchange has_spawned true) then run_all (Atomic.exchange preparations []);
  let inheritance = oldest_first (fun split -> split ()) (Atomic.get DLS.inheritances) in
  let outcome = { lock = Mutex.create (); ended = Condition.create (); state = Running } in
  let body () =
    let state = run inheritance work in
    (* From here on nothing polls, so no exception of a signal handler can keep the joiners waiting. *)
    finish ();
    Mutex.lock outcome.lock;
    outcome.state <- state;
    Condition.broadcast outcome.ended;
    Mutex.unlock outcome.lock
  in
  { id = start body; outcome }

let get_id domain = domain.id

let join { outcome; _ } =
  let rec wait () =
    match outcome.state with
    | Running ->
      Condition.wait outcome.ended outcome.lock;
      wait ()
    | Returned x -> x
    | Raised e -> raise e
  in
  Mutex.protect outcome.lock wait
