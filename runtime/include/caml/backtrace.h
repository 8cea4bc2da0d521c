/* The backtraces of exceptions. */

#ifndef CAML_BACKTRACE_H
#define CAML_BACKTRACE_H

#include "mlvalues.h"

/* As Printexc.record_backtrace. */
PANNIER_EXTERN void caml_record_backtraces(int records);

#ifdef CAML_INTERNALS
PANNIER_EXTERN value caml_backtrace_status(value unit);
#define caml_backtrace_active Int_val(caml_backtrace_status(Val_unit))
#define caml_backtrace_pos (caml_state.backtrace_pos)
#define caml_backtrace_last_exn (caml_state.backtrace_last_exn)

/* Prints the last one on the standard error. */
PANNIER_EXTERN void caml_print_exception_backtrace(void);
#endif

#endif
