module Pattern = Str__pattern

(* Each step holds the one that follows it. Registers hold the bounds of groups, then the position at which each loop
   last began its body. A matcher holds no function and no cycle, so that programs can compare and marshal it. *)
type step =
  | Accept
  | Byte of char * step
  | One of Pattern.set * step
  | Many of Pattern.set * step
  | Choose of step * step
  | Mark of int * step
  | Again of int  (** Ends the body of the loop with this number. *)
  | Same_as of int * step
  | Check of place * step

and place = Line_start | Line_end | Word_boundary

(* With which byte a match can begin. *)
type first = Only of char | Among of Pattern.set | Any_or_none

type t = { start : step; loops : step array; first : first; groups : int }

let is_word_byte = function
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> true
  | c -> c >= '\192' && c <> '\215' && c <> '\247'

let is_at place text at =
  match place with
  | Line_start -> at = 0 || text.[at - 1] = '\n'
  | Line_end -> at = String.length text || text.[at] = '\n'
  | Word_boundary -> (at > 0 && is_word_byte text.[at - 1]) <> (at < String.length text && is_word_byte text.[at])

let union a b =
  let set = function Only c -> Some (Pattern.singleton c) | Among set -> Some set | Any_or_none -> None in
  match (set a, set b) with Some a, Some b -> Among (Pattern.union a b) | _ -> Any_or_none

let rec first_bytes = function
  | Byte (c, _) -> Only c
  | One (set, _) -> Among set
  | Mark (_, next) | Check (_, next) -> first_bytes next
  | Many (set, next) -> union (Among set) (first_bytes next)
  | Choose (((Byte _ | One _) as left), right) -> union (first_bytes left) (first_bytes right)
  | Accept | Choose _ | Again _ | Same_as _ -> Any_or_none

let compile ~fold text =
  let pattern, groups = Pattern.parse ~fold text in
  let loops = Dynarray.create () in
  let rec steps (pattern : Pattern.t) next =
    match pattern with
    | Byte c -> Byte (c, next)
    | One set -> One (set, next)
    | Sequence parts -> List.fold_left (fun next part -> steps part next) next (List.rev parts)
    | Either (left, right) -> Choose (steps left next, steps right next)
    | Optional inner -> Choose (steps inner next, next)
    | Repeat (Byte c) -> Many (Pattern.singleton c, next)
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
    | (Byte _ | One _) when at = length -> if partial then at else back trail
    | Byte (c, next) -> if String.unsafe_get text at = c then run next (at + 1) trail else back trail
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

(* The first position from [at] at which a match may begin, or one past the end of the text. *)
let next_start first text at =
  let length = String.length text in
  let rec scan set at =
    if at = length then at + 1 else if Pattern.mem set (String.unsafe_get text at) then at else scan set (at + 1)
  in
  match first with
  | Only c -> Option.value (String.index_from_opt text at c) ~default:(length + 1)
  | Among set -> scan set at
  | Any_or_none -> at

let may_start first text at =
  match first with
  | Only c -> at < String.length text && text.[at] = c
  | Among set -> at < String.length text && Pattern.mem set text.[at]
  | Any_or_none -> true

let search matcher ~partial text ~from ~until =
  let bounds = 2 * matcher.groups and direction = if until < from then -1 else 1 in
  let count = bounds + Array.length matcher.loops in
  let registers = if count = 2 then [| -1; -1 |] else Array.make count (-1) in
  let skips = from < until && not partial in
  let rec try_from at =
    let start = if skips then next_start matcher.first text at else at in
    if skips && start > until then [||]
    else
      let is_possible = partial || may_start matcher.first text start in
      let stop = if is_possible then attempt matcher ~partial text registers start else -1 in
      if stop >= 0 then (
        registers.(0) <- start;
        registers.(1) <- stop;
        if count = bounds then registers else Array.sub registers 0 bounds)
      else if start = until then [||]
      else try_from (start + direction)
  in
  try_from from
