(* Everything that refers to a block must follow it when Gc.compact moves it. *)
type _ Effect.t += Pause : unit Effect.t

(* Each is the only survivor of its page. *)
let scattered make =
  let all = Array.init 5_000 make in
  Gc.minor ();
  all.(2_500)

let () =
  let text = scattered string_of_int and weak = Weak.create 1 and finalised = ref "" in
  Weak.set weak 0 (Some text);
  let doomed = ref (scattered (fun n -> ref (string_of_int n))) in
  Gc.finalise (fun r -> finalised := !r) !doomed;
  let ephemeron = Ephemeron.K1.make text (scattered (fun n -> (n, n))) in
  let table = Array.init 1_000 (fun _ -> text) and numbers = scattered (fun n -> Bigarray.(Array1.init int c_layout 2) (( + ) n)) in
  let paused : (unit, string) Effect.Deep.continuation option ref = ref None in
  let effc (type a) (e : a Effect.t) : ((a, string) Effect.Deep.continuation -> string) option =
    match e with Pause -> Some (fun k -> paused := Some k; "") | _ -> None
  in
  let body () = let own = scattered (fun n -> [ n ]) in Effect.perform Pause; string_of_int (List.hd own) in
  ignore (Effect.Deep.try_with body () { effc });
  Gc.compact ();
  ignore (Sys.opaque_identity (Array.init 100_000 (fun n -> [ -n ])));
  Printf.printf "%s %b %b\n" text (Option.get (Weak.get weak 0) == text) (table.(999) == text);
  Printf.printf "%d %d\n" (fst (Option.get (Ephemeron.K1.query ephemeron text))) numbers.{1};
  print_endline (Effect.Deep.continue (Option.get !paused) ());
  Sys.opaque_identity doomed := ref "";
  Gc.compact ();
  Printf.printf "%s %d\n" !finalised (Gc.quick_stat ()).compactions
