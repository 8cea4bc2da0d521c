let vacant : Item.t = Obj.magic (Sys.opaque_identity (ref 0))
