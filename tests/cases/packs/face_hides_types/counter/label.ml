type t = Named of string | Nameless
