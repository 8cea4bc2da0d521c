type style = Horizontal | Vertical | Consistent | Packed | Structural
type gap = string * int * string

type item =
  | Text of string
  | Break of { fits : gap; splits : gap }
  | Open_box of style * int
  | Close_box
  | Newline
  | Only_after_split
  | Open_table
  | Close_table
  | Set_tab
  | Tab of { spaces : int; offset : int }
  | Open_mark of (unit -> unit) * (unit -> unit)
  | Close_mark

type device = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type settings = {
  mutable device : device;
  mutable margin : int;
  mutable max_indent : int;
  mutable max_depth : int;
  mutable ellipsis : string;
}

(* Positions count columns as if all the output were on one line. [extent] is the width that an item
   governs: a box's contents, or a break and what follows it up to the next. While that is not
   known, it is the negated position at which the item starts. *)
type queue = End | Waiting of { item : item; width : int; mutable extent : int; mutable next : queue }

(* The boxes and breaks whose extent is not known, the latest first, with the position after each. *)
type unmeasured = Measured | Unmeasured of queue * int * unmeasured

(* The open boxes, the innermost first, with the room that a line has at their indentation. *)
type boxes = Outside | Inside of style * int * boxes

type t = {
  settings : settings;
  (* The side that receives items. *)
  mutable received : int;
  mutable depth : int;
  mutable unmeasured : unmeasured;
  mutable back : queue;
  (* The side that writes them. *)
  mutable front : queue;
  mutable written : int;
  mutable room : int;
  mutable indent : int;
  mutable at_line_start : bool;
  mutable boxes : boxes;
  mutable tables : int list ref list;
  mutable closers : (unit -> unit) list;
}

external length : string -> int = "%string_length"

let unbounded = 1_000_000_010
let column t = t.settings.margin - t.room
let rest = function [] -> [] | _ :: rest -> rest

(* Writing *)

let write t width s =
  t.room <- t.room - width;
  t.settings.device.out_string s 0 (length s);
  t.at_line_start <- false

let write_unless_empty t s = if length s > 0 then write t (length s) s

let continue_line t (before, spaces, after) =
  write_unless_empty t before;
  t.room <- t.room - spaces;
  t.settings.device.out_spaces spaces;
  write_unless_empty t after

let split_line t box_room (before, offset, after) =
  let { margin; max_indent; _ } = t.settings in
  write_unless_empty t before;
  t.settings.device.out_newline ();
  t.at_line_start <- true;
  let wanted = margin - box_room + offset in
  t.indent <- (if wanted > max_indent then max_indent else wanted);
  t.room <- margin - t.indent;
  t.settings.device.out_indent t.indent;
  write_unless_empty t after

let must_split t style box_room extent (before, offset, _) =
  let overflows = extent + length before > t.room in
  match style with
  | Horizontal -> false
  | Vertical | Consistent -> true
  | Packed -> overflows
  | Structural ->
    (not t.at_line_start) && (overflows || t.indent > t.settings.margin - box_room + offset)

(* A box may not start beyond [max_indent], if the enclosing one can make room for it. *)
let enter_box t style offset extent =
  (if column t > t.settings.max_indent then
     match t.boxes with
     | Outside -> t.settings.device.out_newline ()
     | Inside (outer, box_room, _) ->
       if outer <> Horizontal && box_room > t.room then split_line t box_room ("", 0, ""));
  let style = if style <> Vertical && extent <= t.room then Horizontal else style in
  t.boxes <- Inside (style, t.room - offset, t.boxes)

let rec with_stop (column : int) = function
  | stop :: later when stop <= column -> stop :: with_stop column later
  | stops -> column :: stops

let rec stop_from (column : int) default = function
  | [] -> default
  | stop :: later -> if stop >= column then stop else stop_from column default later

let move_to_tab t stops spaces offset =
  let here = column t in
  let stop = match stops with [] -> here | first :: _ -> stop_from here first stops in
  if stop >= here then continue_line t ("", stop - here + spaces, "")
  else split_line t t.settings.margin ("", stop + offset, "")

let dequeue t next =
  t.front <- next;
  if next == End then t.back <- End

let drop_next t =
  match t.front with
  | End -> ()
  | Waiting { width; extent; next; _ } ->
    dequeue t next;
    t.written <- t.written - width;
    t.room <- t.room + extent

let perform t item extent =
  match (item, t.boxes, t.tables) with
  | Text s, _, _ -> write t extent s
  | Break { fits; splits }, Inside (style, box_room, _), _ ->
    if must_split t style box_room extent splits then split_line t box_room splits
    else continue_line t fits
  | Open_box (style, offset), _, _ -> enter_box t style offset extent
  | Close_box, Inside (_, _, outer), _ -> t.boxes <- outer
  | Newline, Inside (_, box_room, _), _ -> split_line t box_room ("", 0, "")
  | Newline, Outside, _ -> t.settings.device.out_newline ()
  | Only_after_split, _, _ -> if column t <> t.indent then drop_next t
  | Open_table, _, tables -> t.tables <- ref [] :: tables
  | Close_table, _, tables -> t.tables <- rest tables
  | Set_tab, _, stops :: _ -> stops := with_stop (column t) !stops
  | Tab { spaces; offset }, _, stops :: _ -> move_to_tab t !stops spaces offset
  | Open_mark (opener, closer), _, _ ->
    opener ();
    t.closers <- closer :: t.closers
  | Close_mark, _, _ ->
    let closers = t.closers in
    t.closers <- rest closers;
    (match closers with closer :: _ -> closer () | [] -> ())
  | (Break _ | Close_box), Outside, _ | (Set_tab | Tab _), _, [] -> ()

let rec drain t =
  match t.front with
  | Waiting { item; width; extent; next } when extent >= 0 || t.received - t.written >= t.room ->
    dequeue t next;
    perform t item (if extent >= 0 then extent else unbounded);
    t.written <- t.written + width;
    drain t
  | _ -> ()

(* Receiving *)

let enqueue t item width extent =
  let cell = Waiting { item; width; extent; next = End } in
  (match t.back with End -> t.front <- cell | Waiting last -> last.next <- cell);
  t.back <- cell;
  t.received <- t.received + width

(* Ends the extent of the latest unmeasured item here, if it is of the given kind. Once that item has
   been written, so have all before it. *)
let measure t ~box =
  match t.unmeasured with
  | Unmeasured (Waiting cell, position, earlier) ->
    if position < t.written then t.unmeasured <- Measured
    else if (match cell.item with Open_box _ -> true | _ -> false) = box then begin
      cell.extent <- cell.extent + t.received;
      t.unmeasured <- earlier
    end
  | _ -> ()

let await_extent t = t.unmeasured <- Unmeasured (t.back, t.received, t.unmeasured)

let add_break t item width =
  enqueue t item width (-t.received);
  measure t ~box:false;
  await_extent t

let add_text t width s =
  if t.front == End && width >= 0 then begin
    t.received <- t.received + width;
    write t width s;
    t.written <- t.written + width
  end
  else begin
    enqueue t (Text s) width width;
    drain t
  end

let visible t = t.depth < t.settings.max_depth
let too_deep t = t.depth = t.settings.max_depth
let text t width s = if visible t then add_text t width s

let add t item =
  match item with
  | Text s -> text t (length s) s
  | Open_box _ ->
    t.depth <- t.depth + 1;
    if visible t then begin
      enqueue t item 0 (-t.received);
      await_extent t
    end
    else if too_deep t then add_text t (length t.settings.ellipsis) t.settings.ellipsis
  | Close_box ->
    if t.depth > 1 then begin
      if visible t then begin
        enqueue t item 0 0;
        measure t ~box:false;
        measure t ~box:true
      end;
      t.depth <- t.depth - 1
    end
  | Break { fits = before, spaces, after; _ } ->
    if visible t then add_break t item (length before + spaces + length after)
  | Tab { spaces; _ } -> if visible t then add_break t item spaces
  | Open_mark _ | Close_mark -> enqueue t item 0 0
  | Close_table when t.depth <= 1 -> ()
  | Open_table | Close_table | Newline | Only_after_split | Set_tab ->
    if item == Open_table then t.depth <- t.depth + 1;
    if visible t then begin
      enqueue t item 0 0;
      drain t;
      if item == Close_table then t.depth <- t.depth - 1
    end

(* Positions start at 1, so that an unknown extent is always negative. *)
let restart t =
  dequeue t End;
  t.received <- 1;
  t.written <- 1;
  t.unmeasured <- Measured;
  t.depth <- 0;
  t.room <- t.settings.margin;
  t.indent <- 0;
  t.boxes <- Outside;
  t.tables <- [];
  t.closers <- [];
  add t (Open_box (Packed, 0))

let create settings =
  let t =
    {
      settings;
      received = 1;
      depth = 0;
      unmeasured = Measured;
      back = End;
      front = End;
      written = 1;
      room = 0;
      indent = 0;
      at_line_start = true;
      boxes = Outside;
      tables = [];
      closers = [];
    }
  in
  restart t;
  t

let finish t ~newline =
  while t.depth > 1 do
    add t Close_box
  done;
  t.received <- unbounded;
  drain t;
  if newline then t.settings.device.out_newline ();
  restart t
