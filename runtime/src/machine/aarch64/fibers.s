// Starting, suspending and resuming fibers. `fibers.rs` has the design, and copies the frames.
//
// The four entries have OCaml's convention and take no lasting stack. In between, x29 and sp are the two ends of a base.

// Makes a base of an empty frame, with the cases in x2.
.macro push_base frozen
    probe_stack
    take_state x16
    sub sp, x29, {base_size}
    mov x9, sp
    mov x10, 2
    stur x10, [x29, -8]
    str x2, [sp, {base_cases}]
    str \frozen, [sp, {base_frozen}]
    ldr x10, [x16, {fiber}]
    str x10, [sp, {base_parent}]
    take_address x10, .Lfiber_raised
    str x10, [sp, {handler_code}]
    str x9, [sp, {handler_stack}]
    str x29, [sp, {handler_frame}]
    ldr x10, [x16, {handler}]
    str x10, [sp, {handler_previous}]
    str x9, [x16, {handler}]
    str x9, [x16, {fiber}]
.endm

// Unlinks the base, and leaves one of its cases in a register.
.macro unlink_base case, register
    take_state x16
    ldr x9, [sp, {handler_previous}]
    str x9, [x16, {handler}]
    ldr x9, [sp, {base_parent}]
    str x9, [x16, {fiber}]
    ldr \register, [sp, {base_cases}]
    ldr \register, [\register, 8 * \case]
.endm

// Ends the fiber and passes x2 to one of its cases, unless it has more chunks.
.macro finish_or case, otherwise
    ldr x9, [sp, {base_frozen}]
    cmp x9, 1
    b.ne \otherwise
    unlink_base \case, x3
    .cfi_remember_state
    leave_frame
    ldr x11, [x3]
    br x11
    .cfi_restore_state
.endm

// Takes the first chunk off the base into x20, and makes room for it. The base is then at x22.
.macro make_room_for_chunk
    mov x22, sp
    ldr x20, [x22, {base_frozen}]
    ldr x16, [x20, {chunk_next}]
    str x16, [x22, {base_frozen}]
    ldur x16, [x20, -8]
    lsr x16, x16, {size_shift}
    add x17, x22, {chunk_description_size}
    sub sp, x17, x16, uxtx 3
.endm

// Leaves the innermost frame's pointer in x29 and its return address in x30.
.macro thaw_chunk thaw={thaw}
    mov x0, x20
    mov x1, x22
    sub sp, sp, {copy_step}
    bl \thaw
    add sp, sp, {copy_step}
    mov x29, x0
    mov x30, x1
.endm

// Replaces the continuation in x3 with its frames, which it loses. Only another domain could come in between.
.macro take_frames
    add x9, x3, {continuation_frozen}
    mov x10, 1
    adrp x11, {any_domain_was_spawned}
    ldrb w11, [x11, :lo12:{any_domain_was_spawned}]
    cbnz w11, 6f
    ldr x3, [x9]
    str x10, [x9]
    b 7f
6:  ldaxr x3, [x9]
    stlxr w11, x10, [x9]
    cbnz w11, 6b
7:  cmp x3, x10
    b.ne 8f
    take_address x0, {already_resumed}
    b caml_call_c
8:
.endm

// Makes a base for the arguments of `caml_fiber_resume`, and thaws a chunk on it.
.macro thaw_with_value
    push_base x3
    mov x19, x4
    make_room_for_chunk
    thaw_chunk
    mov x2, x19
.endm

// (cases, function, argument)
function caml_fiber_start
    enter_frame
    mov x0, 1
    push_base x0
    mov x2, x4
    ldr x11, [x3]
    blr x11
    .globl caml_fiber_return
caml_fiber_return:
    finish_or 0, 2f

    // A worker may be returning several values to the next chunk.
2:  make_room_for_chunk
    sub sp, sp, {copy_step}
    save_scratch_registers
    thaw_chunk {thaw_next}
    restore_scratch_registers
    add sp, sp, {copy_step}
    br x30

.Lfiber_raised:
    take_state x16
    mov w9, 1
    strb w9, [x16, {continues_backtrace}]
    mov x2, x0
    finish_or 1, 3f

3:  mov x19, x0
    mov x9, sp
    str x9, [x16, {handler}]
.Lraise_in_chunk:
    make_room_for_chunk
    thaw_chunk
    mov x0, x19
    b caml_raise_new
end_function caml_fiber_start

// (effect, inner continuation)
//
// The processor expects the next return to go to the code that performed. So the base stays, as an empty counted frame
// that calls the case and leaves by a jump, which is predicted on its own. Such a frame just beneath is used again, so
// that a case which ends in a tail call takes no stack. Its second word says whether the case has returned to resume.
function caml_fiber_perform
    enter_frame
    leave_ocaml
    mov x0, x2
    mov x1, x3
    bl {capture}
    take_allocation_pointer
    mov x2, x0
    mov x3, x1
    ldr x9, [x16, {fiber}]
    mov sp, x9
    add x29, x9, {base_size}
    unlink_base 2, x4
    adr x9, 3f
    ldp x10, x11, [x29]
    cmp x9, x11
    csel x29, x10, x29, eq
    sub sp, x29, 16
    stp xzr, xzr, [sp]
    bl caml_apply_2
    .globl caml_fiber_case_return
caml_fiber_case_return:
3:  ldur x9, [x29, -16]
    cbnz x9, 2f
    .cfi_remember_state
    leave_frame
    br x30
    .cfi_restore_state

2:  thaw_with_value
    ret
end_function caml_fiber_perform

// (cases, continuation, value)
//
// If a case has come here by a tail call, the processor expects a return to its frame and then one to the code that
// performed. Making both keeps its predictions in step with the fiber's calls.
function caml_fiber_resume
    take_frames
    take_address x9, caml_fiber_case_return
    cmp x9, x30
    b.ne 2f
    stur x9, [x29, -16]
    ret
2:  enter_frame
    thaw_with_value
    br x30
end_function caml_fiber_resume

// (cases, continuation, exception)
function caml_fiber_resume_raising
    take_frames
    enter_frame
    push_base x3
    mov x19, x4
    b .Lraise_in_chunk
end_function caml_fiber_resume_raising
