(* A ring of slots that doubles when it is full. Each item has a serial number, which selects its
   slot. The items whose stretch is still open form a chain of serial numbers, from the latest back.
   A number keeps nothing alive, so an item that has been taken is gone, even if its box stays open:
   the chain simply ends at the first number below [oldest]. *)

type 'a entry = { item : 'a; offset : int; width : int; mutable stretch : int; outer : int }

type 'a t = {
  vacant : 'a entry;
  mutable ring : 'a entry array;
  mutable mask : int;  (** One less than the length of [ring], which is a power of two. *)
  mutable oldest : int;
  mutable next : int;  (** The serial number of the next item. *)
  mutable chain : int;
  mutable total : int;  (** The width of all the items so far. *)
  mutable backlog : int;  (** The width of those that wait. *)
}

(* What [stretch] holds until the width is known. *)
let open_box = -0x4000_0000
let open_break = -0x4000_0001
let no_item = -1

(* A literal, since [asprintf] makes a ring at each call. *)
let small_ring (v : _ entry) = [| v; v; v; v; v; v; v; v; v; v; v; v; v; v; v; v |]

let create filler =
  let vacant = { item = filler; offset = 0; width = 0; stretch = 0; outer = no_item } in
  let ring = small_ring vacant in
  let mask = Array.length ring - 1 in
  { vacant; ring; mask; oldest = 0; next = 0; chain = no_item; total = 0; backlog = 0 }

let use_ring t ring =
  t.ring <- ring;
  t.mask <- Array.length ring - 1

let is_empty t = t.oldest >= t.next
let is_due t width = t.oldest < t.next && (t.backlog >= width || t.ring.(t.oldest land t.mask).stretch >= 0)
let overcount t width = t.backlog <- t.backlog + width

let take t =
  let slot = t.oldest land t.mask in
  let entry = t.ring.(slot) in
  t.ring.(slot) <- t.vacant;
  t.oldest <- t.oldest + 1;
  t.backlog <- t.backlog - entry.width;
  entry

(* One long line must not leave a large ring behind. *)
let clear t =
  if t.oldest < t.next || t.mask > 1024 then use_ring t (small_ring t.vacant);
  t.oldest <- t.next;
  t.total <- 0;
  t.backlog <- 0

(* In two copies of a full ring, every serial number finds its item under the longer mask. The
   other copy of each item is then dropped. *)
let grow t =
  use_ring t (Array.append t.ring t.ring);
  for serial = t.next to t.oldest + t.mask do
    t.ring.(serial land t.mask) <- t.vacant
  done

let append t entry =
  if t.next - t.oldest > t.mask then grow t;
  t.ring.(t.next land t.mask) <- entry;
  t.next <- t.next + 1;
  t.total <- t.total + entry.width;
  t.backlog <- t.backlog + entry.width

(* Ends the latest open stretch at the offset [stop], if it is of this kind. Negative widths can put
   its first item behind what has been taken. OCaml's line breaks then show that no stretch that is
   open at that point ever ends. *)
let end_stretch t kind stop =
  if t.chain >= t.oldest then begin
    let entry = t.ring.(t.chain land t.mask) in
    if entry.offset + entry.width < t.total - t.backlog then t.chain <- no_item
    else if entry.stretch = kind then begin
      entry.stretch <- stop - entry.offset;
      t.chain <- entry.outer
    end
  end

let push t item width = append t { item; offset = t.total; width; stretch = width; outer = no_item }

let push_opening t item =
  append t { item; offset = t.total; width = 0; stretch = open_box; outer = t.chain };
  t.chain <- t.next - 1

let push_break t item width =
  end_stretch t open_break (t.total + width);
  append t { item; offset = t.total; width; stretch = open_break; outer = t.chain };
  t.chain <- t.next - 1

let push_closing t item =
  end_stretch t open_break t.total;
  end_stretch t open_box t.total;
  push t item 0

let bypass t width =
  let free = t.oldest >= t.next && width >= 0 in
  if free then t.total <- t.total + width;
  free
