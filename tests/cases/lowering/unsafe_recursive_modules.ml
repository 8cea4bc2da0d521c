module rec Safe : sig val f : unit -> int end = struct let f () = A.x end
and A : sig val x : int end = struct let x = B.y end
and B : sig val y : int end = struct let y = A.x end
