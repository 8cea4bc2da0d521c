module type S = sig
  val code : string
  val show : int -> string
end

module Euro = struct
  let code = "EUR"
  let show cents = Printf.sprintf "%.2f" (float cents /. 100.)
end

module Yen = struct
  let code = "JPY"
  let show = string_of_int
end
