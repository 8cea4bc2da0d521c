type t = Tick.t

let now = Tick.first

module Same : module type of Tick = Tick

let _ : Tick.t = Same.first
