#include "textflag.h"

#define REPEATED(name, word) \
	DATA name+0(SB)/8, word; \
	DATA name+8(SB)/8, word; \
	GLOBL name(SB), RODATA|NOPTR, $16

REPEATED(quotes<>, $0x2222222222222222)
REPEATED(slashes<>, $0x5c5c5c5c5c5c5c5c)
REPEATED(controls<>, $0x1f1f1f1f1f1f1f1f)

// HALF sets a bit for each stop among the 16 bytes at an offset from SI+AX.
#define HALF(from, bits) \
	MOVOU    from(SI)(AX*1), X3; \
	MOVO     X3, X4; \
	MOVO     X3, X5; \
	PMINUB   X2, X5; \
	PCMPEQB  X3, X5; \
	PCMPEQB  X0, X3; \
	PCMPEQB  X1, X4; \
	POR      X4, X3; \
	POR      X5, X3; \
	PMOVMSKB X3, bits

// func stopSSE2(text *byte, n int) int
TEXT ·stopSSE2(SB), NOSPLIT, $0-24
	MOVQ  text+0(FP), SI
	MOVQ  n+8(FP), DI
	LEAQ  -32(DI), DX
	MOVOU quotes<>(SB), X0
	MOVOU slashes<>(SB), X1
	MOVOU controls<>(SB), X2
	MOVQ  $-32, AX

block:
	ADDQ $32, AX
	CMPQ AX, DX
	JGT  none
	HALF(0, BX)
	HALF(16, CX)
	SHLL $16, CX
	ORL  CX, BX
	JZ   block
	BSFL BX, BX
	ADDQ BX, AX
	MOVQ AX, ret+16(FP)
	RET

none:
	MOVQ DI, ret+16(FP)
	RET
