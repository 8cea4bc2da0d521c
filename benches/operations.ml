(* Times the bulk operations of the runtime and the standard library, and prints nanoseconds for each call.
   Arguments choose the operations whose names start with them. `operations.py` puts ocamlopt's figures beside them. *)

open Bigarray

let is_chosen name =
  Array.length Sys.argv = 1 || Array.exists (fun prefix -> String.starts_with ~prefix name) Sys.argv

(* The least of three rounds, each long enough for the clock. *)
let time name operation =
  let round calls =
    let start = Sys.time () in
    for _ = 1 to calls do
      ignore (Sys.opaque_identity (Sys.opaque_identity operation ()))
    done;
    Sys.time () -. start
  in
  let rec enough calls = if round calls > 0.004 then calls else enough (2 * calls) in
  if is_chosen name then begin
    let calls = enough 1 in
    Printf.printf "%s\t%.1f\n%!" name (List.fold_left min infinity (List.init 3 (fun _ -> round calls)) /. float calls *. 1e9)
  end

let bigarrays time n =
  let of_kind name kind x =
    let a = Array1.create kind c_layout n and b = Array1.create kind c_layout n in
    time ("Bigarray.fill " ^ name) (fun () -> Array1.fill a x; Obj.repr ());
    Array1.fill a x;
    Array1.fill b x;
    time ("Bigarray.blit " ^ name) (fun () -> Array1.blit a b; Obj.repr ());
    time ("Bigarray compare " ^ name) (fun () -> Obj.repr (compare a b));
    time ("Bigarray hash " ^ name) (fun () -> Obj.repr (Hashtbl.hash a));
    time ("Bigarray marshal " ^ name) (fun () -> Obj.repr (Marshal.from_string (Marshal.to_string a []) 0));
    time ("Bigarray.init " ^ name) (fun () -> Obj.repr (Array1.init kind c_layout n (fun _ -> x)))
  in
  of_kind "char" char 'x';
  of_kind "int32" int32 7l;
  of_kind "float64" float64 1.5;
  of_kind "complex32" complex32 Complex.i;
  let a = Array1.create int c_layout n in
  time "Bigarray.sub" (fun () -> Obj.repr (Array1.sub a 1 2));
  time "Bigarray.create" (fun () -> Obj.repr (Array1.create int c_layout n))

let arrays time n =
  let of_kind name make =
    let time operation f = time (Printf.sprintf "Array.%s %s" operation name) (fun () -> Obj.repr (f ())) in
    let a = Array.init n (fun i -> make (i * 7919 mod n)) in
    let b = Array.copy a and list = Array.to_list a in
    Gc.minor ();
    time "make" (fun () -> Array.make n a.(0));
    time "init" (fun () -> Array.init n (fun _ -> a.(0)));
    time "copy" (fun () -> Array.copy a);
    time "append" (fun () -> Array.append a a);
    time "concat" (fun () -> Array.concat [ a; a; a ]);
    time "compare" (fun () -> a = b);
    time "fill" (fun () -> Array.fill b 0 n a.(0));
    time "blit" (fun () -> Array.blit a 0 b 0 n);
    time "map" (fun () -> Array.map Fun.id a);
    time "to_list" (fun () -> Array.to_list a);
    time "of_list" (fun () -> Array.of_list list);
    time "mem" (fun () -> Array.mem (make n) a);
    time "sort" (fun () -> Array.sort compare (Array.copy a));
    time "stable_sort" (fun () -> Array.stable_sort compare (Array.copy a));
    time "marshal" (fun () -> Marshal.to_string a []);
    let marshalled = Marshal.to_string a [] in
    time "unmarshal" (fun () -> Marshal.from_string marshalled 0);
    time "hash" (fun () -> Hashtbl.hash a)
  in
  of_kind "int" Fun.id;
  of_kind "float" float;
  of_kind "pair" (fun i -> (i, string_of_int i))

let strings time n =
  let time name f = time name (fun () -> Obj.repr (f ())) in
  let s = String.init n (fun i -> if i mod 8 = 7 then ' ' else Char.chr (97 + (i mod 26))) in
  let t = String.sub (s ^ "!") 0 n and b = Bytes.create n and buffer = Buffer.create 16 in
  let words = String.split_on_char ' ' s in
  time "Bytes.create" (fun () -> Bytes.create n);
  time "Bytes.fill" (fun () -> Bytes.fill b 0 n 'x');
  time "Bytes.blit" (fun () -> Bytes.blit_string s 0 b 0 n);
  time "String.make" (fun () -> String.make n 'x');
  time "String.init" (fun () -> String.init n (fun _ -> 'x'));
  time "String.sub" (fun () -> String.sub s 1 (n - 1));
  time "String (^)" (fun () -> s ^ t);
  time "String.concat" (fun () -> String.concat ", " words);
  time "String.split_on_char" (fun () -> String.split_on_char ' ' s);
  time "String.equal" (fun () -> String.equal s t);
  time "String.compare" (fun () -> String.compare s t);
  time "String.index_opt" (fun () -> String.index_opt s '!');
  time "String.contains" (fun () -> String.contains s '!');
  time "String.starts_with" (fun () -> String.starts_with ~prefix:t s);
  time "String.uppercase_ascii" (fun () -> String.uppercase_ascii s);
  time "String.escaped" (fun () -> String.escaped s);
  time "String.trim" (fun () -> String.trim s);
  time "String.is_valid_utf_8" (fun () -> String.is_valid_utf_8 s);
  time "String.to_seq" (fun () -> String.of_seq (String.to_seq s));
  time "String.hash" (fun () -> Hashtbl.hash s);
  time "Digest.string" (fun () -> Digest.string s);
  time "Digest.BLAKE256" (fun () -> Digest.BLAKE256.string s);
  time "Buffer.add_char" (fun () -> Buffer.clear buffer; String.iter (Buffer.add_char buffer) s);
  time "Buffer.add_string" (fun () -> Buffer.clear buffer; List.iter (Buffer.add_string buffer) words);
  time "Buffer.contents" (fun () -> Buffer.contents buffer);
  let sink = open_out_bin Filename.null in
  time "output_string" (fun () -> List.iter (output_string sink) words);
  time "output_char" (fun () -> String.iter (output_char sink) s)

module Ints = Set.Make (Int)
module Names = Map.Make (String)

let collections time n =
  let time name f = time name (fun () -> Obj.repr (f ())) in
  let l = List.init n (fun i -> i * 7919 mod n) in
  let copy = List.map Fun.id l and pairs = List.map (fun i -> (string_of_int i, i)) l in
  time "List.init" (fun () -> List.init n Fun.id);
  time "List.rev" (fun () -> List.rev l);
  time "List (@)" (fun () -> l @ l);
  time "List.map" (fun () -> List.map (Sys.opaque_identity succ) l);
  time "List.concat" (fun () -> List.concat [ l; l; l ]);
  time "List.filter" (fun () -> List.filter (fun i -> i land 1 = 0) l);
  time "List.split" (fun () -> List.split pairs);
  time "List.mem" (fun () -> List.mem n l);
  time "List.assoc_opt" (fun () -> List.assoc_opt "none" pairs);
  time "List.compare" (fun () -> compare l copy);
  time "List.sort" (fun () -> List.sort compare l);
  time "List.sort_uniq" (fun () -> List.sort_uniq compare l);
  time "List.to_seq" (fun () -> List.of_seq (List.to_seq l));
  time "List marshal" (fun () -> Marshal.from_string (Marshal.to_string pairs []) 0);
  let table = Hashtbl.of_seq (List.to_seq pairs) in
  time "Hashtbl.add" (fun () -> let table = Hashtbl.create 1 in List.iter (fun i -> Hashtbl.add table i i) l);
  time "Hashtbl.replace pair" (fun () -> let table = Hashtbl.create 1 in List.iter (fun i -> Hashtbl.replace table (i, 0) i) l);
  time "Hashtbl.find" (fun () -> List.iter (fun (key, _) -> ignore (Hashtbl.find table key)) pairs);
  time "Hashtbl.copy" (fun () -> Hashtbl.copy table);
  time "Hashtbl.fold" (fun () -> Hashtbl.fold (fun _ -> ( + )) table 0);
  let set = Ints.of_list l and map = Names.of_list pairs in
  let odd = Ints.map (fun i -> (2 * i) + 1) set in
  time "Set.of_list" (fun () -> Ints.of_list l);
  time "Set.union" (fun () -> Ints.union set odd);
  time "Set.inter" (fun () -> Ints.inter set odd);
  time "Set.diff" (fun () -> Ints.diff set odd);
  time "Set.equal" (fun () -> Ints.equal set (Sys.opaque_identity set));
  time "Set.elements" (fun () -> Ints.elements set);
  time "Map.of_list" (fun () -> Names.of_list pairs);
  time "Map.map" (fun () -> Names.map succ map);
  time "Map.union" (fun () -> Names.union (fun _ a _ -> Some a) map map);
  time "Map.filter" (fun () -> Names.filter (fun _ i -> i land 1 = 0) map);
  time "Queue" (fun () -> let q = Queue.create () in List.iter (fun i -> Queue.add i q) l; Queue.fold ( + ) 0 q);
  time "Dynarray" (fun () -> let d = Dynarray.create () in List.iter (Dynarray.add_last d) l; Dynarray.to_array d);
  let weak = Weak.create n in
  time "Weak.fill" (fun () -> Weak.fill weak 0 n (Some l));
  time "Weak.blit" (fun () -> Weak.blit weak 0 weak 1 (n - 1))

let conversions () =
  let time name f = time name (fun () -> Obj.repr (f ())) in
  let n = Sys.opaque_identity 1234567 and x = Sys.opaque_identity 1234.5678 in
  time "string_of_int" (fun () -> string_of_int n);
  time "int_of_string" (fun () -> int_of_string "1234567");
  time "string_of_float" (fun () -> string_of_float x);
  time "float_of_string" (fun () -> float_of_string "1234.5678");
  time "Int64.to_string" (fun () -> Int64.to_string (Int64.of_int n));
  time "Printf.sprintf" (fun () -> Printf.sprintf "%s: %5d %x" "name" n n);
  time "Printf.sprintf float" (fun () -> Printf.sprintf "%.3f" x);
  time "Format.asprintf" (fun () -> Format.asprintf "@[<hov 2>%s@ %d@]" "name" n);
  time "Scanf.sscanf" (fun () -> Scanf.sscanf "12 name" "%d %s" (fun a b -> (a, b)));
  time "Random.int" (fun () -> Random.int n);
  time "Random.float" (fun () -> Random.float x);
  time "Lazy.force" (fun () -> Lazy.force (Sys.opaque_identity (lazy (n + 1))))

let () =
  List.iter
    (fun n ->
      let time name = time (Printf.sprintf "%s, %d" name n) in
      List.iter (fun group -> group time n) [ bigarrays; arrays; strings; collections ])
    [ 10; 10_000 ];
  conversions ()
