(* Where two types of a group share a constructor, the first one is meant. *)
type rising = Low | High
and falling = High | Low
let () = Printf.printf "%b\n" (Low < High)
