module Nodes = Printast__nodes
module Outline = Printast__outline

let printer outline depth out tree = Outline.print depth out (outline tree)
let expression = printer Nodes.expression
let payload = printer Nodes.payload
let structure = printer (Outline.list Nodes.structure_item)
let implementation = structure 0
let interface = printer (Outline.list Nodes.signature_item) 0
let top_phrase = printer Nodes.toplevel_phrase 0
