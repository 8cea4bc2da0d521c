(* Blurs an image of bytes into one of floats, and counts its levels: loops over bigarrays. *)
open Bigarray

type image = (int, int8_unsigned_elt, c_layout) Array2.t
type field = (float, float32_elt, c_layout) Array2.t

let blur (source : image) (target : field) =
  for y = 1 to Array2.dim1 source - 2 do
    for x = 1 to Array2.dim2 source - 2 do
      let around = source.{y - 1, x} + source.{y + 1, x} + source.{y, x - 1} + source.{y, x + 1} in
      target.{y, x} <- (0.125 *. float around) +. (0.5 *. float source.{y, x})
    done
  done

let quantise (source : field) (target : image) (levels : (int64, int64_elt, c_layout) Array1.t) =
  for y = 0 to Array2.dim1 source - 1 do
    for x = 0 to Array2.dim2 source - 1 do
      let level = (int_of_float source.{y, x} + (x lxor y)) land 255 in
      target.{y, x} <- level;
      levels.{level} <- Int64.succ levels.{level}
    done
  done

let () =
  let image = Array2.init int8_unsigned c_layout 600 800 (fun y x -> y * x) in
  let field = Array2.init float32 c_layout 600 800 (fun _ _ -> 0.) in
  let levels = Array1.init int64 c_layout 256 (fun _ -> 0L) in
  for _ = 1 to 150 do
    blur image field;
    quantise field image levels
  done;
  Printf.printf "%Ld %Ld %g\n" levels.{0} levels.{200} field.{300, 400}
