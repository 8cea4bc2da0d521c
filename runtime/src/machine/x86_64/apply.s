# Applying a closure to a number of arguments that may differ from its arity.
#
# The arguments move to the thread's buffer, where they can be regrouped, and back. Meanwhile r10 points at the first, eax
# counts them, and the closure follows the last. Nothing in the buffer outlives the next call of OCaml code.

.macro buffer_arguments
    mov r10, fs:[caml_state@tpoff + {arguments_middle}]
    mov [r10], rdi
    mov [r10 + 8], rsi
    mov [r10 + 16], rdx
    mov [r10 + 24], rcx
    mov [r10 + 32], r8
    mov [r10 + 40], r9
    cmp eax, 5
    jbe 7f
    pop r11
    mov ecx, 6
8:  pop [r10 + 8 * rcx]
    inc ecx
    cmp ecx, eax
    jbe 8b
    test al, 1
    jnz 9f
    pop rcx
9:  push r11
7:
.endm

# Passes the buffer to the entry in r11, as a tail call.
.macro jump_with_buffer
    cmp eax, 5
    ja 8f
7:  load_arguments
    jmp r11
8:  pop rdx
    test al, 1
    jnz 9f
    push rax
9:  push [r10 + 8 * rax]
    dec eax
    cmp eax, 5
    ja 9b
    push rdx
    jmp 7b
.endm

.macro apply_entry count
    .globl caml_apply_\count
caml_apply_\count:
    mov eax, \count
    jmp .Lapply
.endm

function caml_apply
.Lapply:
    buffer_arguments
    .globl caml_apply_buffered
caml_apply_buffered:
    mov rdi, [r10 + 8 * rax]
    movsx ecx, byte ptr [rdi + {arity_byte}]
    cmp ecx, 1
    jg 2f
    mov ecx, 1
    mov r11, [rdi]
    jmp 3f
2:  mov r11, [rdi + {full_entry}]
3:  cmp eax, ecx
    ja .Ltoo_many
    jb .Ltoo_few
    jump_with_buffer

# The runtime takes over if the nursery is full, the function is itself a partial application, or it has few arguments.
.Ltoo_few:
    cmp ecx, {few}
    jbe 5f
    lea rsi, [rip + caml_partial_entries_end]
    cmp r11, rsi
    lea rsi, [rip + caml_partial_entries]
    jae 2f
    cmp r11, rsi
    jae 5f
2:  imul rdx, rax, -8
    lea rdx, [r15 + rdx - 40]
    cmp rdx, fs:[caml_state@tpoff + {floor}]
    jb 5f
    sub ecx, eax
    imul r11d, ecx, {partial_entry_size}
    lea r11, [rsi + r11 - {partial_entry_size}]
    lea esi, [rax + 3]
    mov [rdx + 32], rdi
2:  mov rdi, [r10 + 8 * rax - 8]
    mov [rdx + 32 + 8 * rax], rdi
    dec eax
    jnz 2b
    cmp ecx, 1
    jne 3f
    add rdx, 8
    movabs rcx, {unary_info}
    jmp 4f
3:  mov [rdx + 24], r11
    lea r11, [rip + caml_apply_1]
    shl rcx, 56
    or rcx, {info_without_arity}
    inc esi
4:  imul esi, esi, {size_unit}
    or esi, {closure_header}
    mov [rdx], rsi
    mov [rdx + 8], r11
    mov [rdx + 16], rcx
    mov r15, rdx
    lea rax, [rdx + 8]
    ret
5:  lea rdi, [rip + {apply_partially}]
    mov rsi, r10
    mov edx, eax
    jmp caml_call_c

.Lcall_with_buffer:
    jump_with_buffer

# The surplus waits in a counted frame: a count, and that many values below it. The collector knows such a frame by a
# return address within this function.
.Ltoo_many:
    enter_frame
    sub eax, ecx
    push rax
    lea rsi, [r10 + 8 * rcx]
    xor edx, edx
2:  push [rsi + 8 * rdx]
    inc edx
    cmp edx, eax
    jb 2b
    and rsp, -16
    mov [rsi], rdi
    mov eax, ecx
    call .Lcall_with_buffer
    mov r10, fs:[caml_state@tpoff + {arguments_middle}]
    mov rcx, [rbp - 8]
    mov [r10 + 8 * rcx], rax
    lea rsi, [rbp - 8]
    xor eax, eax
2:  sub rsi, 8
    mov rdx, [rsi]
    mov [r10 + 8 * rax], rdx
    inc eax
    cmp eax, ecx
    jb 2b
    leave_frame
    jmp caml_apply_buffered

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
    mov r10, fs:[caml_state@tpoff + {arguments_middle}]
    movsx eax, byte ptr [rsi + {arity_byte}]
    neg eax
    mov [r10 + 8 * rax], rsi
    mov r11, [rsi + {full_entry}]
    mov ecx, eax
2:  mov rdx, [rdi + 8 * rcx - 8]
    mov [r10 + 8 * rcx - 8], rdx
    dec ecx
    jnz 2b
    jump_with_buffer
end_function caml_apply_tuple

# The full entries of partial applications, at equal distances: by the number of arguments that they lack, and then,
# for functions of few arguments, by the numbers held and lacking.
# The environment of a partial application is the function and then the arguments so far.
function caml_partial_entries
.irp lacking, 1, 2, 3, 4, 5
    .balign {partial_entry_size}
    jmp .Llacks_\lacking
.endr
.set .Lcount, {few} + 1
.rept {max_arity} - {few}
    .balign {partial_entry_size}
    mov eax, offset .Lcount
    jmp .Llacks_several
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

.irp lacking, 1, 2, 3, 4, 5
    partial_lacking_few \lacking
.endr

.Llacks_one:
    mov r10, fs:[caml_state@tpoff + {arguments_middle}]
    mov [r10], rdi
    mov eax, 1
    add rsi, 16
    jmp .Lprepend

.Llacks_several:
    buffer_arguments
    mov rsi, [r10 + 8 * rax]
    add rsi, 24
.Lprepend:
    mov rdx, [rsi]
    mov [r10 + 8 * rax], rdx
    mov r11, [rdx + {full_entry}]
    movzx ecx, byte ptr [rdx + {arity_byte}]
    sub ecx, eax
    add eax, ecx
2:  mov rdx, [rsi + 8 * rcx]
    sub r10, 8
    mov [r10], rdx
    dec ecx
    jnz 2b
    jump_with_buffer
end_function caml_partial_entries
