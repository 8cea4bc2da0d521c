module State_copy = State
module Limits = State.Limits
let make = State.make
let step (state : State.t) = state.count <- state.count + Step.size; state.count
let label (state : State.t) = match state.label with Named name -> name | Nameless -> ""
