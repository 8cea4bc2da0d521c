(* A box that stays open writes as it goes, and does not keep what it has written. *)

let live_words () =
  Gc.full_major ();
  (Gc.stat ()).live_words

let stream name open_box =
  let written = ref 0 in
  let ppf = Format.make_formatter (fun _ _ len -> written := !written + len) ignore in
  let print count =
    for i = 1 to count do
      Format.fprintf ppf "@[<2>item@ %d@];@ " i
    done
  in
  open_box ppf 2;
  print 1000;
  let before = live_words () in
  print 100_000;
  let growth = live_words () - before and while_open = !written in
  Format.fprintf ppf "@]@?";
  Printf.printf "%s: %d bytes while open, %d after, bounded memory: %b\n" name while_open (!written - while_open)
    (growth < 10_000)

let () =
  stream "no box" (fun _ _ -> ());
  stream "box" Format.pp_open_box;
  stream "hbox" (fun ppf _ -> Format.pp_open_hbox ppf ());
  stream "vbox" Format.pp_open_vbox;
  stream "hvbox" Format.pp_open_hvbox;
  stream "hovbox" Format.pp_open_hovbox
