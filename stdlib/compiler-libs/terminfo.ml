type status = Uninitialised | Bad_term | Good_term

let setup out =
  match Sys.getenv_opt "TERM" with
  | None | Some ("" | "dumb") -> Bad_term
  | Some _ -> if Out_channel.isatty out then Good_term else Bad_term

external rows : out_channel -> int = "caml_terminfo_rows"

let num_lines out = match rows out with known when known > 0 -> known | _ -> 24
let move direction out lines = if lines > 0 then Printf.fprintf out "\027[%d%c%!" lines direction
let backup = move 'A'
let resume = move 'B'
let standout out is_on = Printf.fprintf out "\027[%dm%!" (if is_on then 4 else 0)
