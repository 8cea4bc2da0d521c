// What all of the assembly for aarch64 shares.

.macro enter_frame
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa_register x29
.endm

.macro leave_frame
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
.endm

.macro take_address register, symbol
    adrp \register, \symbol
    add \register, \register, :lo12:\symbol
.endm

.macro take_state register
    mrs \register, tpidr_el0
    add \register, \register, :tprel_hi12:caml_state
    add \register, \register, :tprel_lo12_nc:caml_state
.endm

// Points x10 at the thread's buffer for arguments.
.macro take_buffer
    take_state x10
    ldr x10, [x10, {arguments_middle}]
.endm
