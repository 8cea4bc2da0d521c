(* Programs can replace the device and record its calls, so the calls are fixed: spaces and
   indentation are reported even when there are none, and the empty texts of a gap are not. *)

type device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type t = {
  mutable device : device;
  mutable margin : int;
  mutable max_indent : int;
  mutable column : int;
  mutable indent : int;
  mutable blank : bool;
}

type gap = string * int * string

external length : string -> int = "%string_length"

let create device = { device; margin = 78; max_indent = 68; column = 0; indent = 0; blank = true }
let[@inline] room t = t.margin - t.column

let text t width s =
  t.column <- t.column + width;
  t.device.out_string s 0 (length s);
  t.blank <- false

let[@inline] affix t s = if length s > 0 then text t (length s) s

let gap t (before, spaces, after) =
  affix t before;
  t.column <- t.column + spaces;
  t.device.out_spaces spaces;
  affix t after

let split t from (before, spaces, after) =
  affix t before;
  t.device.out_newline ();
  let indent = if from + spaces < t.max_indent then from + spaces else t.max_indent in
  t.column <- indent;
  t.indent <- indent;
  t.blank <- true;
  t.device.out_indent indent;
  affix t after
