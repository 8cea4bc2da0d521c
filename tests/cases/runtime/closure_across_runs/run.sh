# The program is position-independent, and reads the closures that another run of it wrote.
put pannier.toml '[executable.app]'
put app/main.ml 'let add a b c = a + b + c
let () =
  if Sys.argv.(1) = "write" then
    let n = Array.length Sys.argv in
    Marshal.to_channel stdout ((fun x -> x * n), Sys.opaque_identity add n) [ Closures ]
  else
    let f, g = Marshal.from_channel stdin in
    Printf.printf "%d %d\n" (f 5) (g 10 20)'
pannier build
od -An -j16 -N1 -tu1 _pannier/dev/app | tr -d ' '
_pannier/dev/app write | _pannier/dev/app read
