#include "textflag.h"

// The mixing functions leave their result in Y4. Y15 is all ones.
#define F(b, c, d) VPXOR c, d, Y4; VPAND b, Y4, Y4; VPXOR d, Y4, Y4
#define G(b, c, d) VPANDN c, d, Y6; VPAND b, d, Y4; VPOR Y6, Y4, Y4
#define H(b, c, d) VPXOR c, d, Y4; VPXOR b, Y4, Y4
#define I(b, c, d) VPXOR Y15, d, Y4; VPOR b, Y4, Y4; VPXOR c, Y4, Y4

// The frame holds each word of the blocks, with a lane for each block.
#define STEP(MIX, a, b, c, d, step, word, shift) \
	VPBROADCASTD (4*(step))(DX), Y5;      \
	VPADDD       (32*word)(SP), Y5, Y5;   \
	VPADDD       Y5, a, a;                \
	MIX(b, c, d);                         \
	VPADDD       Y4, a, a;                \
	VPSLLD       $shift, a, Y4;           \
	VPSRLD       $(32-shift), a, a;       \
	VPOR         Y4, a, a;                \
	VPADDD       b, a, a

#define FOUR(MIX, first, w0, w1, w2, w3, s0, s1, s2, s3) \
	STEP(MIX, Y0, Y1, Y2, Y3, first, w0, s0);   \
	STEP(MIX, Y3, Y0, Y1, Y2, first+1, w1, s1); \
	STEP(MIX, Y2, Y3, Y0, Y1, first+2, w2, s2); \
	STEP(MIX, Y1, Y2, Y3, Y0, first+3, w3, s3)

// PAIR loads four words, at AX, of a block and of the fourth after it.
#define PAIR(lane, x, y) \
	MOVQ        (8*lane)(SI), BX;    \
	MOVQ        (8*lane+32)(SI), CX; \
	VMOVDQU     (BX)(AX*1), x;       \
	VINSERTI128 $1, (CX)(AX*1), y, y

#define ADD_TO_STATE(i, y) \
	VPADDD  (32*i)(DI), y, y; \
	VMOVDQU y, (32*i)(DI)

TEXT ·compress(SB), 0, $512-24
	MOVQ state+0(FP), DI
	MOVQ blocks+8(FP), SI
	MOVQ sines+16(FP), DX
	XORQ AX, AX

transpose:
	PAIR(0, X0, Y0)
	PAIR(1, X1, Y1)
	PAIR(2, X2, Y2)
	PAIR(3, X3, Y3)
	VPUNPCKLDQ  Y1, Y0, Y4
	VPUNPCKHDQ  Y1, Y0, Y5
	VPUNPCKLDQ  Y3, Y2, Y6
	VPUNPCKHDQ  Y3, Y2, Y7
	VPUNPCKLQDQ Y6, Y4, Y0
	VPUNPCKHQDQ Y6, Y4, Y1
	VPUNPCKLQDQ Y7, Y5, Y2
	VPUNPCKHQDQ Y7, Y5, Y3
	VMOVDQU     Y0, 0(SP)(AX*8)
	VMOVDQU     Y1, 32(SP)(AX*8)
	VMOVDQU     Y2, 64(SP)(AX*8)
	VMOVDQU     Y3, 96(SP)(AX*8)
	ADDQ        $16, AX
	CMPQ        AX, $64
	JLT         transpose

	VMOVDQU  0(DI), Y0
	VMOVDQU  32(DI), Y1
	VMOVDQU  64(DI), Y2
	VMOVDQU  96(DI), Y3
	VPCMPEQD Y15, Y15, Y15

	FOUR(F, 0, 0, 1, 2, 3, 7, 12, 17, 22)
	FOUR(F, 4, 4, 5, 6, 7, 7, 12, 17, 22)
	FOUR(F, 8, 8, 9, 10, 11, 7, 12, 17, 22)
	FOUR(F, 12, 12, 13, 14, 15, 7, 12, 17, 22)

	FOUR(G, 16, 1, 6, 11, 0, 5, 9, 14, 20)
	FOUR(G, 20, 5, 10, 15, 4, 5, 9, 14, 20)
	FOUR(G, 24, 9, 14, 3, 8, 5, 9, 14, 20)
	FOUR(G, 28, 13, 2, 7, 12, 5, 9, 14, 20)

	FOUR(H, 32, 5, 8, 11, 14, 4, 11, 16, 23)
	FOUR(H, 36, 1, 4, 7, 10, 4, 11, 16, 23)
	FOUR(H, 40, 13, 0, 3, 6, 4, 11, 16, 23)
	FOUR(H, 44, 9, 12, 15, 2, 4, 11, 16, 23)

	FOUR(I, 48, 0, 7, 14, 5, 6, 10, 15, 21)
	FOUR(I, 52, 12, 3, 10, 1, 6, 10, 15, 21)
	FOUR(I, 56, 8, 15, 6, 13, 6, 10, 15, 21)
	FOUR(I, 60, 4, 11, 2, 9, 6, 10, 15, 21)

	ADD_TO_STATE(0, Y0)
	ADD_TO_STATE(1, Y1)
	ADD_TO_STATE(2, Y2)
	ADD_TO_STATE(3, Y3)
	VZEROUPPER
	RET
