/* The major heap. */

#ifndef CAML_SHARED_HEAP_H
#define CAML_SHARED_HEAP_H

#ifdef CAML_INTERNALS
#include "gc_ctrl.h"

/* The colour of a block outside the heap. */
enum { NOT_MARKABLE = HEADER_COLOR_MASK };
#endif

#endif
