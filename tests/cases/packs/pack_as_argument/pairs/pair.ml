module Items = Set.Make (Item)
type t = { left : Item.t; right : Item.t }
exception Same of t
let items { left; right } = Items.of_list [ left; right ]
