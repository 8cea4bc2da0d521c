/* The release of OCaml whose language and C interface pannier provides. */

#ifndef CAML_VERSION_H
#define CAML_VERSION_H

#define OCAML_VERSION_MAJOR 5
#define OCAML_VERSION_MINOR 3
#define OCAML_VERSION_PATCHLEVEL 0
#define OCAML_VERSION_ADDITIONAL ""
#define OCAML_VERSION_EXTRA ""
#define OCAML_VERSION 50300
#define OCAML_VERSION_STRING "5.3.0"

#endif
