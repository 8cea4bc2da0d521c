(* Times, dates and timers. *)

open Unix__kernel

type process_times = { tms_utime : float; tms_stime : float; tms_cutime : float; tms_cstime : float }

type tm = {
  tm_sec : int;
  tm_min : int;
  tm_hour : int;
  tm_mday : int;
  tm_mon : int;
  tm_year : int;
  tm_wday : int;
  tm_yday : int;
  tm_isdst : bool;
}

external c_gmtime : bytes -> bytes -> (address[@untagged]) = "gmtime_r" "gmtime_r" [@@noalloc]
external c_localtime : bytes -> bytes -> (address[@untagged]) = "localtime_r" "localtime_r" [@@noalloc]
external c_tzset : unit -> (int32[@unboxed]) = "tzset" "tzset" [@@noalloc]
external c_mktime : bytes -> (int[@untagged]) = "mktime" "mktime" [@@noalloc]

external gettimeofday : unit -> (float[@unboxed]) = "caml_unix_gettimeofday" "caml_unix_gettimeofday_unboxed"
[@@noalloc]

external time : unit -> (float[@unboxed]) = "caml_unix_time" "caml_unix_time_unboxed" [@@noalloc]

let date data =
  let field index = get32 data (4 * index) in
  {
    tm_sec = field 0;
    tm_min = field 1;
    tm_hour = field 2;
    tm_mday = field 3;
    tm_mon = field 4;
    tm_year = field 5;
    tm_wday = field 6;
    tm_yday = field 7;
    tm_isdst = field 8 > 0;
  }

let broken_down name convert seconds =
  let data = zeroes 56 in
  if convert (ints64 [ int_of_float seconds ]) data = 0 then fail name EINVAL else date data

let gmtime = broken_down "gmtime" c_gmtime

let localtime seconds =
  ignore (c_tzset ());
  broken_down "localtime" c_localtime seconds

let mktime { tm_sec; tm_min; tm_hour; tm_mday; tm_mon; tm_year; _ } =
  let unknown = -1 in
  let data =
    Bytes.cat (ints32 [ tm_sec; tm_min; tm_hour; tm_mday; tm_mon; tm_year; unknown; 0; unknown ]) (zeroes 20)
  in
  let seconds = c_mktime data in
  if (date data).tm_wday = unknown then fail "mktime" ERANGE else (float seconds, date data)

let alarm seconds = libc "alarm" [| int seconds |]

let sleepf seconds =
  let remaining = buffer (ints64 (split_seconds ~per_second:1_000_000_000 (max seconds 0.))) in
  let rec sleep () = try run ~via:"nanosleep" "sleep" [| remaining; remaining |] with Unix_error (EINTR, _, _) -> sleep () in
  sleep ()

let sleep seconds = sleepf (float seconds)

let times () =
  let usage who =
    let data = zeroes 144 in
    run ~via:"getrusage" "times" [| int who; buffer data |];
    (get_timeval data 0, get_timeval data 16)
  in
  let tms_utime, tms_stime = usage 0 and tms_cutime, tms_cstime = usage (-1) in
  { tms_utime; tms_stime; tms_cutime; tms_cstime }

type interval_timer = ITIMER_REAL | ITIMER_VIRTUAL | ITIMER_PROF
type interval_timer_status = { it_interval : float; it_value : float }

let timer name which setting =
  let which = match which with ITIMER_REAL -> 0 | ITIMER_VIRTUAL -> 1 | ITIMER_PROF -> 2 and data = zeroes 32 in
  run name (Array.concat [ [| int which |]; setting; [| buffer data |] ]);
  { it_interval = get_timeval data 0; it_value = get_timeval data 16 }

let getitimer which = timer "getitimer" which [||]

let setitimer which { it_interval; it_value } =
  (* Zero stops a timer, so a short time must not round to it. *)
  let span seconds = timeval (if seconds > 0. then Float.max seconds 1e-6 else seconds) in
  timer "setitimer" which [| buffer (ints64 (span it_interval @ span it_value)) |]
