; Clears what compiled C++ may have left behind: the registers that a call may clobber, and the dead stack.
%include "abi.inc"

%ifdef ABI_WIN64
    %define BYTES            rcx
    %assign VOLATILE_VECTORS 6
%else
    %define BYTES            rdi
    %assign VOLATILE_VECTORS 16
%endif

; ZERO_STACK encoding, bytes
;   in        register 0 is zero
%macro ZERO_STACK 2
    %assign %%offset 0
    %ifidn %1, sse
        %rep %2 / 16
            movups      [rsp + %%offset], xmm0
            %assign %%offset %%offset + 16
        %endrep
    %else
        %rep %2 / 32
            vmovups     [rsp + %%offset], ymm0
            %assign %%offset %%offset + 32
        %endrep
    %endif
%endmacro

; void aesni_scrub_<encoding>(size_t stack_bytes)
;   in        stack_bytes: how far below the caller's frame to clear; a multiple of 128, not 0
%macro SCRUB 1
    EXPORT(aesni_scrub_%1)
    align 32
aesni_scrub_%1:
    WIPE_VECTORS %1, VOLATILE_VECTORS
    mov         rax, rsp
    mov         rdx, rsp
    sub         rdx, BYTES
    ; Both ends are cleared where they lie, and the rest with aligned stores, which take half as long.
    sub         rsp, 32
    ZERO_STACK  %1, 32
    add         rsp, 32
    and         rsp, -32
    jmp         %%test
%%deeper:
    sub         rsp, 128                ; a step at a time, so that Windows' guard page is met in order
    ZERO_STACK  %1, 128
%%test:
    lea         r8, [rsp - 128]
    cmp         r8, rdx
    ja          %%deeper
    mov         rsp, rdx
    ZERO_STACK  %1, 128
    mov         rsp, rax
    %ifnidn %1, sse
        vzeroupper
    %endif
    %ifndef ABI_WIN64
        xor         esi, esi
    %endif
    xor         ecx, ecx
    xor         r8d, r8d
    xor         r9d, r9d
    xor         r10d, r10d
    xor         r11d, r11d
    ret
%endmacro

CODE_SECTION
SCRUB sse
SCRUB vex
SCRUB evex
