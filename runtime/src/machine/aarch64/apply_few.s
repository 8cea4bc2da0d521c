// Application where all the arguments and the closure fit in registers, which needs no buffer. Each case of the general
// code is written out for each number of arguments.

// Emits `before REGISTER after`, with the register of this argument.
.macro on_argument index, before, after
    .irp n, 2, 3, 4, 5, 6, 7
    .if \n - 2 == (\index)
    \before x\n \after
    .endif
    .endr
.endm

// Calls the closure in x0 with its `arity` arguments, and applies the result to the rest.
.macro apply_in_two_steps count, arity
    enter_frame
    sub sp, sp, (\count - \arity + 2) / 2 * 16
    mov x9, \count - \arity
    stur x9, [x29, -8]
    .irp index, 0, 1, 2, 3
    .if \index < \count - \arity
    on_argument \arity+\index, stur, ", [x29, -16 - 8 * \index]"
    .endif
    .endr
    on_argument \arity, mov, ", x0"
    .if \arity == 1
    ldr x11, [x0]
    .else
    ldr x11, [x0, {full_entry}]
    .endif
    blr x11
    on_argument \count-\arity, mov, ", x2"
    .irp index, 0, 1, 2, 3
    .if \index < \count - \arity
    on_argument \index, ldur, ", [x29, -16 - 8 * \index]"
    .endif
    .endr
    leave_frame
    .irp rest, 2, 3, 4
    .if \count - \arity == \rest
    b caml_apply_\rest
    .endif
    .endr
    .if \count - \arity == 1
    ldr x11, [x3]
    br x11
    .endif
.endm

// Makes the partial application of the closure in x0, whose arity is in x9, unless that needs the general code.
.macro apply_too_few count
    cmp x9, {few}
    b.hi 5f
    take_state x10
    ldr x10, [x10, {floor}]
    sub x11, x21, 8 * (\count + 5)
    cmp x11, x10
    b.lo 5f
    ldr x11, [x0, {full_entry}]
    take_address x10, caml_partial_entries
    take_address x12, caml_partial_entries_end
    cmp x11, x10
    b.lo 3f
    cmp x11, x12
    b.lo 5f
3:  sub x21, x21, 8 * (\count + 4)
    str x0, [x21, 24]
    .irp index, 0, 1, 2, 3
    .if \index < \count
    on_argument \index, str, ", [x21, 32 + 8 * \index]"
    .endif
    .endr
    sub x9, x9, \count
    take_address x11, caml_partial_few_entries
    add x10, x9, (\count - 1) * ({few} - 1)
    sub x10, x10, 1
    mov x12, {few_entry_size}
    madd x11, x10, x12, x11
    cmp x9, 1
    b.ne 4f
    mov x10, {closure_header} + (\count + 3) * {size_unit}
    stp x10, x11, [x21]
    mov x10, {unary_info} & 0xffff
    movk x10, {unary_info} >> 48, lsl 48
    str x10, [x21, 16]
    add x2, x21, 8
    ret
4:  mov x2, x21
    mov x10, {closure_header} + (\count + 4) * {size_unit}
    take_address x12, caml_apply_1
    stp x10, x12, [x21, -8]!
    mov x10, {info_without_arity}
    orr x10, x10, x9, lsl 56
    stp x10, x11, [x21, 16]
    ret
5:  mov x9, \count
    b .Lapply
.endm

.macro apply_few count
    .balign 16
    .globl caml_apply_\count
caml_apply_\count:
    on_argument \count, "mov x0,"
    ldrsb x9, [x0, {arity_byte}]
    .if \count > 1
    cmp x9, \count
    b.gt 2f
    b.lt 6f
    ldr x11, [x0, {full_entry}]
    br x11
6:
    .irp arity, 2, 3, 4
    .if \arity < \count
    cmp x9, \arity
    b.ne 7f
    apply_in_two_steps \count, \arity
7:
    .endif
    .endr
    apply_in_two_steps \count, 1
    .endif
2:  apply_too_few \count
.endm

// The entry of a partial application that holds some arguments and lacks others.
.macro partial_few_entry held, lacking
    .balign {few_entry_size}
    .if \held + \lacking <= {few}
    .if \lacking > 1
    on_argument \lacking, "add x0,", ", 8"
    .else
    mov x0, x3
    .endif
    .irp index, 3, 2, 1, 0
    .if \index < \lacking
    on_argument \index, "mov x11,"
    on_argument \held+\index, mov, ", x11"
    .endif
    .endr
    .irp index, 0, 1, 2, 3
    .if \index < \held
    on_argument \index, ldr, ", [x0, 24 + 8 * \index]"
    .endif
    .endr
    ldr x0, [x0, 16]
    on_argument \held+\lacking, mov, ", x0"
    ldr x11, [x0, {full_entry}]
    br x11
    .else
    udf 0
    .endif
.endm
