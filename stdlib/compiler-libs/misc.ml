exception Fatal_error

let fatal_error message =
  prerr_endline (">> Fatal error: " ^ message);
  raise Fatal_error
