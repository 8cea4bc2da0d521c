type t = { mutable count : int; label : Label.t }
module Limits = struct let top = 10 * Step.size end
let make () = { count = 0; label = Label.Named "c" }
