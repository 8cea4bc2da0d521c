(* One lock guards all channels, so that a thread can commit to one of several offers in one step. *)
let lock = Mutex.create ()

(* A thread in [sync]. Its other offers lapse when one is taken. *)
type party = { mutable is_waiting : bool; woken : Condition.t }

(* Offers in the order of their arrival. Lapsed ones are dropped when the line reaches [purge_at]. *)
type 'a line = { mutable offers : (party * 'a) Queue.t; mutable purge_at : int }
type 'a channel = { senders : (unit -> 'a) line; receivers : ('a -> unit) line }

(* Both run under the lock. A result is a function, so that wrappers run outside it. *)
type 'a offer = { attempt : unit -> (unit -> 'a) option; leave : party -> ((unit -> 'a) -> unit) -> unit }

type 'a event =
  | Offer of 'a offer
  | Choice of 'a event list
  | Guard of (unit -> 'a event)
  | Abortable of 'a event * (unit -> unit)

let new_line () = { offers = Queue.create (); purge_at = 16 }
let new_channel () = { senders = new_line (); receivers = new_line () }

let enter line party x =
  if Queue.length line.offers >= line.purge_at then begin
    line.offers <- Queue.of_seq (Seq.filter (fun (party, _) -> party.is_waiting) (Queue.to_seq line.offers));
    line.purge_at <- 16 + (2 * Queue.length line.offers)
  end;
  Queue.add (party, x) line.offers

(* Commits the first party that still waits, and gives its offer. *)
let rec meet line =
  match Queue.take_opt line.offers with
  | None -> None
  | Some (party, _) when not party.is_waiting -> meet line
  | Some (party, x) ->
    party.is_waiting <- false;
    Condition.signal party.woken;
    Some x

let send channel x =
  let attempt () = Option.map (fun deliver -> deliver x; ignore) (meet channel.receivers) in
  Offer { attempt; leave = (fun party finish -> enter channel.senders party (fun () -> finish ignore; x)) }

let receive channel =
  let attempt () = Option.map (fun take -> Fun.const (take ())) (meet channel.senders) in
  Offer { attempt; leave = (fun party finish -> enter channel.receivers party (fun x -> finish (Fun.const x))) }

let always x = Offer { attempt = (fun () -> Some (Fun.const x)); leave = (fun _ _ -> ()) }
let choose events = Choice events
let guard compute = Guard compute
let wrap_abort event action = Abortable (event, action)

let rec wrap event f =
  match event with
  | Offer { attempt; leave } ->
    let wrapped result () = f (result ()) in
    let leave party finish = leave party (fun result -> finish (wrapped result)) in
    Offer { attempt = (fun () -> Option.map wrapped (attempt ())); leave }
  | Choice events -> Choice (List.map (fun event -> wrap event f) events)
  | Guard compute -> Guard (fun () -> wrap (compute ()) f)
  | Abortable (event, action) -> Abortable (wrap event f, action)

(* Runs the guards. Gives each offer with the abort actions around it, and all those actions, each in a cell of its own. *)
let flatten event =
  let offers = ref [] and aborts = ref [] in
  let rec visit around = function
    | Offer offer -> offers := (offer, around) :: !offers
    | Choice events -> List.iter (visit around) events
    | Guard compute -> visit around (compute ())
    | Abortable (event, action) ->
      let abort = ref action in
      aborts := abort :: !aborts;
      visit (abort :: around) event
  in
  visit [] event;
  (Array.of_list (List.rev !offers), List.rev !aborts)

let fairness = Random.State.make [||]

(* The first offer to be tried varies, so that one which is always ready cannot starve the others. *)
let attempt_any offers =
  let count = Array.length offers in
  let first = if count > 1 then Random.State.int fairness count else 0 in
  let attempt position =
    let offer, around = offers.((first + position) mod count) in
    Option.map (fun result -> (result, around)) (offer.attempt ())
  in
  Seq.find_map attempt (Seq.init count Fun.id)

let wait_for_any offers =
  let party = { is_waiting = true; woken = Condition.create () } and chosen = ref None in
  Array.iter (fun (offer, around) -> offer.leave party (fun result -> chosen := Some (result, around))) offers;
  Fun.protect ~finally:(fun () -> party.is_waiting <- false) @@ fun () ->
  while party.is_waiting do
    Condition.wait party.woken lock
  done;
  !chosen

let offer ~waits event =
  let offers, aborts = flatten event in
  let commit () = match attempt_any offers with None when waits -> wait_for_any offers | chosen -> chosen in
  let chosen = Mutex.protect lock commit in
  let spared = match chosen with Some (_, around) -> around | None -> [] in
  List.iter (fun abort -> if not (List.memq abort spared) then !abort ()) aborts;
  Option.map (fun (result, _) -> result ()) chosen

let sync event = Option.get (offer ~waits:true event)
let select events = sync (Choice events)
let poll event = offer ~waits:false event
