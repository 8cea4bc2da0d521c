/* Threads that C code makes, and the other names of blocking sections. */

#ifndef CAML_THREADS_H
#define CAML_THREADS_H

#include "signals.h"

#define caml_release_runtime_system caml_enter_blocking_section
#define caml_acquire_runtime_system caml_leave_blocking_section

/* A registered thread may acquire the runtime, in the main domain. Both are called without holding it, and give 1 on
   success. */
PANNIER_EXTERN int caml_c_thread_register(void);
PANNIER_EXTERN int caml_c_thread_unregister(void);

#endif
