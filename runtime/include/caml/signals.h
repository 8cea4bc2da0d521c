/* Blocking calls and signals. */

#ifndef CAML_SIGNALS_H
#define CAML_SIGNALS_H

#include "mlvalues.h"

/* Between entering and leaving, other threads run and blocks may move, so the stub must touch no value. */
PANNIER_EXTERN void caml_enter_blocking_section(void);
PANNIER_EXTERN void caml_leave_blocking_section(void);
/* Enters without first running the signal handlers that are due, and so never raises. */
PANNIER_EXTERN void caml_enter_blocking_section_no_pending(void);

/* Runs the signal handlers and finalisers that are due. */
PANNIER_EXTERN void caml_process_pending_actions(void);
PANNIER_EXTERN value caml_process_pending_actions_exn(void);
PANNIER_EXTERN caml_result caml_process_pending_actions_res(void);
/* Whether any may be due. */
PANNIER_EXTERN int caml_check_pending_actions(void);

/* From the numbers of Sys to the system's, and back. */
PANNIER_EXTERN int caml_convert_signal_number(int signal);
PANNIER_EXTERN int caml_rev_convert_signal_number(int signal);

#ifdef CAML_INTERNALS
#include <signal.h>

/* Keeps one value alive meanwhile, and gives it back. */
PANNIER_EXTERN value caml_process_pending_actions_with_root(value root);
PANNIER_EXTERN int caml_check_pending_signals(void);
/* Makes the OCaml handler for this number of the system's due. A handler in C may call it. */
PANNIER_EXTERN void caml_record_signal(int signal);
#endif

#endif
