; Clears what compiled C++ may have left behind: the registers that a call may clobber, and the dead stack.
%include "abi.inc"

; CURSOR walks down the stack. On Windows rsp stays put, as in a stack probe: moving it would need a frame register,
; saved in the very bytes to be cleared. Nothing is read back, so it does no harm that the system may write there.
%ifdef ABI_WIN64
    %define CURSOR           r9
    %define BYTES            rcx
    %assign VOLATILE_VECTORS 6
%else
    %define CURSOR           rsp
    %define BYTES            rdi
    %assign VOLATILE_VECTORS 16
%endif

; ZERO_STACK encoding, bytes
;   in        register 0 is zero
%macro ZERO_STACK 2
    %assign %%offset 0
    %ifidn %1, sse
        %rep %2 / 16
            movups      [CURSOR + %%offset], xmm0
            %assign %%offset %%offset + 16
        %endrep
    %else
        %rep %2 / 32
            vmovups     [CURSOR + %%offset], ymm0
            %assign %%offset %%offset + 32
        %endrep
    %endif
%endmacro

; void aesni_scrub_<encoding>(size_t stack_bytes)
;   in        stack_bytes: how far below the caller's frame to clear; a multiple of 128, not 0
%macro SCRUB 1
    ROUTINE_BEGIN aesni_scrub_%1
    WIPE_VECTORS %1, VOLATILE_VECTORS
    %ifdef ABI_WIN64
        mov         CURSOR, rsp
    %else
        mov         rax, rsp
    %endif
    mov         rdx, rsp
    sub         rdx, BYTES
    ; Both ends are cleared where they lie, and the rest with aligned stores, which take half as long.
    sub         CURSOR, 32
    ZERO_STACK  %1, 32
    add         CURSOR, 32
    and         CURSOR, -32
    jmp         %%test
%%deeper:
    sub         CURSOR, 128             ; a step at a time, so that Windows' guard page is met in order
    ZERO_STACK  %1, 128
%%test:
    lea         r8, [CURSOR - 128]
    cmp         r8, rdx
    ja          %%deeper
    mov         CURSOR, rdx
    ZERO_STACK  %1, 128
    %ifndef ABI_WIN64
        mov         rsp, rax
    %endif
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
    ROUTINE_END
%endmacro

CODE_SECTION
SCRUB sse
SCRUB vex
SCRUB evex
