// Applying a closure to a number of arguments that may differ from its arity.
//
// The arguments move to the thread's buffer, where they can be regrouped, and back. Meanwhile x10 points at the first, x9
// counts them, and the closure follows the last. Nothing in the buffer outlives the next call of OCaml code.

.macro buffer_arguments
    take_buffer
    stp x2, x3, [x10]
    stp x4, x5, [x10, 16]
    stp x6, x7, [x10, 32]
    mov x12, 6
    b 8f
7:  ldp x0, x1, [sp], 16
    add x13, x10, x12, lsl 3
    stp x0, x1, [x13]
    add x12, x12, 2
8:  cmp x12, x9
    b.ls 7b
.endm

// Passes the buffer to the entry in x11, as a tail call.
.macro jump_with_buffer
    and x12, x9, -2
    b 8f
7:  add x13, x10, x12, lsl 3
    ldp x0, x1, [x13]
    stp x0, x1, [sp, -16]!
    sub x12, x12, 2
8:  cmp x12, 6
    b.hs 7b
    ldp x2, x3, [x10]
    ldp x4, x5, [x10, 16]
    ldp x6, x7, [x10, 32]
    br x11
.endm

.macro apply_entry count
    .globl caml_apply_\count
caml_apply_\count:
    mov x9, \count
    b .Lapply
.endm

function caml_apply
.Lapply:
    buffer_arguments
    .globl caml_apply_buffered
caml_apply_buffered:
    ldr x0, [x10, x9, lsl 3]
    ldrsb x14, [x0, {arity_byte}]
    cmp x14, 1
    b.gt 2f
    mov x14, 1
    ldr x11, [x0]
    b 3f
2:  ldr x11, [x0, {full_entry}]
3:  cmp x9, x14
    b.hi .Ltoo_many
    b.lo .Ltoo_few
.Lcall_with_buffer:
    jump_with_buffer

.Ltoo_few:
    take_address x0, {apply_partially}
    mov x1, x10
    mov x2, x9
    b caml_call_c

// The surplus waits in a counted frame: a count, and that many values below it. The collector knows such a frame by a
// return address within this function.
.Ltoo_many:
    enter_frame
    sub x9, x9, x14
    add x12, x9, 2
    and x12, x12, -2
    sub sp, sp, x12, lsl 3
    stur x9, [x29, -8]
    add x12, x10, x14, lsl 3
    sub x13, x29, 16
2:  ldr x1, [x12], 8
    str x1, [x13], -8
    subs x9, x9, 1
    b.ne 2b
    str x0, [x10, x14, lsl 3]
    mov x9, x14
    bl .Lcall_with_buffer
    take_buffer
    ldur x9, [x29, -8]
    str x2, [x10, x9, lsl 3]
    mov x12, 0
    sub x13, x29, 16
2:  ldr x1, [x13], -8
    str x1, [x10, x12, lsl 3]
    add x12, x12, 1
    cmp x12, x9
    b.lo 2b
    leave_frame
    b caml_apply_buffered

.irp count, 1, 2, 3, 4, 5
    apply_few \count
.endr

.altmacro
.set .Lcount, {few} + 1
.rept {max_arity} - {few}
    apply_entry %.Lcount
    .set .Lcount, .Lcount + 1
.endr
.noaltmacro
    .globl caml_apply_end
caml_apply_end:
end_function caml_apply

function caml_apply_tuple
    take_buffer
    ldrsb x9, [x3, {arity_byte}]
    neg x9, x9
    str x3, [x10, x9, lsl 3]
    ldr x11, [x3, {full_entry}]
    mov x12, x9
2:  subs x12, x12, 1
    ldr x0, [x2, x12, lsl 3]
    str x0, [x10, x12, lsl 3]
    b.ne 2b
    jump_with_buffer
end_function caml_apply_tuple

// The full entries of partial applications, at equal distances: by the number of arguments that they lack, and then,
// for functions of few arguments, by the numbers held and lacking.
// The environment of a partial application is the function and then the arguments so far.
function caml_partial_entries
    b .Llacks_one
.set .Lcount, 2
.rept {max_arity} - 1
    .balign {partial_entry_size}
    mov x9, .Lcount
    b .Llacks_several
    .set .Lcount, .Lcount + 1
.endr

    .balign {few_entry_size}
    .globl caml_partial_few_entries
caml_partial_few_entries:
.irp held, 1, 2, 3, 4
.irp lacking, 1, 2, 3, 4
    partial_few_entry \held, \lacking
.endr
.endr
    .globl caml_partial_entries_end
caml_partial_entries_end:

.Llacks_one:
    take_buffer
    str x2, [x10]
    mov x9, 1
    add x14, x3, 16
    b .Lprepend

.Llacks_several:
    buffer_arguments
    ldr x14, [x10, x9, lsl 3]
    add x14, x14, 24
.Lprepend:
    ldr x0, [x14]
    str x0, [x10, x9, lsl 3]
    ldr x11, [x0, {full_entry}]
    ldrb w13, [x0, {arity_byte}]
    sub x12, x13, x9
    mov x9, x13
2:  ldr x0, [x14, x12, lsl 3]
    str x0, [x10, -8]!
    subs x12, x12, 1
    b.ne 2b
    jump_with_buffer
end_function caml_partial_entries
