include Unix__kernel
include Unix__files
include Unix__processes
include Unix__clock
include Unix__users
include Unix__sockets
include Unix__hosts
include Unix__terminal

external strerror : (int[@untagged]) -> (address[@untagged]) = "strerror" "strerror" [@@noalloc]

let error_message error = text_at (strerror (code_of_error error))

let handle_unix_error work argument =
  try work argument
  with Unix_error (error, call, on) ->
    let on = if on = "" then "" else " on \"" ^ on ^ "\"" in
    prerr_endline (Sys.argv.(0) ^ ": \"" ^ call ^ "\" failed" ^ on ^ ": " ^ error_message error);
    exit 2
