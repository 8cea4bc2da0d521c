module Pattern = Str__pattern

(* Each step holds the one that follows it. Registers hold the bounds of groups, then the position at which each loop
   last began its body. A matcher holds no function and no cycle, so that programs can compare and marshal it. *)
type step =
  | Accept
  | One of Pattern.set * step
  | Many of Pattern.set * step
  | Choose of step * step
  | Mark of int * step
  | Again of int  (** Ends the body of the loop with this number. *)
  | Same_as of int * step
  | Check of place * step

and place = Line_start | Line_end | Word_boundary

type t = { start : step; loops : step array; first : Pattern.set option; groups : int }

let is_word_byte = function
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> true
  | c -> c >= '\192' && c <> '\215' && c <> '\247'

let is_at place text at =
  match place with
  | Line_start -> at = 0 || text.[at - 1] = '\n'
  | Line_end -> at = String.length text || text.[at] = '\n'
  | Word_boundary -> (at > 0 && is_word_byte text.[at - 1]) <> (at < String.length text && is_word_byte text.[at])

(* The bytes with which a match can begin, unless it may be empty. *)
let rec first_bytes = function
  | One (set, _) -> Some set
  | Mark (_, next) | Check (_, next) -> first_bytes next
  | Many (set, next) -> union (Some set) (first_bytes next)
  | Choose ((One _ as left), right) -> union (first_bytes left) (first_bytes right)
  | Accept | Choose _ | Again _ | Same_as _ -> None

and union a b =
  match (a, b) with Some a, Some b -> Some (Pattern.set (fun c -> Pattern.mem a c || Pattern.mem b c)) | _ -> None

let compile ~fold text =
  let pattern, groups = Pattern.parse ~fold text in
  let loops = Dynarray.create () in
  let rec steps (pattern : Pattern.t) next =
    match pattern with
    | One set -> One (set, next)
    | Sequence parts -> List.fold_left (fun next part -> steps part next) next (List.rev parts)
    | Either (left, right) -> Choose (steps left next, steps right next)
    | Optional inner -> Choose (steps inner next, next)
    | Repeat (One set) -> Many (set, next)
    | Repeat inner ->
        let number = Dynarray.length loops in
        Dynarray.add_last loops Accept;
        let loop = Choose (Mark ((2 * groups) + number, steps inner (Again number)), next) in
        Dynarray.set loops number loop;
        loop
    | Group (number, inner) -> Mark (2 * number, steps inner (Mark ((2 * number) + 1, next)))
    | Same_as number -> Same_as (number, next)
    | Line_start -> Check (Line_start, next)
    | Line_end -> Check (Line_end, next)
    | Word_boundary -> Check (Word_boundary, next)
  in
  let start = steps pattern Accept in
  { start; loops = Dynarray.to_array loops; first = first_bytes start; groups }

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
    | Mark (register, next) ->
        let trail = Restore (register, registers.(register), trail) in
        registers.(register) <- at;
        run next at trail
    | Again number ->
        if registers.((2 * matcher.groups) + number) < at then run matcher.loops.(number) at trail else back trail
    | Same_as (number, next) ->
        let stop = registers.((2 * number) + 1) in
        let rec repeat from at =
          if from >= stop then run next at trail
          else if at = length then if partial then at else back trail
          else if text.[from] = text.[at] then repeat (from + 1) (at + 1)
          else back trail
        in
        if stop < 0 then back trail else repeat registers.(2 * number) at
    | Check (place, next) ->
        if is_at place text at then run next at trail
        else if partial && length = 0 && place = Word_boundary then at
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
  let registers = Array.make ((2 * matcher.groups) + Array.length matcher.loops) (-1)
  and direction = if until < from then -1 else 1 in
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
