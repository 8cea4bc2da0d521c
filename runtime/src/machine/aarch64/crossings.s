// The crossings between OCaml code and the runtime, on aarch64.
//
// In OCaml's convention, integer arguments and results are in x2 to x7, and a function pops its stack arguments, which
// are padded to 16 bytes. A handler finds its exception in x0, and x21 is the allocation pointer. OCaml code keeps
// nothing in x19 to x28 across a call of OCaml code, and nothing in x16 and x17 across any call.

// Overflows the stack now, if the runtime might otherwise do so in the middle of its work.
.macro probe_stack
    sub x16, sp, {stack_reserve}
    ldr x16, [x16]
.endm

.macro leave_ocaml
    probe_stack
    take_state x16
    str x21, [x16, {young}]
    str x29, [x16, {exit_frame}]
.endm

.macro take_allocation_pointer
    take_state x16
    ldr x21, [x16, {young}]
.endm

// Applies `stp` or `ldp` to the registers that C code may change.
.macro on_scratch_registers move
    \move x0, x1, [sp]
    \move x2, x3, [sp, 16]
    \move x4, x5, [sp, 32]
    \move x6, x7, [sp, 48]
    \move x8, x9, [sp, 64]
    \move x10, x11, [sp, 80]
    \move x12, x13, [sp, 96]
    \move x14, x15, [sp, 112]
    \move d0, d1, [sp, 128]
    \move d2, d3, [sp, 144]
    \move d4, d5, [sp, 160]
    \move d6, d7, [sp, 176]
    \move d16, d17, [sp, 192]
    \move d18, d19, [sp, 208]
    \move d20, d21, [sp, 224]
    \move d22, d23, [sp, 240]
    \move d24, d25, [sp, 256]
    \move d26, d27, [sp, 272]
    \move d28, d29, [sp, 288]
    \move d30, d31, [sp, 304]
.endm

.macro save_scratch_registers
    sub sp, sp, 320
    on_scratch_registers stp
.endm

.macro restore_scratch_registers
    on_scratch_registers ldp
    add sp, sp, 320
.endm

// The same for those that it must keep, just below the frame pointer.
.macro on_kept_registers move
    \move x19, x20, [x29, -16]
    \move x21, x22, [x29, -32]
    \move x23, x24, [x29, -48]
    \move x25, x26, [x29, -64]
    \move x27, x28, [x29, -80]
    \move d8, d9, [x29, -96]
    \move d10, d11, [x29, -112]
    \move d12, d13, [x29, -128]
    \move d14, d15, [x29, -144]
.endm

.macro jump_to_handler
    take_state x16
    ldr x9, [x16, {handler}]
    ldr x10, [x9, {handler_previous}]
    str x10, [x16, {handler}]
    ldr x11, [x9, {handler_code}]
    ldr x29, [x9, {handler_frame}]
    ldr x10, [x9, {handler_stack}]
    mov sp, x10
    br x11
.endm

// It gives the result in the registers of both conventions, so that the assembly can end by jumping here.
function caml_call_c
    enter_frame
    leave_ocaml
    mov x9, x0
    mov x0, x1
    mov x1, x2
    mov x2, x3
    mov x3, x4
    mov x4, x5
    mov x5, x6
    mov x6, x7
    blr x9
    mov x2, x0
    take_allocation_pointer
    leave_frame
    ret
end_function caml_call_c

function caml_call_c_with_stack
    enter_frame
    leave_ocaml
    mov x9, x0
    mov x10, x1
    add x11, x2, 1
    and x11, x11, -2
    sub sp, sp, x11, lsl 3
    add x11, x10, 64
    b 3f
2:  ldr x12, [x11, x2, lsl 3]
    str x12, [sp, x2, lsl 3]
3:  subs x2, x2, 1
    b.pl 2b
    ldp x0, x1, [x10]
    ldp x2, x3, [x10, 16]
    ldp x4, x5, [x10, 32]
    ldp x6, x7, [x10, 48]
    blr x9
    take_allocation_pointer
    leave_frame
    ret
end_function caml_call_c_with_stack

function caml_collect_and_reserve
    enter_frame
    leave_ocaml
    save_scratch_registers
    bl {collect_and_reserve}
    take_allocation_pointer
    restore_scratch_registers
    leave_frame
    ret
end_function caml_collect_and_reserve

// With the nurseries' start in x17, makes x16 zero if a register holds a young block, or a field of one.
.macro test_young register
    eor x16, \register, x17
    ror x16, x16, 1
    lsr x16, x16, {nursery_area_bits} - 1
.endm

// (field, value), before the store: `remembered::before_store`.
function caml_remember_field
    adrp x17, {nursery_area}
    ldr x17, [x17, :lo12:{nursery_area}]
    test_young x0
    cbz x16, 2f
    ldr x16, [x0]
    test_young x16
    cbz x16, 2f
    test_young x1
    take_state x17
    cbz x16, 4f
    tbnz x1, 0, 2f
    ldr x16, [x17, {barrier}]
    tbz x16, 63, 2f
4:  ldr x16, [x17, {remembered_next}]
    ldr x17, [x17, {remembered_end}]
    cmp x16, x17
    b.eq 3f
    str x0, [x16], 8
    take_state x17
    str x16, [x17, {remembered_next}]
2:  ret
3:  enter_frame
    probe_stack
    save_scratch_registers
    bl {remember}
    restore_scratch_registers
    leave_frame
    ret
end_function caml_remember_field

// (handler, code), in OCaml's convention.
function caml_push_handler
    take_state x16
    ldr x9, [x16, {handler}]
    str x9, [x2, {handler_previous}]
    str x29, [x2, {handler_frame}]
    mov x9, sp
    str x9, [x2, {handler_stack}]
    str x3, [x2, {handler_code}]
    str x2, [x16, {handler}]
    ret
end_function caml_push_handler

.macro tracing_raise name, continues
function \name
    adrp x9, {records_backtraces}
    ldrb w9, [x9, :lo12:{records_backtraces}]
    cbnz w9, 2f
    jump_to_handler
2:  enter_frame
    leave_ocaml
    mov x19, x0
    mov w1, \continues
    bl {record_backtrace}
    mov x0, x19
    jump_to_handler
end_function \name
.endm

tracing_raise caml_raise_new, 0
tracing_raise caml_raise_again, 1

function caml_raise_untraced
    jump_to_handler
end_function caml_raise_untraced

function caml_raise_division
    take_address x0, caml_exn_Division_by_zero
    b caml_raise_new
end_function caml_raise_division

function caml_raise_from_runtime
    take_allocation_pointer
    jump_to_handler
end_function caml_raise_from_runtime

function caml_raise_bounds
    take_address x0, {index_out_of_bounds}
    b caml_call_c
end_function caml_raise_bounds

// (closure, arguments, count, top of the stack to use or 0): gives the result in x0 and 0 in x1, or an exception in x0
// and 1 in x1.
function caml_enter_ocaml
    enter_frame
    sub sp, sp, 144
    on_kept_registers stp
    .irp n, 19, 21, 23, 25, 27
    .cfi_offset \n, -32 - 8 * (\n - 19)
    .cfi_offset \n + 1, -24 - 8 * (\n - 19)
    .endr
    cbz x3, 2f
    mov sp, x3
2:  sub sp, sp, {handler_size}
    take_allocation_pointer
    take_buffer
    str x0, [x10, x2, lsl 3]
    mov x19, x2
2:  subs x2, x2, 1
    ldr x0, [x1, x2, lsl 3]
    str x0, [x10, x2, lsl 3]
    b.ne 2b
    mov x2, sp
    adr x3, 4f
    bl caml_push_handler
    mov x9, x19
    bl caml_apply_buffered
    .globl caml_return_to_runtime
caml_return_to_runtime:
    take_state x16
    ldr x9, [sp, {handler_previous}]
    str x9, [x16, {handler}]
    mov x0, x2
    mov x1, 0
    b 3f
4:  take_state x16
    mov x1, 1
3:  str x21, [x16, {young}]
    on_kept_registers ldp
    leave_frame
    ret
end_function caml_enter_ocaml
