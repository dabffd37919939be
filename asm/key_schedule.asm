; AES key expansion (FIPS 197, 5.2), in SSE encodings that every tier can run.
;
; With the same word in all four columns, ShiftRows changes nothing, so aesenclast gives SubWord and the XOR with the
; round constant. That is several times quicker than aeskeygenassist.
%include "abi.inc"

%define EVEN_KEY  xmm0
%define ODD_KEY   xmm1
%define MIX       xmm2
%define SHIFTED   xmm3
%define ROTATION  xmm4
%define NOTHING   xmm5

CONSTANT_SECTION
rotate_word_3: times 4 db 13, 14, 15, 12
rotate_word_1: times 4 db 5, 6, 7, 4
round_constants:
%assign constant 1
%rep 10
    times 4 dd constant
    %assign constant (constant << 1) ^ (constant >> 7) * 0x11b
%endrep

; ROTATE_AND_SUBSTITUTE key, step
;   out       MIX: SubWord(RotWord(the word of key that ROTATION picks)) ^ Rcon[step], in every column
%macro ROTATE_AND_SUBSTITUTE 2
    movdqa      MIX, %1
    pshufb      MIX, ROTATION
    aesenclast  MIX, [round_constants + 16 * %2]
%endmacro

; NEXT_FOUR_WORDS key
;   in/out    key: each word becomes the XOR of itself, the words before it, and MIX
;   clobbers  SHIFTED
%macro NEXT_FOUR_WORDS 1
    movdqa      SHIFTED, %1
    pslldq      SHIFTED, 4
    pxor        %1, SHIFTED
    movdqa      SHIFTED, %1
    pslldq      SHIFTED, 8
    pxor        %1, SHIFTED
    pxor        %1, MIX
%endmacro

CODE_SECTION

; Each of these reads the key at SOURCE and writes its round keys to TARGET, which is aligned.
KERNEL_BEGIN aesni_expand_key_128, sse
    movdqu      EVEN_KEY, [SOURCE]
    movdqa      ROTATION, [rotate_word_3]
    movdqa      [TARGET], EVEN_KEY
%assign step 0
%rep 10
    ROTATE_AND_SUBSTITUTE EVEN_KEY, step
    NEXT_FOUR_WORDS EVEN_KEY
    %assign step step + 1
    movdqa      [TARGET + 16 * step], EVEN_KEY
%endrep
KERNEL_END sse

; A step makes six words: four in EVEN_KEY and two in the low half of ODD_KEY.
KERNEL_BEGIN aesni_expand_key_192, sse
    movdqu      EVEN_KEY, [SOURCE]
    movq        ODD_KEY, [SOURCE + 16]
    movdqa      ROTATION, [rotate_word_1]
    movdqa      [TARGET], EVEN_KEY
%assign step 0
%rep 8
    movq        [TARGET + 24 * step + 16], ODD_KEY
    ROTATE_AND_SUBSTITUTE ODD_KEY, step
    NEXT_FOUR_WORDS EVEN_KEY
    %assign step step + 1
    movdqu      [TARGET + 24 * step], EVEN_KEY
    %if step < 8
        pshufd      MIX, EVEN_KEY, 0xff
        movdqa      SHIFTED, ODD_KEY
        pslldq      SHIFTED, 4
        pxor        ODD_KEY, SHIFTED
        pxor        ODD_KEY, MIX
    %endif
%endrep
KERNEL_END sse

KERNEL_BEGIN aesni_expand_key_256, sse
    movdqu      EVEN_KEY, [SOURCE]
    movdqu      ODD_KEY, [SOURCE + 16]
    movdqa      ROTATION, [rotate_word_3]
    pxor        NOTHING, NOTHING
    movdqa      [TARGET], EVEN_KEY
%assign step 0
%rep 7
    movdqa      [TARGET + 32 * step + 16], ODD_KEY
    ROTATE_AND_SUBSTITUTE ODD_KEY, step
    NEXT_FOUR_WORDS EVEN_KEY
    %assign step step + 1
    movdqa      [TARGET + 32 * step], EVEN_KEY
    %if step < 7
        pshufd      MIX, EVEN_KEY, 0xff
        aesenclast  MIX, NOTHING
        NEXT_FOUR_WORDS ODD_KEY
    %endif
%endrep
KERNEL_END sse

; Writes the round keys of the equivalent inverse cipher (FIPS 197, 5.3.5) to TARGET, which is aligned and apart from
; KEYS. COUNT is the number of rounds.
KERNEL_BEGIN aesni_invert_key, sse
    shl         COUNT, 4
    movdqa      EVEN_KEY, [KEYS + COUNT]
    sub         COUNT, 16
.round:
    movdqa      [TARGET], EVEN_KEY
    add         TARGET, 16
    aesimc      EVEN_KEY, [KEYS + COUNT]
    sub         COUNT, 16
    jnz         .round
    movdqa      ODD_KEY, [KEYS]
    movdqa      [TARGET], EVEN_KEY
    movdqa      [TARGET + 16], ODD_KEY
KERNEL_END sse
