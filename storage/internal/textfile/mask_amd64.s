#include "textflag.h"

// HALF stores the 32 bits for the bytes at an offset from SI.
#define HALF(from, to) \
	VMOVDQU   from(SI), Y5; \
	VPCMPEQB  Y0, Y5, Y6; \
	VPCMPEQB  Y1, Y5, Y7; \
	VPOR      Y7, Y6, Y6; \
	VPCMPEQB  Y2, Y5, Y7; \
	VPOR      Y7, Y6, Y6; \
	VPCMPEQB  Y3, Y5, Y7; \
	VPOR      Y7, Y6, Y6; \
	VPCMPEQB  Y4, Y5, Y7; \
	VPOR      Y7, Y6, Y6; \
	VPMOVMSKB Y6, AX; \
	MOVL      AX, to(DI)

// func maskAVX2(dst *uint64, text *byte, words int, wanted *[5]byte)
TEXT ·maskAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ words+16(FP), CX
	MOVQ wanted+24(FP), AX
	VPBROADCASTB 0(AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y2
	VPBROADCASTB 3(AX), Y3
	VPBROADCASTB 4(AX), Y4

word:
	HALF(0, 0)
	HALF(32, 4)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  word
	VZEROUPPER
	RET
