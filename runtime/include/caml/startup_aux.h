/* What OCAMLRUNPARAM has set. */

#ifndef CAML_STARTUP_AUX_H
#define CAML_STARTUP_AUX_H

#ifdef CAML_INTERNALS
#include "mlvalues.h"

struct caml_params {
  uintnat max_domains;
};
PANNIER_EXTERN const struct caml_params *const caml_params;
#endif

#endif
