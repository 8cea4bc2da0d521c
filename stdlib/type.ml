type (_, _) eq = Equal : ('a, 'a) eq

module Id = struct
  type !'a t = Token of int [@@unboxed]

  external fresh_number : unit -> int = "caml_fresh_oo_id" [@@noalloc]
  external assume_equal : ('a, 'a) eq -> ('a, 'b) eq = "%identity"

  let make () = Token (fresh_number ())
  let uid (Token number) = number

  (* The signature makes ['a] invariant, so each number stays with one type. *)
  let provably_equal a b = if uid a = uid b then Some (assume_equal Equal) else None
end
