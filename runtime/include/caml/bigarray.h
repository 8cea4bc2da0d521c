/* Bigarrays, whose elements lie outside the heap and never move. */

#ifndef CAML_BIGARRAY_H
#define CAML_BIGARRAY_H

#include <stdarg.h>
#include "mlvalues.h"

#define CAML_BA_MAX_NUM_DIMS 16

/* An array's flags are a kind, a layout and an owner. */
enum caml_ba_kind {
  CAML_BA_FLOAT32,
  CAML_BA_FLOAT64,
  CAML_BA_SINT8,
  CAML_BA_UINT8,
  CAML_BA_SINT16,
  CAML_BA_UINT16,
  CAML_BA_INT32,
  CAML_BA_INT64,
  CAML_BA_CAML_INT,
  CAML_BA_NATIVE_INT,
  CAML_BA_COMPLEX32,
  CAML_BA_COMPLEX64,
  CAML_BA_CHAR,
  CAML_BA_FLOAT16
};
#define CAML_BA_KIND_MASK 0xff

#define CAML_BA_C_LAYOUT 0
#define CAML_BA_FORTRAN_LAYOUT 0x100
#define CAML_BA_LAYOUT_MASK 0x100

/* Managed data came from malloc, and is freed with the last array that shares it. */
#define CAML_BA_EXTERNAL 0
#define CAML_BA_MANAGED 0x200
#define CAML_BA_MAPPED_FILE 0x400
#define CAML_BA_MANAGED_MASK 0x600

struct caml_ba_array {
  void *data;
  intnat num_dims;
  intnat flags;
  void *proxy;
  intnat dim[];
};

#define Caml_ba_array_val(v) ((struct caml_ba_array *)Data_custom_val(v))
#define Caml_ba_data_val(v) (Caml_ba_array_val(v)->data)
#define Caml_ba_kind_val(v) Int_val(v)
#define Caml_ba_layout_val(v) (Int_val(v) * CAML_BA_FORTRAN_LAYOUT)

CAMLextern uintnat caml_ba_num_elts(struct caml_ba_array *array);
CAMLextern uintnat caml_ba_byte_size(struct caml_ba_array *array);

/* With a null for data, the array gets managed memory of its own. */
CAMLextern value caml_ba_alloc(int flags, int rank, void *data, intnat *dimensions);

/* The same, with each dimension as an intnat argument. */
Caml_inline value caml_ba_alloc_dims(int flags, int rank, void *data, ...) {
  intnat dimensions[CAML_BA_MAX_NUM_DIMS];
  va_list arguments;
  int axis;
  va_start(arguments, data);
  for (axis = 0; axis < rank && axis < CAML_BA_MAX_NUM_DIMS; axis++) dimensions[axis] = va_arg(arguments, intnat);
  va_end(arguments);
  return caml_ba_alloc(flags, rank, data, dimensions);
}

#endif
