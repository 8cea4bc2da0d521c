/* Weak arrays and ephemerons. */

#ifndef CAML_WEAK_H
#define CAML_WEAK_H

#include "mlvalues.h"

/* What an empty key, or empty data, holds. */
PANNIER_EXTERN value caml_ephe_none;

#ifdef CAML_INTERNALS
#define CAML_EPHE_DATA_OFFSET 1
#define CAML_EPHE_FIRST_KEY 2
#endif

#endif
