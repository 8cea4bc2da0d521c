(** Reads the [.cmi] files of pannier's toolchain folder, which describe the bundled modules. *)

type pers_flags = Rectypes | Alerts of Misc.alerts | Opaque

type cmi_infos = {
  cmi_name : Misc.modname;
  cmi_sign : Types.signature_item list;
  cmi_crcs : Misc.crcs;
  cmi_flags : pers_flags list;
}

type error =
  | Not_an_interface of Misc.filepath
  | Wrong_version_interface of Misc.filepath * string
  | Corrupted_interface of Misc.filepath

exception Error of error

val read_cmi : string -> cmi_infos
(** Reads a file. Raises {!Error} for any other kind of [.cmi], whether OCaml's or one from [pannier opt -c]. *)

val input_cmi : in_channel -> cmi_infos
(** Reads what follows the magic number. *)

val output_cmi : string -> out_channel -> cmi_infos -> Digest.t
(** Writes what {!read_cmi} reads, and gives its digest. The string is the file's name. *)

val report_error : error Format_doc.format_printer
(** Says what is wrong. *)

val report_error_doc : error Format_doc.printer
(** As {!report_error}. *)
