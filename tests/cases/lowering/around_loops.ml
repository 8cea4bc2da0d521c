(* What is computed before a loop, or in both arms of a choice, must do no harm where the source would not reach it. *)

type _ shape = Number : int shape | Text : string shape | Row : int array shape | Real : float shape

let[@inline never] rec weigh : type a. a shape list -> a -> int -> int =
 fun shapes value total ->
  match shapes with
  | [] -> total
  | Text :: rest -> weigh rest value (total + Char.code value.[1])
  | Row :: rest -> weigh rest value (total + value.(1))
  | Number :: rest -> weigh rest value (total + value)
  | Real :: rest -> weigh rest value (total + 1)

let[@inline never] fill (target : int array) (source : int array) k n =
  for i = 0 to n - 1 do
    target.(i) <- 1;
    target.(i) <- source.(k)
  done

let[@inline never] divide (source : int array) k by =
  let total = ref 0 in
  for i = 1 to 3 do
    let share = i / by in
    total := !total + share + source.(k)
  done;
  !total

let[@inline never] measure : type a. a shape -> a -> int = fun shape value -> match shape with Number -> value + 1 | _ -> 0
let[@inline never] clamp low high (x : int) = if x < low then low else if x > high then high else x
let[@inline never] present n block = if n > 0 then block else None

let[@inline never] rec search (sorted : int array) x low high =
  if low = high then low
  else
    let middle = (low + high) lsr 1 in
    if sorted.(middle) < x then search sorted x (middle + 1) high else search sorted x low middle

let attempt f = match f () with n -> print_endline (string_of_int n) | exception e -> print_endline (Printexc.to_string e)

let () =
  attempt (fun () -> weigh [ Number; Number ] 7 0 + weigh [ Text ] "ab" 0 + weigh [ Row ] [| 1; 2 |] 0);
  attempt (fun () -> weigh [ Real ] 1.5 0 + weigh [] (fun x -> x) 0 + weigh [] () 0 + weigh [] [||] 0);
  attempt (fun () -> weigh [ Text ] "a" 0);
  let target = [| 0; 0 |] in
  attempt (fun () -> fill target [||] 0 0; target.(0));
  attempt (fun () -> fill target [||] 0 2; 0);
  attempt (fun () -> (10 * target.(0)) + target.(1));
  attempt (fun () -> divide [||] 0 0);
  attempt (fun () -> divide [||] 0 1);
  attempt (fun () -> measure Number max_int + measure Text "ab");
  List.iter (fun x -> attempt (fun () -> clamp (-2) 5 x)) [ min_int; -2; 3; 6 ];
  attempt (fun () -> List.length (List.filter_map (fun n -> present n (Some (ref n))) [ -1; 0; 1; 2 ]));
  List.iter (fun x -> attempt (fun () -> search [| 1; 3; 5; 7 |] x 0 4)) [ 0; 3; 4; 8 ]
