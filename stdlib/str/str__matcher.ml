module Pattern = Str__pattern

(* Each step holds the one that follows it. Registers hold the bounds of groups, then the position at which each loop
   last began its body. *)
type step =
  | Accept
  | One of Pattern.set * step
  | Many of Pattern.set * step
  | Choose of step * step
  | Loop of step ref
  | Mark of int * step
  | Moved of int * step
  | Same_as of int * step
  | Check of (string -> int -> bool) * step

type t = { start : step; first : Pattern.set option; groups : int; registers : int }

let is_word_byte = function
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> true
  | c -> c >= '\192' && c <> '\215' && c <> '\247'

let at_line_start text at = at = 0 || text.[at - 1] = '\n'
let at_line_end text at = at = String.length text || text.[at] = '\n'

let at_word_boundary text at =
  (at > 0 && is_word_byte text.[at - 1]) <> (at < String.length text && is_word_byte text.[at])

(* The bytes with which a match can begin, unless it may be empty. *)
let rec first_bytes = function
  | One (set, _) -> Some set
  | Mark (_, next) | Check (_, next) -> first_bytes next
  | Many (set, next) -> union (Some set) (first_bytes next)
  | Choose ((One _ as left), right) -> union (first_bytes left) (first_bytes right)
  | Accept | Choose _ | Loop _ | Moved _ | Same_as _ -> None

and union a b =
  match (a, b) with Some a, Some b -> Some (Pattern.set (fun c -> Pattern.mem a c || Pattern.mem b c)) | _ -> None

let compile ~fold text =
  let pattern, groups = Pattern.parse ~fold text in
  let registers = ref (2 * groups) in
  let rec steps (pattern : Pattern.t) next =
    match pattern with
    | One set -> One (set, next)
    | Sequence parts -> List.fold_left (fun next part -> steps part next) next (List.rev parts)
    | Either (left, right) -> Choose (steps left next, steps right next)
    | Optional inner -> Choose (steps inner next, next)
    | Repeat (One set) -> Many (set, next)
    | Repeat inner ->
        let register = !registers and again = ref Accept in
        incr registers;
        again := Choose (Mark (register, steps inner (Moved (register, Loop again))), next);
        !again
    | Group (number, inner) -> Mark (2 * number, steps inner (Mark ((2 * number) + 1, next)))
    | Same_as number -> Same_as (number, next)
    | Line_start -> Check (at_line_start, next)
    | Line_end -> Check (at_line_end, next)
    | Word_boundary -> Check (at_word_boundary, next)
  in
  let start = steps pattern Accept in
  { start; first = first_bytes start; groups; registers = !registers }

(* What to do when the current attempt fails, latest first. *)
type trail =
  | Give_up
  | Retry of step * int * trail
  | Shorten of step * int * int * trail  (** Retry at each position from the second down to the first. *)
  | Restore of int * int * trail

(* Where the match that begins at [start] ends, or -1. *)
let attempt matcher ~partial text registers start =
  let length = String.length text in
  let rec run step at trail =
    match step with
    | Accept -> at
    | One _ when at = length -> if partial then at else back trail
    | One (set, next) -> if Pattern.mem set (String.unsafe_get text at) then run next (at + 1) trail else back trail
    | Many (set, next) ->
        let stop = ref at in
        while !stop < length && Pattern.mem set (String.unsafe_get text !stop) do
          incr stop
        done;
        if partial && !stop = length then length else back (Shorten (next, at, !stop, trail))
    | Choose (first, second) -> run first at (Retry (second, at, trail))
    | Loop again -> run !again at trail
    | Mark (register, next) ->
        let trail = Restore (register, registers.(register), trail) in
        registers.(register) <- at;
        run next at trail
    | Moved (register, next) -> if registers.(register) < at then run next at trail else back trail
    | Same_as (number, next) ->
        let stop = registers.((2 * number) + 1) in
        let rec repeat from at =
          if from >= stop then run next at trail
          else if at = length then if partial then at else back trail
          else if text.[from] = text.[at] then repeat (from + 1) (at + 1)
          else back trail
        in
        if stop < 0 then back trail else repeat registers.(2 * number) at
    | Check (holds, next) ->
        if holds text at then run next at trail
        else if partial && length = 0 && holds == at_word_boundary then at
        else back trail
  and back = function
    | Give_up -> -1
    | Retry (step, at, trail) -> run step at trail
    | Shorten (step, least, at, trail) ->
        run step at (if at > least then Shorten (step, least, at - 1, trail) else trail)
    | Restore (register, value, trail) ->
        registers.(register) <- value;
        back trail
  in
  run matcher.start start Give_up

let search matcher ~partial text ~from ~until =
  let registers = Array.make matcher.registers (-1) and direction = if until < from then -1 else 1 in
  let may_start at =
    match matcher.first with
    | Some set when not partial -> at < String.length text && Pattern.mem set text.[at]
    | _ -> true
  in
  let rec try_at start =
    let stop = if may_start start then attempt matcher ~partial text registers start else -1 in
    if stop >= 0 then (
      registers.(0) <- start;
      registers.(1) <- stop;
      Array.sub registers 0 (2 * matcher.groups))
    else if start = until then [||]
    else try_at (start + direction)
  in
  try_at from
