#include "textflag.h"

// BINARY loads the arguments of a loop over a and b, which counts in AX.
#define BINARY \
	MOVQ dst+0(FP), DI; \
	MOVQ a+8(FP), SI;   \
	MOVQ b+16(FP), DX;  \
	MOVQ n+24(FP), CX;  \
	XORQ AX, AX

#define COMPARISON \
	BINARY;                \
	MOVQ flags+32(FP), R8; \
	MOVQ flip+40(FP), R9;  \
	CMPB less+48(FP), $0

// A selection counts its output in DX. Y0 holds AX in each lane, and Y1 the step.
#define SELECTION \
	MOVQ     dst+0(FP), DI;       \
	MOVQ     positions+8(FP), R8; \
	MOVQ     n+24(FP), CX;        \
	XORQ     AX, AX;              \
	XORQ     DX, DX;              \
	VPXOR    Y0, Y0, Y0;          \
	VPCMPEQD Y1, Y1, Y1;          \
	VPSRLD   $27, Y1, Y3;         \
	VPSRLD   $31, Y1, Y1;         \
	VPSLLD   $3, Y1, Y1

#define BITMAP(words, lastBit) \
	MOVQ         words, R9;   \
	MOVQ         lastBit, BX; \
	VMOVD        BX, X2;      \
	VPBROADCASTD X2, Y2

#define NEXT(step, label) \
	ADDQ $step, AX; \
	CMPQ AX, CX;    \
	JLT  label

// CHECKED adds or subtracts. Y0 gathers the sign bits that tell of an overflow: where Y1 differs from the result, Y3,
// and Y2 from another of them.
#define CHECKED(OPERATION, other, width, step, TEST) \
	BINARY;                      \
	VPXOR     Y0, Y0, Y0;        \
loop:                            \
	VMOVDQU   (SI)(AX*width), Y1; \
	VMOVDQU   (DX)(AX*width), Y2; \
	OPERATION Y2, Y1, Y3;        \
	VMOVDQU   Y3, (DI)(AX*width); \
	VPXOR     other, Y2, Y2;     \
	VPXOR     Y3, Y1, Y1;        \
	VPAND     Y2, Y1, Y1;        \
	VPOR      Y1, Y0, Y0;        \
	NEXT(step, loop);            \
	TEST      Y0, Y0;            \
	VZEROUPPER

TEXT ·add64(SB), NOSPLIT, $0-33
	CHECKED(VPADDQ, Y3, 8, 4, VTESTPD)
	SETEQ fits+32(FP)
	RET

TEXT ·subtract64(SB), NOSPLIT, $0-33
	CHECKED(VPSUBQ, Y1, 8, 4, VTESTPD)
	SETEQ fits+32(FP)
	RET

TEXT ·add32(SB), NOSPLIT, $0-33
	CHECKED(VPADDD, Y3, 4, 8, VTESTPS)
	SETEQ fits+32(FP)
	RET

TEXT ·subtract32(SB), NOSPLIT, $0-33
	CHECKED(VPSUBD, Y1, 4, 8, VTESTPS)
	SETEQ fits+32(FP)
	RET

#define DOUBLES(OPERATION, label) \
label:                         \
	VMOVUPD   (SI)(AX*8), Y0;     \
	OPERATION (DX)(AX*8), Y0, Y0; \
	VMOVUPD   Y0, (DI)(AX*8);     \
	NEXT(4, label);               \
	VZEROUPPER;                   \
	RET

TEXT ·combineDoubles(SB), NOSPLIT, $0-33
	BINARY
	MOVBLZX operator+32(FP), BX
	CMPL    BX, $'-'
	JEQ     subtract
	CMPL    BX, $'*'
	JEQ     multiply
	CMPL    BX, $'/'
	JEQ     divide
	DOUBLES(VADDPD, add)
	DOUBLES(VSUBPD, subtract)
	DOUBLES(VMULPD, multiply)
	DOUBLES(VDIVPD, divide)

TEXT ·squareRoots(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ n+16(FP), CX
	XORQ AX, AX

loop:
	VSQRTPD (SI)(AX*8), Y0
	VMOVUPD Y0, (DI)(AX*8)
	NEXT(4, loop)
	VZEROUPPER
	RET

// The products are right if all factors fit in 32 bits: then adding 2^31 leaves their upper halves zero.
TEXT ·multiplySmall64(SB), NOSPLIT, $0-33
	BINARY
	VPXOR    Y0, Y0, Y0
	VPCMPEQQ Y4, Y4, Y4
	VPSRLQ   $63, Y4, Y4
	VPSLLQ   $31, Y4, Y4

loop:
	VMOVDQU (SI)(AX*8), Y1
	VMOVDQU (DX)(AX*8), Y2
	VPMULDQ Y2, Y1, Y3
	VMOVDQU Y3, (DI)(AX*8)
	VPADDQ  Y4, Y1, Y1
	VPADDQ  Y4, Y2, Y2
	VPOR    Y2, Y1, Y1
	VPOR    Y1, Y0, Y0
	NEXT(4, loop)
	VPSRLQ  $32, Y0, Y0
	VPTEST  Y0, Y0
	SETEQ   small+32(FP)
	VZEROUPPER
	RET

TEXT ·multiplyAdd32(SB), NOSPLIT, $0-36
	BINARY
	MOVL         factor+32(FP), BX
	VMOVD        BX, X0
	VPBROADCASTD X0, Y0

loop:
	VPMULLD (SI)(AX*4), Y0, Y1
	VPADDD  (DX)(AX*4), Y1, Y1
	VMOVDQU Y1, (DI)(AX*4)
	NEXT(8, loop)
	VZEROUPPER
	RET

TEXT ·anyNegative32(SB), NOSPLIT, $0-17
	MOVQ  values+0(FP), SI
	MOVQ  n+8(FP), CX
	XORQ  AX, AX
	VPXOR Y0, Y0, Y0

loop:
	VPOR    (SI)(AX*4), Y0, Y0
	NEXT(8, loop)
	VTESTPS Y0, Y0
	SETNE   ret+16(FP)
	VZEROUPPER
	RET

#define BOUND(value, least, greatest) \
	VPCMPGTQ  value, least, Y6;          \
	VPCMPGTQ  greatest, value, Y7;       \
	VBLENDVPD Y6, value, least, least;   \
	VBLENDVPD Y7, value, greatest, greatest

// It leaves the least and the greatest of each lane in partial.
TEXT ·minMax64(SB), NOSPLIT, $0-24
	MOVQ    partial+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	XORQ    AX, AX
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1
	VMOVDQA Y0, Y2
	VMOVDQA Y0, Y3

loop:
	VMOVDQU (SI)(AX*8), Y4
	VMOVDQU 32(SI)(AX*8), Y5
	BOUND(Y4, Y0, Y1)
	BOUND(Y5, Y2, Y3)
	NEXT(8, loop)
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

// TALLY adds the values in Y9 where the group in Y8 is 0, and moves on to the next group.
#define TALLY(sum, count) \
	VPCMPEQQ Y8, Y15, Y10;     \
	VPSUBQ   Y10, count, count; \
	VPAND    Y9, Y10, Y10;     \
	VPADDQ   Y10, sum, sum;    \
	VPADDQ   Y14, Y8, Y8

// It leaves each lane's sums and counts in partial, and returns the OR of all values plus bias.
TEXT ·sumByGroup(SB), NOSPLIT, $0-56
	MOVQ         partial+0(FP), DI
	MOVQ         groups+8(FP), SI
	MOVQ         values+16(FP), DX
	MOVQ         n+24(FP), CX
	VZEROALL
	VPBROADCASTQ first+32(FP), Y13
	VPBROADCASTQ bias+40(FP), Y12
	VPCMPEQQ     Y14, Y14, Y14
	XORQ         AX, AX

loop:
	VPMOVSXDQ (SI)(AX*4), Y8
	VMOVDQU   (DX)(AX*8), Y9
	VPSUBQ    Y13, Y8, Y8
	VPADDQ    Y12, Y9, Y10
	VPOR      Y10, Y11, Y11
	TALLY(Y0, Y4)
	TALLY(Y1, Y5)
	TALLY(Y2, Y6)
	TALLY(Y3, Y7)
	NEXT(4, loop)
	VMOVDQU      Y0, (DI)
	VMOVDQU      Y1, 32(DI)
	VMOVDQU      Y2, 64(DI)
	VMOVDQU      Y3, 96(DI)
	VMOVDQU      Y4, 128(DI)
	VMOVDQU      Y5, 160(DI)
	VMOVDQU      Y6, 192(DI)
	VMOVDQU      Y7, 224(DI)
	VEXTRACTI128 $1, Y11, X0
	VPOR         X0, X11, X11
	VPSRLDQ      $8, X11, X0
	VPOR         X0, X11, X11
	VMOVQ        X11, biased+48(FP)
	VZEROUPPER
	RET

// FLAGS stores the 8 bits in BX as bytes.
#define FLAGS \
	XORQ R9, BX;         \
	MOVQ (R8)(BX*8), BX; \
	MOVQ BX, (DI)(AX*1)

#define COMPARE32(operation, label) \
	VMOVDQU   (DX)(AX*4), Y0;     \
	operation (SI)(AX*4), Y0, Y0; \
	VMOVMSKPS Y0, BX;             \
	FLAGS;                        \
	NEXT(8, label);               \
	VZEROUPPER;                   \
	RET

#define COMPARE64(operation, label) \
	VMOVDQU   (DX)(AX*8), Y0;       \
	VMOVDQU   32(DX)(AX*8), Y1;     \
	operation((SI)(AX*8), Y0, Y0);  \
	operation(32(SI)(AX*8), Y1, Y1); \
	VMOVMSKPD Y0, BX;               \
	VMOVMSKPD Y1, R10;              \
	SHLQ      $4, R10;              \
	ORQ       R10, BX;              \
	FLAGS;                          \
	NEXT(8, label);                 \
	VZEROUPPER;                     \
	RET

TEXT ·compare32(SB), NOSPLIT, $0-49
	COMPARISON
	JEQ equal

below:
	COMPARE32(VPCMPGTD, below)

equal:
	COMPARE32(VPCMPEQD, equal)

#define LONG_ABOVE(a, b, result) VPCMPGTQ a, b, result
#define LONG_EQUAL(a, b, result) VPCMPEQQ a, b, result

TEXT ·compare64(SB), NOSPLIT, $0-49
	COMPARISON
	JEQ equal

below:
	COMPARE64(LONG_ABOVE, below)

equal:
	COMPARE64(LONG_EQUAL, equal)

// The operations of COMPARE64 for doubles, in which NaN equals itself and is the greatest.
#define DOUBLE_ABOVE(a, b, result) \
	VMOVUPD a, Y2;                \
	VCMPPD  $0x16, Y2, b, result; \
	VCMPPD  $0x07, Y2, Y2, Y2;    \
	VANDPD  Y2, result, result

#define DOUBLE_EQUAL(a, b, result) \
	VMOVUPD a, Y2;                \
	VCMPPD  $0x03, b, b, Y3;      \
	VCMPPD  $0x00, Y2, b, result; \
	VCMPPD  $0x03, Y2, Y2, Y2;    \
	VANDPD  Y3, Y2, Y2;           \
	VORPD   Y2, result, result

TEXT ·compareDoubles(SB), NOSPLIT, $0-49
	COMPARISON
	JEQ equal

below:
	COMPARE64(DOUBLE_ABOVE, below)

equal:
	COMPARE64(DOUBLE_EQUAL, equal)

// EMIT appends the positions of the 8 bits in BX. It stores 8 values, but DX is at most AX.
#define EMIT \
	VPMOVZXBD (R8)(BX*8), Y4; \
	VPADDD    Y0, Y4, Y4;     \
	VMOVDQU   Y4, (DI)(DX*4); \
	VPADDD    Y1, Y0, Y0;     \
	POPCNTL   BX, BX;         \
	ADDQ      BX, DX

// LOOKUP moves to each lane's sign the bit that Y5 names in the bitmap at R9. Y2 is its last bit, and Y3 is 31.
#define LOOKUP \
	VPMINUD    Y2, Y5, Y5;          \
	VPSRLD     $5, Y5, Y6;          \
	VPCMPEQD   Y7, Y7, Y7;          \
	VPXOR      Y8, Y8, Y8;          \
	VPGATHERDD Y7, (R9)(Y6*4), Y8;  \
	VPANDN     Y3, Y5, Y5;          \
	VPSLLVD    Y5, Y8, Y8

TEXT ·selectTrue(SB), NOSPLIT, $0-40
	SELECTION
	MOVQ flags+16(FP), SI

loop:
	VMOVQ     (SI)(AX*1), X5
	VPSLLQ    $7, X5, X5
	VPMOVMSKB X5, BX
	EMIT
	NEXT(8, loop)
	MOVQ      DX, ret+32(FP)
	VZEROUPPER
	RET

// A bitmap of up to 256 bits stays in a register.
TEXT ·selectByCode(SB), NOSPLIT, $0-56
	SELECTION
	BITMAP(bitmap+32(FP), last+40(FP))
	MOVQ codes+16(FP), SI
	CMPQ BX, $255
	JEQ  small

loop:
	VMOVDQU   (SI)(AX*4), Y5
	LOOKUP
	VMOVMSKPS Y8, BX
	EMIT
	NEXT(8, loop)
	JMP       done

small:
	VMOVDQU   (SI)(AX*4), Y5
	VPSRLD    $5, Y5, Y6
	VPERMD    (R9), Y6, Y8
	VPANDN    Y3, Y5, Y5
	VPSLLVD   Y5, Y8, Y8
	VMOVMSKPS Y8, BX
	EMIT
	NEXT(8, small)

done:
	MOVQ DX, ret+48(FP)
	VZEROUPPER
	RET

// The halves of the offsets are parted: the lower ones name a bit, and the upper ones must be zero.
TEXT ·selectInBitmap(SB), NOSPLIT, $0-64
	SELECTION
	BITMAP(bitmap+32(FP), last+40(FP))
	MOVQ         keys+16(FP), SI
	VPBROADCASTQ low+48(FP), Y9
	VPXOR        Y13, Y13, Y13

loop:
	VMOVDQU   (SI)(AX*8), Y10
	VMOVDQU   32(SI)(AX*8), Y11
	VPSUBQ    Y9, Y10, Y10
	VPSUBQ    Y9, Y11, Y11
	VSHUFPS   $0x88, Y11, Y10, Y5
	VSHUFPS   $0xdd, Y11, Y10, Y12
	VPCMPEQD  Y13, Y12, Y12
	LOOKUP
	VPAND     Y12, Y8, Y8
	VPERMQ    $0xd8, Y8, Y8
	VMOVMSKPS Y8, BX
	EMIT
	NEXT(8, loop)
	MOVQ      DX, ret+56(FP)
	VZEROUPPER
	RET

TEXT ·takeBits(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         places+8(FP), SI
	MOVQ         n+24(FP), CX
	BITMAP(bitmap+16(FP), last+32(FP))
	VPCMPEQD     Y3, Y3, Y3
	VPSRLD       $27, Y3, Y3
	XORQ         AX, AX

loop:
	VMOVDQU   (SI)(AX*4), Y5
	LOOKUP
	VMOVMSKPS Y8, BX
	MOVB      BX, (DI)
	INCQ      DI
	NEXT(8, loop)
	VZEROUPPER
	RET

// It returns the first i at which a[i] is x and b[i] is y, or n, a multiple of 32.
TEXT ·findPair(SB), NOSPLIT, $0-40
	MOVQ         a+0(FP), SI
	MOVQ         b+8(FP), DX
	MOVQ         n+16(FP), CX
	MOVBLZX      x+24(FP), AX
	MOVBLZX      y+25(FP), BX
	VMOVD        AX, X0
	VMOVD        BX, X1
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	XORQ         AX, AX

loop:
	VPCMPEQB  (SI)(AX*1), Y0, Y2
	VPCMPEQB  (DX)(AX*1), Y1, Y3
	VPAND     Y2, Y3, Y2
	VPMOVMSKB Y2, BX
	TESTL     BX, BX
	JNE       found
	NEXT(32, loop)
	JMP       done

found:
	BSFL BX, BX
	ADDQ BX, AX

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET
