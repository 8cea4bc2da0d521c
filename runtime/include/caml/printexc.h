/* Describing an exception. */

#ifndef CAML_PRINTEXC_H
#define CAML_PRINTEXC_H

#include "mlvalues.h"

/* The caller frees the text. */
PANNIER_EXTERN char *caml_format_exception(value exception);

#ifdef CAML_INTERNALS
/* Ends the program as if OCaml code had let the exception escape. */
PANNIER_EXTERN void caml_fatal_uncaught_exception(value exception) CAMLnoret;
#endif

#endif
