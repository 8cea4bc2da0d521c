let cell = function Cell.Empty -> "empty" | Full n -> string_of_int n
