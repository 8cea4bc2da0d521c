type entry = Entry of Unit_name.t

let entries : entry list ref = ref []
let add entry = entries := entry :: !entries
