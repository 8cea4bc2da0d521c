/* Making the header of a block. */

#ifndef CAML_GC_H
#define CAML_GC_H

#include "mlvalues.h"

#define Make_header(size, tag, color) ((header_t)(size) << HEADER_WOSIZE_SHIFT | (color) | (tag_t)(tag))
#define Make_header_with_reserved(size, tag, color, reserved) Make_header(size, tag, color)

#endif
