type t = Lident of string | Ldot of t * string | Lapply of t * t

let flatten path =
  let rec gather after = function
    | Lident name -> name :: after
    | Ldot (before, name) -> gather (name :: after) before
    | Lapply _ -> Misc.fatal_error "Longident.flatten: the path applies a functor"
  in
  gather [] path

let dotted first rest = List.fold_left (fun path name -> Ldot (path, name)) (Lident first) rest
let unflatten = function [] -> None | first :: rest -> Some (dotted first rest)

let last = function
  | Lident name | Ldot (_, name) -> name
  | Lapply _ -> Misc.fatal_error "Longident.last: the path applies a functor"

let parse text = Option.get (unflatten (String.split_on_char '.' text))
