# The crossings between OCaml code and the runtime, on x86-64.
#
# OCaml's convention is C's, except that a function pops its stack arguments, which are padded to 16 bytes, and that r15
# is the allocation pointer. OCaml code also keeps nothing in rbx and r12 to r14 across a call of OCaml code.

# Overflows the stack now, if the runtime might otherwise do so in the middle of its work.
.macro probe_stack
    test [rsp - {stack_reserve}], eax
.endm

.macro leave_ocaml
    probe_stack
    mov fs:[caml_state@tpoff + {young}], r15
    mov fs:[caml_state@tpoff + {exit_frame}], rbp
.endm

.macro return_to_ocaml
    mov r15, fs:[caml_state@tpoff + {young}]
    leave_frame
    ret
.endm

.macro save_scratch_registers
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push \register
    .endr
    sub rsp, 136
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movsd [rsp + 8 * \n], xmm\n
    .endr
.endm

.macro restore_scratch_registers
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movsd xmm\n, [rsp + 8 * \n]
    .endr
    add rsp, 136
    .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop \register
    .endr
.endm

.macro jump_to_handler
    mov rax, rdi
    mov rcx, fs:[caml_state@tpoff + {handler}]
    mov rdx, [rcx + {handler_previous}]
    mov fs:[caml_state@tpoff + {handler}], rdx
    mov rdx, [rcx + {handler_code}]
    mov rbp, [rcx + {handler_frame}]
    mov rsp, [rcx + {handler_stack}]
    jmp rdx
.endm

function caml_call_c
    enter_frame
    leave_ocaml
    mov rax, rdi
    mov rdi, rsi
    mov rsi, rdx
    mov rdx, rcx
    mov rcx, r8
    mov r8, r9
    call rax
    return_to_ocaml
end_function caml_call_c

function caml_call_c_with_stack
    enter_frame
    leave_ocaml
    mov rax, rdi
    mov r10, rsi
    test dl, 1
    jz 3f
    push rax
    jmp 3f
2:  push [r10 + 48 + 8 * rdx]
3:  dec rdx
    jns 2b
    load_arguments
    call rax
    return_to_ocaml
end_function caml_call_c_with_stack

function caml_collect_and_reserve
    enter_frame
    leave_ocaml
    save_scratch_registers
    call {collect_and_reserve}
    mov r15, fs:[caml_state@tpoff + {young}]
    restore_scratch_registers
    leave_frame
    ret
end_function caml_collect_and_reserve

# Sets the zero flag if rax is a young block, or a field of one.
.macro test_young
    xor rax, [rip + {nursery_area}]
    ror rax, 1
    shr rax, {nursery_area_bits} - 1
.endm

# (field, value), before the store: `remembered::before_store`.
function caml_remember_field
    push rax
    .cfi_adjust_cfa_offset 8
    mov rax, rdi
    test_young
    jz 2f
    mov rax, [rdi]
    test_young
    jz 2f
    mov rax, rsi
    test_young
    jz 4f
    test sil, 1
    jnz 2f
    cmp qword ptr fs:[caml_state@tpoff + {barrier}], 0
    jns 2f
4:
    mov rax, fs:[caml_state@tpoff + {remembered_next}]
    cmp rax, fs:[caml_state@tpoff + {remembered_end}]
    je 3f
    mov [rax], rdi
    add rax, 8
    mov fs:[caml_state@tpoff + {remembered_next}], rax
2:  pop rax
    .cfi_adjust_cfa_offset -8
    ret
3:  pop rax
    enter_frame
    probe_stack
    save_scratch_registers
    call {remember}
    restore_scratch_registers
    leave_frame
    ret
end_function caml_remember_field

function caml_push_handler
    mov rax, fs:[caml_state@tpoff + {handler}]
    mov [rdi + {handler_previous}], rax
    mov [rdi + {handler_frame}], rbp
    lea rax, [rsp + 8]
    mov [rdi + {handler_stack}], rax
    mov [rdi + {handler_code}], rsi
    mov fs:[caml_state@tpoff + {handler}], rdi
    ret
end_function caml_push_handler

.macro tracing_raise name, continues
function \name
    cmp byte ptr [rip + {records_backtraces}], 0
    jne 2f
    jump_to_handler
2:  enter_frame
    leave_ocaml
    mov rbx, rdi
    mov esi, \continues
    call {record_backtrace}
    mov rdi, rbx
    jump_to_handler
end_function \name
.endm

tracing_raise caml_raise_new, 0
tracing_raise caml_raise_again, 1

function caml_raise_untraced
    jump_to_handler
end_function caml_raise_untraced

function caml_raise_division
    lea rdi, [rip + caml_exn_Division_by_zero]
    jmp caml_raise_new
end_function caml_raise_division

function caml_raise_from_runtime
    mov r15, fs:[caml_state@tpoff + {young}]
    jump_to_handler
end_function caml_raise_from_runtime

function caml_raise_bounds
    lea rdi, [rip + {index_out_of_bounds}]
    jmp caml_call_c
end_function caml_raise_bounds

# (closure, arguments, count, top of the stack to use or 0): gives the result in rax and 0 in rdx, or an exception in rax
# and 1 in rdx.
function caml_enter_ocaml
    enter_frame
    .irp register, rbx, r12, r13, r14, r15
    push \register
    .endr
    .cfi_offset rbx, -24
    .cfi_offset r12, -32
    .cfi_offset r13, -40
    .cfi_offset r14, -48
    .cfi_offset r15, -56
    test rcx, rcx
    cmovnz rsp, rcx
    sub rsp, {handler_size}
    and rsp, -16
    mov r15, fs:[caml_state@tpoff + {young}]
    mov r10, fs:[caml_state@tpoff + {arguments_middle}]
    mov [r10 + 8 * rdx], rdi
    mov ebx, edx
2:  mov rax, [rsi + 8 * rdx - 8]
    mov [r10 + 8 * rdx - 8], rax
    dec rdx
    jnz 2b
    mov rdi, rsp
    lea rsi, [rip + 4f]
    call caml_push_handler
    mov eax, ebx
    call caml_apply_buffered
    .globl caml_return_to_runtime
caml_return_to_runtime:
    mov rdx, [rsp + {handler_previous}]
    mov fs:[caml_state@tpoff + {handler}], rdx
    xor edx, edx
    jmp 3f
4:  mov edx, 1
3:  mov fs:[caml_state@tpoff + {young}], r15
    lea rsp, [rbp - 40]
    .irp register, r15, r14, r13, r12, rbx
    pop \register
    .endr
    leave_frame
    ret
end_function caml_enter_ocaml
