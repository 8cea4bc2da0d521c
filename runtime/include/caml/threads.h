/* The other names of blocking sections. */

#ifndef CAML_THREADS_H
#define CAML_THREADS_H

#include "signals.h"

#define caml_release_runtime_system caml_enter_blocking_section
#define caml_acquire_runtime_system caml_leave_blocking_section

#endif
