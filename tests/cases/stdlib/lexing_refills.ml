(* What a lexer's buffer holds after each refill, for seeded random reads and tokens. *)

open Lexing

let trace = Buffer.create 4096

let run ~largest_read ~token_odds =
  let read bytes wanted =
    let count = if Random.int 4 = 0 then wanted else Random.int (min wanted largest_read + 1) in
    Printf.bprintf trace "%d of %d," wanted (Bytes.length bytes);
    Bytes.blit_string (String.init count (fun _ -> Char.chr (97 + Random.int 26))) 0 bytes 0 count;
    count
  in
  let b = from_function read in
  b.lex_mem <- [| -1; -1 |];
  for _ = 1 to 200 do
    b.lex_eof_reached <- false;
    b.refill_buff b;
    Printf.bprintf trace "%d %d %d %d %d %d %d %b %s\n" (Bytes.length b.lex_buffer) b.lex_abs_pos b.lex_start_pos
      b.lex_curr_pos b.lex_last_pos b.lex_mem.(0) b.lex_mem.(1) b.lex_eof_reached
      (Bytes.sub_string b.lex_buffer 0 b.lex_buffer_len);
    let within_token () = b.lex_start_pos + Random.int (b.lex_buffer_len - b.lex_start_pos + 1) in
    if Random.int token_odds = 0 then b.lex_start_pos <- within_token ();
    b.lex_curr_pos <- b.lex_buffer_len;
    b.lex_last_pos <- within_token ();
    b.lex_mem.(0) <- within_token ()
  done;
  Printf.printf "reads of %d, odds of %d: %d bytes, %s\n" largest_read token_odds (Bytes.length b.lex_buffer)
    (Digest.to_hex (Digest.string (Buffer.contents trace)));
  Buffer.clear trace

let () =
  Random.init 1975;
  List.iter
    (fun largest_read -> List.iter (fun token_odds -> run ~largest_read ~token_odds) [ 1; 3; 30; 1000 ])
    [ 1; 50; 512 ]
