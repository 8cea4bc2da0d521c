/* Calls of the system. */

#ifndef CAML_OSDEPS_H
#define CAML_OSDEPS_H

#ifdef CAML_INTERNALS
#include "memory.h"

/* read and write, while other threads run. The flags mean nothing on Linux. */
PANNIER_EXTERN int caml_read_fd(int descriptor, int flags, void *buffer, int length);
PANNIER_EXTERN int caml_write_fd(int descriptor, int flags, void *buffer, int length);

/* The caller frees the path. It is a null if the system does not know it. */
PANNIER_EXTERN char_os *caml_executable_name(void);
PANNIER_EXTERN char_os *caml_secure_getenv(const char_os *name);

/* The height of a terminal, or -1. */
PANNIER_EXTERN int caml_num_rows_fd(int descriptor);

/* Nanoseconds, on a clock that never goes back. */
PANNIER_EXTERN uint64_t caml_time_counter(void);
#endif

#endif
