/* Blocking calls and signals. */

#ifndef CAML_SIGNALS_H
#define CAML_SIGNALS_H

#include "mlvalues.h"

/* Between entering and leaving, other threads run and blocks may move, so the stub must touch no value. */
CAMLextern void caml_enter_blocking_section(void);
CAMLextern void caml_leave_blocking_section(void);
/* Enters without first running the signal handlers that are due, and so never raises. */
CAMLextern void caml_enter_blocking_section_no_pending(void);

/* Runs the signal handlers and finalisers that are due. */
CAMLextern void caml_process_pending_actions(void);
CAMLextern value caml_process_pending_actions_exn(void);
#define caml_process_pending_actions_res() pannier_decoded(caml_process_pending_actions_exn())

/* From the numbers of Sys to the system's, and back. */
CAMLextern int caml_convert_signal_number(int signal);
CAMLextern int caml_rev_convert_signal_number(int signal);

#endif
