(* An object is a block with [Obj.object_tag]: its methods, its identity, and then its slots. The methods are a block
   too: a directory, and then one closure for each entry. The directory is an open hash table of the public methods, in
   which each tag is followed by its closure. At most a quarter of it is used, so the first probe nearly always hits. *)

module Names = Map.Make (struct
  type t = string

  let compare (one : string) other = compare one other
end)

type tag = int

(* Not a float, so an array of these is any block of values. *)
type code = Code of code [@@boxed] [@@warning "-37"]
type obj = code array
type scope = { slots : int Names.t; entries : int Names.t }

type table = {
  mutable scope : scope;
  mutable slot_count : int;
  mutable entry_count : int;
  mutable methods : code array;
  mutable initializers : (obj -> unit) list; (* The last comes first until the table is sealed. *)
  mutable prototype : obj;
}

type definition = { mutable make : code; mutable extend : table -> code } [@@warning "-69"]

external cast : 'a -> 'b = "%identity"
external block : int -> int -> code array = "caml_obj_block"
external duplicate : obj -> obj = "caml_obj_dup"
external fresh_identity : unit -> code = "caml_fresh_oo_id" [@@noalloc]
external is_unit : obj -> bool = "%obj_is_int"
external get : code array -> int -> code = "%array_unsafe_get"
external set : code array -> int -> code -> unit = "%array_unsafe_set"
external size : code array -> int = "%array_length"
external length : string -> int = "%string_length"
external byte : string -> int -> int = "%string_unsafe_get"

let object_tag = 248

let public_method_label name =
  let hash = ref 0 in
  for index = 0 to length name - 1 do
    hash := (223 * !hash) + byte name index
  done;
  (!hash lsl 32) asr 32

let instantiate prototype =
  let made = duplicate prototype in
  set made 1 (fresh_identity ());
  made

let copy original = cast (instantiate (cast original))

(* No tag is as large as this. *)
let vacant = max_int
let[@inline] wrap directory index = index land (size directory - 2)

(* The index of [tag], or that of the vacancy where it belongs. *)
let rec probe directory (tag : tag) index =
  let found : tag = cast (get directory index) in
  if found = tag || found = vacant then index else probe directory tag (wrap directory (index + 2))

let[@inline never] displaced directory tag = get directory (probe directory tag (wrap directory (2 * tag)) + 1)

let[@inline] public_method obj (tag : tag) =
  let directory : code array = cast (get (cast (get obj 0)) 0) in
  let index = wrap directory (2 * tag) in
  if get directory index == cast tag then get directory (index + 1) else displaced directory tag

let empty = { slots = Names.empty; entries = Names.empty }

let table () =
  { scope = empty; slot_count = 2; entry_count = 1; methods = block 0 8; initializers = []; prototype = [||] }

let hidden_slot table =
  table.slot_count <- table.slot_count + 1;
  table.slot_count - 1

let[@inline never] slot table name =
  match Names.find_opt name table.scope.slots with
  | Some slot -> slot
  | None ->
      let slot = hidden_slot table in
      table.scope <- { table.scope with slots = Names.add name slot table.scope.slots };
      slot

let[@inline never] entry table name =
  match Names.find_opt name table.scope.entries with
  | Some entry -> entry
  | None ->
      let entry = table.entry_count in
      if entry = size table.methods then begin
        let larger = block 0 (2 * entry) in
        for index = 0 to entry - 1 do
          set larger index (get table.methods index)
        done;
        table.methods <- larger
      end;
      table.entry_count <- entry + 1;
      table.scope <- { table.scope with entries = Names.add name entry table.scope.entries };
      entry

let[@inline never] definition table name =
  let entry = entry table name in
  get table.methods entry

let[@inline never] set_method table entry code = set table.methods entry code
let[@inline never] add_initializer table code = table.initializers <- code :: table.initializers

let rec fold visit total = function [] -> total | first :: rest -> fold visit (visit total first) rest

let[@inline never] narrow table variables methods =
  let keep place = fold (fun kept name -> Names.add name (place table name) kept) Names.empty in
  let inner = { slots = keep slot variables; entries = keep entry methods } in
  let outer = table.scope in
  table.scope <- inner;
  outer

let restore table scope = table.scope <- scope

let directory table public =
  let least = fold (fun least _ -> least + 8) 2 public in
  let rec enough size = if size >= least then size else enough (2 * size) in
  let directory = block 0 (enough 2) in
  for index = 0 to size directory - 1 do
    set directory index (cast vacant)
  done;
  let add () name =
    let tag = public_method_label name in
    let index = probe directory tag (wrap directory (2 * tag)) in
    set directory index (cast tag);
    set directory (index + 1) (definition table name)
  in
  fold add () public;
  directory

let[@inline never] seal table public =
  let directory = directory table public in
  set table.methods 0 (cast directory);
  table.initializers <- fold (fun later first -> first :: later) [] table.initializers;
  table.prototype <- block object_tag table.slot_count;
  set table.prototype 0 (cast table.methods)

let start table given = if is_unit given then instantiate table.prototype else given

let rec run_all made = function
  | [] -> ()
  | first :: rest ->
      first made;
      run_all made rest

let finish table given made =
  if is_unit given then run_all made table.initializers;
  made

let extend table definition = definition.extend table

let[@inline never] define definition public extend =
  let table = table () in
  definition.make <- extend table;
  definition.extend <- extend;
  seal table public

type closure = code

type impl =
  | GetConst | GetVar | GetEnv | GetMeth | SetVar
  | AppConst | AppVar | AppEnv | AppMeth
  | AppConstConst | AppConstVar | AppConstEnv | AppConstMeth
  | AppVarConst | AppEnvConst | AppMethConst
  | MethAppConst | MethAppVar | MethAppEnv | MethAppMeth
  | SendConst | SendVar | SendEnv | SendMeth
  | Closure of closure
