; The C library's memory functions, for the emulator.
%include "abi.inc"

global memcpy, memmove, memset, memcmp
CODE_SECTION

memmove:
    mov         rax, rdi
    sub         rax, rsi
    cmp         rax, rdx
    jae         memcpy                  ; the target does not start inside the source
    mov         rax, rdi
    lea         rsi, [rsi + rdx - 1]
    lea         rdi, [rdi + rdx - 1]
    mov         rcx, rdx
    std
    rep movsb
    cld
    ret

memcpy:
    mov         rax, rdi
    mov         rcx, rdx
    shr         rcx, 3
    rep movsq
    mov         ecx, edx
    and         ecx, 7
    rep movsb
    ret

memset:
    mov         r8, rdi
    mov         eax, esi
    mov         rcx, rdx
    rep stosb
    mov         rax, r8
    ret

memcmp:
    xor         eax, eax
    mov         rcx, rdx
    repe cmpsb
    seta        al
    sbb         eax, 0
    ret
