# The functions of the C interface that take any number of arguments, which stable Rust cannot define.

# Passes all of its arguments on as a `va_list`: the saved registers, and then the record that `Variadic` describes.
.macro variadic name, target
function \name
    enter_frame
    sub rsp, 208
    mov [rsp], rdi
    mov [rsp + 8], rsi
    mov [rsp + 16], rdx
    mov [rsp + 24], rcx
    mov [rsp + 32], r8
    mov [rsp + 40], r9
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps [rsp + 48 + 16 * \n], xmm\n
    .endr
    lea rdi, [rsp + 176]
    mov dword ptr [rdi], 0
    mov dword ptr [rdi + 4], 48
    lea rax, [rbp + 16]
    mov [rdi + 8], rax
    mov [rdi + 16], rsp
    call \target
    leave_frame
    ret
end_function \name
.endm

variadic caml_alloc_sprintf, {formatted}
variadic caml_ba_alloc_dims, {bigarray_with_dimensions}
variadic caml_fatal_error, {fatal_error}
variadic caml_stat_strconcat, {concatenated}
