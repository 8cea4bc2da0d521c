(* Terminals. *)

open Unix__kernel

type terminal_io = {
  mutable c_ignbrk : bool;
  mutable c_brkint : bool;
  mutable c_ignpar : bool;
  mutable c_parmrk : bool;
  mutable c_inpck : bool;
  mutable c_istrip : bool;
  mutable c_inlcr : bool;
  mutable c_igncr : bool;
  mutable c_icrnl : bool;
  mutable c_ixon : bool;
  mutable c_ixoff : bool;
  mutable c_opost : bool;
  mutable c_obaud : int;
  mutable c_ibaud : int;
  mutable c_csize : int;
  mutable c_cstopb : int;
  mutable c_cread : bool;
  mutable c_parenb : bool;
  mutable c_parodd : bool;
  mutable c_hupcl : bool;
  mutable c_clocal : bool;
  mutable c_isig : bool;
  mutable c_icanon : bool;
  mutable c_noflsh : bool;
  mutable c_echo : bool;
  mutable c_echoe : bool;
  mutable c_echok : bool;
  mutable c_echonl : bool;
  mutable c_vintr : char;
  mutable c_vquit : char;
  mutable c_verase : char;
  mutable c_vkill : char;
  mutable c_veof : char;
  mutable c_veol : char;
  mutable c_vmin : int;
  mutable c_vtime : int;
  mutable c_vstart : char;
  mutable c_vstop : char;
}

type setattr_when = TCSANOW | TCSADRAIN | TCSAFLUSH
type flush_queue = TCIFLUSH | TCOFLUSH | TCIOFLUSH
type flow_action = TCOOFF | TCOON | TCIOFF | TCION

(* The kernel's settings are four words of flags, then the special keys. *)
let input, output, control, local, keys = (0, 4, 8, 12, 17)
let speed_bits, size_bits, stop_bit = (0o10017, 0o60, 0o100)

let speeds =
  let numbered first = List.mapi (fun index speed -> (first + index, speed)) in
  numbered 0 [ 0; 50; 75; 110; 134; 150; 200; 300; 600; 1200; 1800; 2400; 4800; 9600; 19200; 38400 ]
  @ numbered 0o10001 [ 57600; 115200; 230400; 460800; 500000; 576000; 921600; 1000000; 1152000; 1500000; 2000000 ]
  @ numbered 0o10014 [ 2500000; 3000000; 3500000; 4000000 ]

let request name fd number argument = run ~via:"ioctl" name [| int fd; int number; argument |]
let lowest_bit mask = mask land -mask

let settings name fd =
  let data = zeroes 64 in
  request name fd 0x5401 (buffer data);
  data

external isatty : int -> bool = "caml_unix_isatty" [@@noalloc]

let tcgetattr fd =
  let data = settings "tcgetattr" fd in
  let bits word mask = get32 data word land mask / lowest_bit mask in
  let flag word mask = bits word mask = 1 and key index = Bytes.get data (keys + index) in
  let speed = Option.value (List.assoc_opt (bits control speed_bits) speeds) ~default:9600 in
  {
    c_ignbrk = flag input 0o1;
    c_brkint = flag input 0o2;
    c_ignpar = flag input 0o4;
    c_parmrk = flag input 0o10;
    c_inpck = flag input 0o20;
    c_istrip = flag input 0o40;
    c_inlcr = flag input 0o100;
    c_igncr = flag input 0o200;
    c_icrnl = flag input 0o400;
    c_ixon = flag input 0o2000;
    c_ixoff = flag input 0o10000;
    c_opost = flag output 0o1;
    c_obaud = speed;
    c_ibaud = speed;
    c_csize = 5 + bits control size_bits;
    c_cstopb = 1 + bits control stop_bit;
    c_cread = flag control 0o200;
    c_parenb = flag control 0o400;
    c_parodd = flag control 0o1000;
    c_hupcl = flag control 0o2000;
    c_clocal = flag control 0o4000;
    c_isig = flag local 0o1;
    c_icanon = flag local 0o2;
    c_noflsh = flag local 0o200;
    c_echo = flag local 0o10;
    c_echoe = flag local 0o20;
    c_echok = flag local 0o40;
    c_echonl = flag local 0o100;
    c_vintr = key 0;
    c_vquit = key 1;
    c_verase = key 2;
    c_vkill = key 3;
    c_veof = key 4;
    c_veol = key 11;
    c_vmin = Char.code (key 6);
    c_vtime = Char.code (key 5);
    c_vstart = key 8;
    c_vstop = key 9;
  }

let tcsetattr fd moment t =
  let data = settings "tcsetattr" fd in
  let bits word mask value =
    if value * lowest_bit mask land lnot mask <> 0 then fail "tcsetattr" EINVAL;
    set32 data word (get32 data word land lnot mask lor (value * lowest_bit mask))
  in
  let flag word mask value = bits word mask (Bool.to_int value) and key index = Bytes.set data (keys + index) in
  let speed = List.find_opt (fun (_, speed) -> speed = t.c_obaud) speeds in
  bits control speed_bits (Option.fold speed ~none:(-1) ~some:fst);
  bits control size_bits (t.c_csize - 5);
  bits control stop_bit (t.c_cstopb - 1);
  flag input 0o1 t.c_ignbrk;
  flag input 0o2 t.c_brkint;
  flag input 0o4 t.c_ignpar;
  flag input 0o10 t.c_parmrk;
  flag input 0o20 t.c_inpck;
  flag input 0o40 t.c_istrip;
  flag input 0o100 t.c_inlcr;
  flag input 0o200 t.c_igncr;
  flag input 0o400 t.c_icrnl;
  flag input 0o2000 t.c_ixon;
  flag input 0o10000 t.c_ixoff;
  flag output 0o1 t.c_opost;
  flag control 0o200 t.c_cread;
  flag control 0o400 t.c_parenb;
  flag control 0o1000 t.c_parodd;
  flag control 0o2000 t.c_hupcl;
  flag control 0o4000 t.c_clocal;
  flag local 0o1 t.c_isig;
  flag local 0o2 t.c_icanon;
  flag local 0o200 t.c_noflsh;
  flag local 0o10 t.c_echo;
  flag local 0o20 t.c_echoe;
  flag local 0o40 t.c_echok;
  flag local 0o100 t.c_echonl;
  key 0 t.c_vintr;
  key 1 t.c_vquit;
  key 2 t.c_verase;
  key 3 t.c_vkill;
  key 4 t.c_veof;
  key 11 t.c_veol;
  key 6 (Char.chr t.c_vmin);
  key 5 (Char.chr t.c_vtime);
  key 8 t.c_vstart;
  key 9 t.c_vstop;
  request "tcsetattr" fd (match moment with TCSANOW -> 0x5402 | TCSADRAIN -> 0x5403 | TCSAFLUSH -> 0x5404) (buffer data)

let tcsendbreak fd duration = request "tcsendbreak" fd 0x5425 (int ((max duration 0 + 99) / 100))
let tcdrain fd = request "tcdrain" fd 0x5409 (int 1)
let tcflush fd queue =
  request "tcflush" fd 0x540b (int (match queue with TCIFLUSH -> 0 | TCOFLUSH -> 1 | TCIOFLUSH -> 2))

let tcflow fd action =
  request "tcflow" fd 0x540a (int (match action with TCOOFF -> 0 | TCOON -> 1 | TCIOFF -> 2 | TCION -> 3))
