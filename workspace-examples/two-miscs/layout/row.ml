(** Two texts at the ends of a line of [width] characters. *)
let justify ~width left right = left ^ Misc.dots (width - String.length left - String.length right) ^ right
