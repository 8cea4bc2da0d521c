(* A million accounts that stay alive while their fields are overwritten with young data. *)

type account = { number : int; mutable owner : string; mutable history : (int * float) list; mutable partner : account option }

let size = 1_000_000
let accounts = Array.init size (fun number -> { number; owner = string_of_int number; history = []; partner = None })
let state = ref 42

let random () =
  state := ((!state * 25214903917) + 11) land 0xffffffffffff;
  (!state lsr 16) mod size

let () =
  let recent = Queue.create () in
  for time = 1 to 2_000_000 do
    let account = accounts.(random ()) in
    let earlier = match account.history with last :: _ -> [ last ] | [] -> [] in
    account.history <- (time, float time) :: earlier;
    if time land 3 = 0 then account.partner <- Some accounts.(random ());
    if time land 15 = 0 then account.owner <- "owner " ^ string_of_int time;
    Queue.push account recent;
    if Queue.length recent > 100_000 then ignore (Queue.pop recent)
  done;
  let weigh total { owner; history; partner; _ } =
    total + String.length owner + List.length history + match partner with Some other -> other.number | None -> 0
  in
  Printf.printf "%d\n" (Array.fold_left weigh 0 accounts)
