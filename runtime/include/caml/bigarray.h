/* Bigarrays, whose elements lie outside the heap and never move. */

#ifndef CAML_BIGARRAY_H
#define CAML_BIGARRAY_H

#include "mlvalues.h"

typedef signed char caml_ba_int8;
typedef unsigned char caml_ba_uint8;
typedef int16_t caml_ba_int16;
typedef uint16_t caml_ba_uint16;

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
  CAML_BA_FLOAT16,
  CAML_BA_FIRST_UNIMPLEMENTED_KIND
};
#define CAML_BA_KIND_MASK 0xff

enum caml_ba_layout { CAML_BA_C_LAYOUT = 0, CAML_BA_FORTRAN_LAYOUT = 0x100 };
#define CAML_BA_LAYOUT_SHIFT 8
#define CAML_BA_LAYOUT_MASK 0x100

/* Managed data came from malloc, and is freed with the last array that shares it. */
enum caml_ba_managed { CAML_BA_EXTERNAL = 0, CAML_BA_MANAGED = 0x200, CAML_BA_MAPPED_FILE = 0x400 };
#define CAML_BA_MANAGED_MASK 0x600

/* Tells caml_ba_alloc that the collector already counts the data. */
enum caml_ba_subarray { CAML_BA_SUBARRAY = 0x800 };

/* Counts the arrays that share data. There is none until there is a second array. */
struct caml_ba_proxy {
  atomic_uintnat refcount;
  void *data;
  uintnat size;
  char pannier_private;
};

struct caml_ba_array {
  void *data;
  intnat num_dims;
  intnat flags;
  struct caml_ba_proxy *proxy;
  intnat dim[];
};

#define SIZEOF_BA_ARRAY sizeof(struct caml_ba_array)
#define Caml_ba_array_val(v) ((struct caml_ba_array *)Data_custom_val(v))
#define Caml_ba_data_val(v) (Caml_ba_array_val(v)->data)
#define Caml_ba_kind_val(v) Int_val(v)
#define Caml_ba_layout_val(v) (Int_val(v) * CAML_BA_FORTRAN_LAYOUT)
#define Val_caml_ba_kind(kind) Val_int(kind)
#define Val_caml_ba_layout(layout) Val_int((layout) / CAML_BA_FORTRAN_LAYOUT)

PANNIER_EXTERN uintnat caml_ba_num_elts(struct caml_ba_array *array);
PANNIER_EXTERN uintnat caml_ba_byte_size(struct caml_ba_array *array);

/* With a null for data, the array gets managed memory of its own. */
PANNIER_EXTERN value caml_ba_alloc(int flags, int rank, void *data, intnat *dimensions);

/* The same, with each dimension as an intnat argument. */
PANNIER_EXTERN value caml_ba_alloc_dims(int flags, int rank, void *data, ...);

#ifdef CAML_INTERNALS
/* In bytes, by kind. */
PANNIER_EXTERN const int caml_ba_element_size[];

/* The operations of a bigarray's block, for stubs that make such blocks with a finaliser of their own. */
PANNIER_EXTERN void caml_ba_finalize(value array);
PANNIER_EXTERN int caml_ba_compare(value a, value b);
PANNIER_EXTERN intnat caml_ba_hash(value array);
PANNIER_EXTERN void caml_ba_serialize(value array, uintnat *bytes_32, uintnat *bytes_64);
PANNIER_EXTERN uintnat caml_ba_deserialize(void *data);
#endif

#endif
