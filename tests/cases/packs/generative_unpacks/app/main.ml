module Source = struct
  module type S = sig type t val zero : t val show : t -> string end
  let packed = (module struct type t = int let zero = 0 let show = string_of_int end : S)
end
module A = Fresh (Source) ()
let () = print_endline A.Unpacked.(show zero)
