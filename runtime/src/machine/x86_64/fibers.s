# Starting, suspending and resuming fibers. `fibers.rs` has the design, and copies the frames.
#
# The four entries have OCaml's convention and take no lasting stack. In between, rbp and rsp are the two ends of a base.

# Makes a base of an empty frame, with the cases in rdi.
.macro push_base frozen
    probe_stack
    push 2
    push rdi
    push \frozen
    push fs:[caml_state@tpoff + {fiber}]
    lea rax, [rip + .Lfiber_raised]
    push rax
    lea rax, [rbp - {base_size}]
    push rax
    push rbp
    push fs:[caml_state@tpoff + {handler}]
    mov fs:[caml_state@tpoff + {handler}], rsp
    mov fs:[caml_state@tpoff + {fiber}], rsp
.endm

# Unlinks the base, and leaves one of its cases in a register.
.macro unlink_base case, register
    mov rcx, [rsp + {handler_previous}]
    mov fs:[caml_state@tpoff + {handler}], rcx
    mov rcx, [rsp + {base_parent}]
    mov fs:[caml_state@tpoff + {fiber}], rcx
    mov \register, [rsp + {base_cases}]
    mov \register, [\register + 8 * \case]
.endm

# Ends the fiber, and passes rax to one of its cases.
.macro finish_with case
    mov rdi, rax
    unlink_base \case, rsi
    .cfi_remember_state
    leave_frame
    jmp [rsi]
    .cfi_restore_state
.endm

# Takes the first chunk off the base into r12, and makes room for it. The base is then at r13.
.macro make_room_for_chunk
    mov r13, rsp
    mov r12, [r13 + {base_frozen}]
    mov r14, [r12 + {chunk_next}]
    mov [r13 + {base_frozen}], r14
    mov r14, [r12 - 8]
    shr r14, {size_shift}
    neg r14
    lea rsp, [r13 + 8 * r14 + {chunk_description_size}]
.endm

# Leaves the innermost frame's pointer in rax and its return address in rdx.
.macro thaw_chunk thaw={thaw}
    mov rdi, r12
    mov rsi, r13
    sub rsp, {copy_step}
    call \thaw
    add rsp, {copy_step}
.endm

# Replaces the continuation in rsi with its frames, which it loses. Only another domain could come in between.
.macro take_frames
    mov ecx, 1
    cmp byte ptr [rip + {any_domain_was_spawned}], 0
    jne 6f
    mov rax, [rsi + {continuation_frozen}]
    mov [rsi + {continuation_frozen}], rcx
    jmp 7f
6:  mov eax, ecx
    xchg [rsi + {continuation_frozen}], rax
7:  cmp rax, rcx
    je caml_fiber_already_resumed
    mov rsi, rax
.endm

# Makes a base for the arguments of `caml_fiber_resume`, and thaws a chunk on it. Leaves its return address in rdx.
.macro thaw_with_value
    push_base rsi
    mov rbx, rdx
    make_room_for_chunk
    thaw_chunk
    mov rbp, rax
    mov rax, rbx
.endm

# (cases, function, argument)
function caml_fiber_start
    enter_frame
    push_base 1
    mov rdi, rdx
    call [rsi]
    .globl caml_fiber_return
caml_fiber_return:
    cmp qword ptr [rsp + {base_frozen}], 1
    jne 2f
    finish_with 0

    # A worker may be returning several values to the next chunk.
2:  make_room_for_chunk
    sub rsp, {copy_step}
    save_scratch_registers
    thaw_chunk {thaw_next}
    mov r12, rax
    mov r13, rdx
    restore_scratch_registers
    add rsp, {copy_step}
    mov rbp, r12
    jmp r13

.Lfiber_raised:
    mov byte ptr fs:[caml_state@tpoff + {continues_backtrace}], 1
    mov rbx, rax
    cmp qword ptr [rsp + {base_frozen}], 1
    jne 3f
    finish_with 1

3:  mov fs:[caml_state@tpoff + {handler}], rsp
.Lraise_in_chunk:
    make_room_for_chunk
    thaw_chunk
    mov rbp, rax
    push rdx
    mov rdi, rbx
    jmp caml_raise_new
end_function caml_fiber_start

# (effect, inner continuation)
#
# The processor expects the next return to go to the code that performed. So the base stays, as an empty counted frame
# that calls the case and leaves by a jump, which is predicted on its own. Such a frame just beneath is used again, so
# that a case which ends in a tail call takes no stack. Its second word says whether the case has returned to resume.
function caml_fiber_perform
    enter_frame
    leave_ocaml
    call {capture}
    mov r15, fs:[caml_state@tpoff + {young}]
    mov rdi, rax
    mov rsi, rdx
    mov rsp, fs:[caml_state@tpoff + {fiber}]
    lea rbp, [rsp + {base_size}]
    unlink_base 2, rdx
    lea rax, [rip + caml_fiber_case_return]
    cmp rax, [rbp + 8]
    cmove rbp, [rbp]
    mov rsp, rbp
    push 0
    push 0
    call caml_apply_2
    .globl caml_fiber_case_return
caml_fiber_case_return:
    cmp qword ptr [rbp - 16], 0
    jne 2f
    .cfi_remember_state
    leave_frame
    pop rcx
    .cfi_def_cfa_offset 0
    .cfi_register rip, rcx
    jmp rcx
    .cfi_restore_state

2:  mov rsp, rbp
    thaw_with_value
    push rdx
    ret
end_function caml_fiber_perform

# (cases, continuation, value)
#
# If a case has come here by a tail call, the processor expects a return to its frame and then one to the code that
# performed. Making both keeps its predictions in step with the fiber's calls.
function caml_fiber_resume
    take_frames
    lea rax, [rip + caml_fiber_case_return]
    cmp rax, [rsp]
    jne 2f
    mov [rbp - 16], rax
    ret
2:  enter_frame
    thaw_with_value
    jmp rdx
end_function caml_fiber_resume

# (cases, continuation, exception)
function caml_fiber_resume_raising
    take_frames
    enter_frame
    push_base rsi
    mov rbx, rdx
    jmp .Lraise_in_chunk
end_function caml_fiber_resume_raising

function caml_fiber_already_resumed
    lea rdi, [rip + {already_resumed}]
    jmp caml_call_c
end_function caml_fiber_already_resumed
