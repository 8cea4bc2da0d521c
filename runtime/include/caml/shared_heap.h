/* The major heap, of which stubs see only the counts. */

#ifndef CAML_SHARED_HEAP_H
#define CAML_SHARED_HEAP_H

#ifdef CAML_INTERNALS
#include "gc_ctrl.h"
#endif

#endif
