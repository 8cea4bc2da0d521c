# The IR of matches, before any pass.
show() {
  echo "## $1"
  put one.ml "${@:2}"
  pannier inspect ir one.ml --after lower
}
show "each list is tested once, and no tuple is built" \
  'let f a b = match (a, b) with [], _ -> 0 | _, [] -> 1 | x :: _, y :: _ -> x + y'
show "alternatives share their body" \
  'type t = A of int | B of int * int | C' 'let f = function A n | B (_, n) -> n * n | C -> 0'
show "a range is two comparisons" "let f = function 'a' .. 'z' -> 1 | _ -> 0"
show "strings go by length, then by content" 'let f = function "if" -> 1 | "in" -> 2 | "match" -> 3 | _ -> 0'
show "a guard falls through to what is left" 'let f = function Some n when n > 0 -> n | Some _ -> 0 | None -> 1'
