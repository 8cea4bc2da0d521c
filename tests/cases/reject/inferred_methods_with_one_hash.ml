let o = object method azdwbie = "a" method c7diagq = 1 end
let () = print_int o#c7diagq; print_endline o#azdwbie
