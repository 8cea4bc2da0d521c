(* Type inference by unification: mutable variables, deep matching and association lists. *)

type ty = Variable of variable ref | Arrow of ty * ty | Pair of ty * ty
and variable = Unbound of { id : int; level : int } | Link of ty | Generic of int

type term = Name of string | Lambda of string * term | Apply of term * term | Let of string * term * term | Both of term * term

let counter = ref 0

let fresh level =
  incr counter;
  Variable (ref (Unbound { id = !counter; level }))

let rec resolve = function Variable { contents = Link ty } -> resolve ty | ty -> ty

let rec iter_variables visit ty =
  match resolve ty with
  | Variable variable -> visit variable
  | Arrow (a, b) | Pair (a, b) ->
      iter_variables visit a;
      iter_variables visit b

let rec unify a b =
  match (resolve a, resolve b) with
  | Variable v, Variable w when v == w -> ()
  | Variable ({ contents = Unbound { level; _ } } as v), ty | ty, Variable ({ contents = Unbound { level; _ } } as v) ->
      ty |> iter_variables (fun w ->
             match !w with
             | _ when v == w -> failwith "cyclic type"
             | Unbound other when other.level > level -> w := Unbound { other with level }
             | _ -> ());
      v := Link ty
  | Arrow (a, b), Arrow (c, d) | Pair (a, b), Pair (c, d) ->
      unify a c;
      unify b d
  | _ -> failwith "mismatch"

let generalise level = iter_variables (fun v -> match !v with Unbound u when u.level > level -> v := Generic u.id | _ -> ())

let instantiate level ty =
  let copies = Hashtbl.create 8 in
  let rec copy ty =
    match resolve ty with
    | Variable { contents = Generic id } ->
        if not (Hashtbl.mem copies id) then Hashtbl.add copies id (fresh level);
        Hashtbl.find copies id
    | Variable _ as ty -> ty
    | Arrow (a, b) -> Arrow (copy a, copy b)
    | Pair (a, b) -> Pair (copy a, copy b)
  in
  copy ty

let rec infer env level = function
  | Name name -> instantiate level (List.assoc name env)
  | Lambda (name, body) ->
      let parameter = fresh level in
      Arrow (parameter, infer ((name, parameter) :: env) level body)
  | Apply (f, argument) ->
      let result = fresh level in
      unify (infer env level f) (Arrow (infer env level argument, result));
      result
  | Let (name, bound, body) ->
      let ty = infer env (level + 1) bound in
      generalise level ty;
      infer ((name, ty) :: env) level body
  | Both (a, b) -> Pair (infer env level a, infer env level b)

(* Each level doubles the size of the type. *)
let rec tower height =
  if height = 0 then Name "f" else Let ("f", Lambda ("x", Both (Apply (Name "f", Name "x"), Name "f")), tower (height - 1))

let () =
  let variables = ref 0 in
  for _ = 1 to 100 do
    iter_variables (fun _ -> incr variables) (infer [] 0 (Let ("f", Lambda ("x", Name "x"), tower 12)))
  done;
  Printf.printf "%d %d\n" !variables !counter
