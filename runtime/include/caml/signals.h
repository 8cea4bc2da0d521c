/* Blocking calls and signals. Programs have one thread, so there is no lock to give up. */

#ifndef CAML_SIGNALS_H
#define CAML_SIGNALS_H

#include "mlvalues.h"

CAMLextern void caml_enter_blocking_section(void);
CAMLextern void caml_leave_blocking_section(void);
#define caml_enter_blocking_section_no_pending() ((void)0)

/* Runs the signal handlers and finalisers that are due. */
CAMLextern void caml_process_pending_actions(void);
CAMLextern value caml_process_pending_actions_exn(void);
#define caml_process_pending_actions_res() pannier_decoded(caml_process_pending_actions_exn())

/* From the numbers of Sys to the system's, and back. */
CAMLextern int caml_convert_signal_number(int signal);
CAMLextern int caml_rev_convert_signal_number(int signal);

#endif
