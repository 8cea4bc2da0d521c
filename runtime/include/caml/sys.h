/* The system's errors, and ending the program. */

#ifndef CAML_SYS_H
#define CAML_SYS_H

#ifdef CAML_INTERNALS
#include "mlvalues.h"

/* These raise Sys_error for errno, after a string or NO_ARG. The second raises Sys_blocked_io for EAGAIN. */
#define NO_ARG Val_int(0)
PANNIER_EXTERN void caml_sys_error(value subject) CAMLnoret;
PANNIER_EXTERN void caml_sys_io_error(value subject) CAMLnoret;

/* Writes the text of an error code, and gives the buffer. */
PANNIER_EXTERN char *caml_strerror(int code, char *buffer, size_t size);

PANNIER_EXTERN double caml_sys_time_unboxed(value unit);
PANNIER_EXTERN void caml_do_exit(int code) CAMLnoret;
#endif

#endif
