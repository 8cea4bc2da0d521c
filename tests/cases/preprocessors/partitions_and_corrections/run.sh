# A back end lists a partition for each file, and one that extends it proposes corrections.
put dune-project '(lang dune 3.8)'
put base/dune '(library (name probe) (inline_tests.backend (generate_runner (echo "let () = Probe.main ()"))' \
  ' (list_partitions_flags list) (flags run %{partition})))'
put base/probe.ml 'let tests = ref [] and correct = ref (fun _ -> exit 1)' \
  'let check file holds = tests := (Filename.basename file, holds) :: !tests' \
  'let main () = match Sys.argv with' \
  '  | [| _; "list" |] -> List.iter (fun (file, _) -> print_endline file) !tests' \
  '  | arguments -> if not (List.assoc arguments.(2) !tests) then !correct arguments.(2)'
put mend/dune '(library (name mend) (libraries (re_export probe)) (inline_tests.backend (extends probe)))'
put mend/mend.ml 'let write out = output_string out "let () = Probe.check __FILE__ true\n"' \
  'let () = Probe.correct := fun file -> Out_channel.with_open_text (file ^ ".corrected") write'
put lib/dune '(library (name sums) (libraries mend) (inline_tests))'
put lib/right.ml 'let () = Probe.check __FILE__ (1 + 1 = 2)'
put lib/wrong.ml 'let () = Probe.check __FILE__ (1 + 1 = 3)'
verdicts() { { pannier test "$@" 2>&1 || true; } | grep '^sums' | LC_ALL=C sort; }
verdicts
refused 'lib/wrong.ml' '+ let () = Probe.check __FILE__ true' -- sh -c 'pannier test sums >&2'
verdicts --promote
cat lib/wrong.ml
pannier test >&2
put lib/dune '(library (name sums) (inline_tests))'
refused 'lib/dune", line 1' 'back end' -- pannier test
