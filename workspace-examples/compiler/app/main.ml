module For_amd64 = Backend (Amd64)
module For_arm64 = Backend (Arm64)

let targets = [ ("amd64", For_amd64.Emit.assembly); ("arm64", For_arm64.Emit.assembly) ]

let () =
  let target = ref "amd64" and source = ref "3 * x * x - (x + 2)" in
  let options = [ ("--target", Arg.Symbol (List.map fst targets, ( := ) target), " The architecture") ] in
  Arg.parse options (( := ) source) "Usage: app [--target NAME] [EXPRESSION]";
  match Result.bind (Front.Parse.expression !source) (List.assoc !target targets "f") with
  | Ok assembly -> print_endline assembly
  | Error reason ->
      prerr_endline reason;
      exit 1
