# What the assembly of every processor shares.

.macro function name
    .pushsection .text.\name, "ax"
    .balign 16
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

# Each thread's record.
.pushsection .tbss.caml_state, "awT", @nobits
.balign 64
.globl caml_state
.type caml_state, @tls_object
.size caml_state, {state_size}
caml_state: .zero {state_size}
.popsection
