type _ t = ..

let perform _ = failwith "Effect.perform is unsupported"

module Deep = struct end
module Shallow = struct end
