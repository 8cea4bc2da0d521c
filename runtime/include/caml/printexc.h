/* Describing an exception. */

#ifndef CAML_PRINTEXC_H
#define CAML_PRINTEXC_H

#include "mlvalues.h"

/* The caller frees the text. */
CAMLextern char *caml_format_exception(value exception);

#endif
