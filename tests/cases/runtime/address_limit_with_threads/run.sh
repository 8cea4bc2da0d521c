# Under ulimit -v, threads and domains start, and a stack that has overflowed leaves room for the heap.
put pannier.toml '[executable.app]
libraries = ["threads"]'
put app/main.ml 'let rec d n = if n = 0 then 0 else 1 + d (n - 1)
let rec inf n = 1 + inf (n + 1)
let () =
  print_int (d 1_000_000); print_newline ();
  List.iter Thread.join (List.init 20 (fun _ -> Thread.create (fun () -> Thread.delay 0.01; ignore (d 10000)) ()));
  List.init 3 (fun _ -> Domain.spawn (fun () -> List.length (List.init 300_000 Fun.id))) |> List.iter (fun d -> print_int (Domain.join d));
  (try ignore (inf 0) with Stack_overflow -> print_string " overflow");
  print_endline (string_of_int (List.length (List.init 300_000 Fun.id)))'
pannier build
(ulimit -v $((600 << 10)); _pannier/dev/app)
