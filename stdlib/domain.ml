(* A program has only its main domain. *)

type !'a t = |
type id = int

let spawn _ = failwith "Domain.spawn is unsupported"
let join : 'a t -> 'a = function _ -> .
let get_id : 'a t -> id = function _ -> .
let self () = 0
let self_index () = 0
let is_main_domain () = true
let recommended_domain_count () = 1
let cpu_relax () = ()
let before_first_spawn _ = ()

let at_exit action =
  let earlier = !do_domain_local_at_exit in
  (do_domain_local_at_exit :=
     fun () ->
       do_domain_local_at_exit := ignore;
       action ();
       earlier ());
  (* The runtime learns of exit actions from the first call of [Stdlib.at_exit]. *)
  Stdlib.at_exit ignore

module DLS = struct
  type 'a key = { mutable value : 'a option; initial : unit -> 'a }

  let new_key ?split_from_parent:_ initial = { value = None; initial }
  let set key x = key.value <- Some x

  let get key =
    match key.value with
    | Some x -> x
    | None ->
      let x = key.initial () in
      if Option.is_none key.value then set key x;
      Option.get key.value
end
