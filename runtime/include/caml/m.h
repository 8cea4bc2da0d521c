/* The processor, and how values are laid out on it. */

#ifndef CAML_M_H
#define CAML_M_H

#define ARCH_SIXTYFOUR 1
#define SIZEOF_SHORT 2
#define SIZEOF_INT 4
#define SIZEOF_LONG 8
#define SIZEOF_LONGLONG 8
#define SIZEOF_PTR 8

#define HEADER_RESERVED_BITS 0
#define CAML_SAFE_STRING 1
#define FLAT_FLOAT_ARRAY 1
#define NO_NAKED_POINTERS 1

/* What the C compiler and its assembler can do. */
#define ASM_CFI_SUPPORTED 1
#define FUNCTION_SECTIONS 1
#define SUPPORTS_TREE_VECTORIZE 1
#define WITH_FRAME_POINTERS 1

#endif
