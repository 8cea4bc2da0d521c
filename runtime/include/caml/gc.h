/* Making the header of a block. */

#ifndef CAML_GC_H
#define CAML_GC_H

#include "mlvalues.h"

/* For a block in memory of the stub's own, which the collector neither looks into nor frees. */
#define Caml_out_of_heap_header(size, tag) ((header_t)(size) << 10 | 3 << 8 | (tag_t)(tag))

#endif
