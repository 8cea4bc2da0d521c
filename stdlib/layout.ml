(* The moment at which an item is laid out is fixed, because programs see it in two ways. Their other
   output to the same channel falls between the formatter's. And a stretch that fills the line
   exactly fits only if its end arrives before the next attempt to lay it out. So attempts follow
   text, forced newlines and the commands of tables, and never a break, a box or a mark. *)

type style = Horizontal | Vertical | Consistent | Packed | Structural

type item =
  | Text of string
  | Break of { fits : Page.gap; splits : Page.gap }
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

type limit = { mutable max_depth : int; mutable ellipsis : string }

(* A box on the page. Its new lines start from the column [left]. *)
type box = { style : style; mutable left : int }

(* The columns of a table's stops, in no order. *)
type table = { mutable stops : int list }

type t = {
  page : Page.t;
  limit : limit;
  waiting : item Lookahead.t;
  mutable depth : int;  (** The boxes and tables that the program has open, with the outermost box. *)
  (* What is open on the page, the innermost first. *)
  mutable boxes : box list;
  mutable tables : table list;
  mutable marks : (unit -> unit) list;
}

external length : string -> int = "%string_length"

let unbounded = 1_000_000_010
let no_gap = ("", 0, "")

(* Boxes *)

let splits_here (page : Page.t) box stretch (before, offset, _) =
  match box.style with
  | Horizontal -> false
  | Vertical | Consistent -> true
  | Structural when page.blank -> false
  | Structural when box.left + offset < page.indent -> true
  | Structural | Packed -> stretch + length before > Page.room page

let new_line t =
  match t.boxes with box :: _ -> Page.split t.page box.left no_gap | [] -> t.page.device.out_newline ()

(* Whether a box that would start here is pushed to the next line. *)
let too_far_right t =
  t.page.column > t.page.max_indent
  && match t.boxes with box :: _ -> box.style <> Horizontal && box.left < t.page.column | [] -> true

let start_box t style offset stretch =
  if too_far_right t then new_line t;
  let style = if stretch > Page.room t.page || style = Vertical then style else Horizontal in
  t.boxes <- { style; left = t.page.column + offset } :: t.boxes

(* Tables *)

let add_stop table column = if not (List.memq column table.stops) then table.stops <- column :: table.stops

(* The least stop from the column [from] on, or [max_int]. *)
let nearest_stop table from =
  List.fold_left (fun best stop -> if stop >= from && stop < best then stop else best) max_int table.stops

let tabulate (page : Page.t) table ~spaces ~offset =
  let stop = if table.stops == [] then page.column else nearest_stop table page.column in
  if stop < max_int then Page.gap page ("", stop - page.column + spaces, "")
  else Page.split page (nearest_stop table min_int) ("", offset, "")

(* Laying out *)

(* Drops the oldest item, if one waits. The later line breaks show how OCaml accounts for it, which
   forces these sums: the line gains the room of the item's stretch, or loses all the columns so far
   if that is still open, and the item's width counts twice towards filling every later line. *)
let discard t =
  if not (Lookahead.is_empty t.waiting) then begin
    let { Lookahead.offset; width; stretch; _ } = Lookahead.take t.waiting in
    t.page.column <- (t.page.column + if stretch >= 0 then -stretch else offset + 1);
    Lookahead.overcount t.waiting (2 * width)
  end

(* A stretch that is still open counts as wider than any line. An item that needs a box, a table or
   a mark does nothing when none is open. *)
let lay_out t { Lookahead.item; stretch; _ } =
  let stretch = if stretch >= 0 then stretch else unbounded in
  match item with
  | Text s -> Page.text t.page stretch s
  | Break { fits; splits } -> (
    match t.boxes with
    | box :: _ when splits_here t.page box stretch splits -> Page.split t.page box.left splits
    | _ :: _ -> Page.gap t.page fits
    | [] -> ())
  | Newline -> new_line t
  | Only_after_split -> if t.page.column <> t.page.indent then discard t
  | Open_box (style, offset) -> start_box t style offset stretch
  | Close_box -> ( match t.boxes with _ :: outer -> t.boxes <- outer | [] -> ())
  | Open_table -> t.tables <- { stops = [] } :: t.tables
  | Close_table -> ( match t.tables with _ :: outer -> t.tables <- outer | [] -> ())
  | Set_tab -> ( match t.tables with table :: _ -> add_stop table t.page.column | [] -> ())
  | Tab { spaces; offset } -> (
    match t.tables with table :: _ -> tabulate t.page table ~spaces ~offset | [] -> ())
  | Open_mark (opener, closer) ->
    opener ();
    t.marks <- closer :: t.marks
  | Close_mark -> (
    match t.marks with
    | closer :: outer ->
      t.marks <- outer;
      closer ()
    | [] -> ())

(* Receiving *)

(* Adds an item, and lays out those whose fate is now certain. *)
let submit t item width =
  Lookahead.push t.waiting item width;
  while Lookahead.is_due t.waiting (t.page.margin - t.page.column) do
    lay_out t (Lookahead.take t.waiting)
  done

let too_deep t = t.depth = t.limit.max_depth

let write t width s =
  if Lookahead.bypass t.waiting width then Page.text t.page width s else submit t (Text s) width

let text t width s = if t.depth < t.limit.max_depth then write t width s

let add t item =
  (* How many more levels of boxes can be shown. *)
  let levels = t.limit.max_depth - t.depth - 1 in
  match item with
  | Open_mark _ | Close_mark -> Lookahead.push t.waiting item 0
  | Open_box _ ->
    t.depth <- t.depth + 1;
    if levels > 0 then Lookahead.push_opening t.waiting item
    else if levels = 0 then write t (length t.limit.ellipsis) t.limit.ellipsis
  | Open_table ->
    t.depth <- t.depth + 1;
    if levels > 0 then submit t item 0
  | (Close_box | Close_table) when t.depth <= 1 -> ()
  | Close_box ->
    if levels >= 0 then Lookahead.push_closing t.waiting item;
    t.depth <- t.depth - 1
  | _ when levels < 0 -> ()
  | Close_table ->
    submit t item 0;
    t.depth <- t.depth - 1
  | Text s -> write t (length s) s
  | Break { fits = before, spaces, after; _ } ->
    Lookahead.push_break t.waiting item (length before + spaces + length after)
  | Tab { spaces; _ } -> Lookahead.push_break t.waiting item spaces
  | Newline | Only_after_split | Set_tab -> submit t item 0

(* Starting and ending *)

let open_outermost t =
  t.depth <- 1;
  Lookahead.push_opening t.waiting (Open_box (Packed, 0))

let create page limit =
  let waiting = Lookahead.create Close_box in
  let t = { page; limit; waiting; depth = 0; boxes = []; tables = []; marks = [] } in
  open_outermost t;
  t

let restart t =
  Lookahead.clear t.waiting;
  t.page.column <- 0;
  t.page.indent <- 0;
  t.boxes <- [];
  t.tables <- [];
  t.marks <- [];
  open_outermost t

let set_margin t margin =
  let shift = margin - t.page.margin in
  t.page.margin <- margin;
  t.page.column <- t.page.column + shift;
  List.iter (fun box -> box.left <- box.left + shift) t.boxes

let finish t ~newline =
  for _ = 2 to t.depth do
    add t Close_box
  done;
  while not (Lookahead.is_empty t.waiting) do
    lay_out t (Lookahead.take t.waiting)
  done;
  if newline then t.page.device.out_newline ();
  restart t
