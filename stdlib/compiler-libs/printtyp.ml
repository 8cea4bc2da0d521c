let signature = Pprintast.signature
let printed_signature _ = signature
let longident = Pprintast.longident
let wrap_printing_env ~error:_ _ work = work ()
