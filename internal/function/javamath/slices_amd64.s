#include "textflag.h"
#include "go_asm.h"

// These read as d = a op b, of which b may be a constant.
#define ADD(d, a, b) VADDPD b, a, d
#define SUB(d, a, b) VSUBPD b, a, d
#define MUL(d, a, b) VMULPD b, a, d
#define DIV(d, a, b) VDIVPD b, a, d
#define AND(d, a, b) VANDPD b, a, d
#define OR(d, a, b) VORPD b, a, d
#define EQUAL(d, a, b) VCMPPD $0x00, b, a, d
#define ABOVE(d, a, b) VCMPPD $0x16, b, a, d // or NaN
#define BELOW(d, a, b) VCMPPD $0x19, b, a, d // or NaN
#define CHOOSE(d, mask, yes, no) VBLENDVPD mask, yes, no, d
#define HORNER(sum, x, c) ADD(sum, sum, c); MUL(sum, sum, x)

// Each loop counts in AX, has its constants at R8, and marks in Y15 the lanes that it leaves to Go.
#define BEGIN \
	MOVQ dst+0(FP), DI; \
	MOVQ x+8(FP), SI;   \
	XORQ AX, AX

#define STORE(result) \
	OR(result, result, Y15);    \
	VMOVUPD result, (DI)(AX*8)

#define NEXT \
	ADDQ $4, AX; \
	CMPQ AX, CX; \
	JLT  loop;   \
	VZEROUPPER

// CORRECTION is expCorrection. It uses Y14.
#define CORRECTION(c, r) \
	MUL(Y14, r, r);                 \
	MUL(c, Y14, table_exp5(R8));    \
	HORNER(c, Y14, table_exp4(R8)); \
	HORNER(c, Y14, table_exp3(R8)); \
	HORNER(c, Y14, table_exp2(R8)); \
	HORNER(c, Y14, table_exp1(R8)); \
	SUB(c, r, c)

// ROUND sets k to the whole number nearest to t, away from zero on a tie, or to 0 where size is below least. It uses Y14.
#define ROUND(k, t, size, least) \
	VMOVUPD  table_magnitude(R8), Y14; \
	VANDNPD  t, Y14, Y14;              \
	OR(Y14, Y14, table_half(R8));      \
	ADD(k, t, Y14);                    \
	VROUNDPD $3, k, k;                 \
	BELOW(Y14, size, least);           \
	VANDNPD  k, Y14, k

// SCALED sets y to 1-y, times 2 to the power k. It uses k and Y14.
#define SCALED(y, k) \
	VMOVUPD table_one(R8), Y14;   \
	SUB(y, Y14, y);               \
	ADD(k, k, table_rounder(R8)); \
	VPSLLQ  $52, k, k;            \
	VPADDQ  k, y, y

// POSITIVE starts Y15 with the lanes of x that are not positive, normal numbers. It also takes the fractions of their high words.
#define POSITIVE(fraction, x) \
	BELOW(Y15, x, table_leastNormal(R8)); \
	ABOVE(Y14, x, table_greatest(R8));    \
	OR(Y15, Y15, Y14);                    \
	VPSRLQ $32, x, fraction;              \
	AND(fraction, fraction, table_highFraction(R8))

// UNBIASED turns the integers e, exponents as they are stored, into the doubles that they stand for.
#define UNBIASED(e) \
	OR(e, e, table_twoTo52(R8)); \
	SUB(e, e, table_biasedTwoTo52(R8))

TEXT ·expsAVX2(SB), NOSPLIT, $0-32
	BEGIN
	MOVQ n+16(FP), CX
	MOVQ constants+24(FP), R8

loop:
	VMOVUPD (SI)(AX*8), Y0
	AND(Y1, Y0, table_magnitude(R8))
	ABOVE(Y15, Y1, table_mostExp(R8))
	MUL(Y2, Y0, table_log2E(R8))
	ROUND(Y2, Y2, Y1, table_halfLn2(R8)) // k
	MUL(Y3, Y2, table_ln2High(R8))
	SUB(Y3, Y0, Y3)                      // high
	MUL(Y4, Y2, table_ln2Low(R8))        // low
	SUB(Y5, Y3, Y4)
	CORRECTION(Y6, Y5)
	MUL(Y5, Y5, Y6)
	VMOVUPD table_two(R8), Y7
	SUB(Y7, Y7, Y6)
	DIV(Y5, Y5, Y7)
	SUB(Y5, Y4, Y5)
	SUB(Y5, Y5, Y3)
	SCALED(Y5, Y2)
	ADD(Y0, Y0, table_one(R8))
	BELOW(Y1, Y1, table_tiny(R8))
	CHOOSE(Y5, Y1, Y0, Y5)
	STORE(Y5)
	NEXT
	RET

TEXT ·logsAVX2(SB), NOSPLIT, $0-32
	BEGIN
	MOVQ n+16(FP), CX
	MOVQ constants+24(FP), R8

loop:
	VMOVUPD (SI)(AX*8), Y0
	POSITIVE(Y1, Y0)
	VPADDQ  table_toRoot(R8), Y1, Y2
	AND(Y2, Y2, table_carry(R8))
	VPSLLQ  $32, Y2, Y2              // aboveRoot, in the exponent's place
	VPADDQ  Y2, Y0, Y3
	VPSRLQ  $52, Y3, Y3
	UNBIASED(Y3)                     // k
	AND(Y0, Y0, table_fraction(R8))
	VXORPD  table_one(R8), Y2, Y2
	OR(Y0, Y0, Y2)
	SUB(Y0, Y0, table_one(R8))       // f
	MUL(Y4, Y3, table_ln2Low(R8))    // low
	MUL(Y3, Y3, table_ln2High(R8))   // high
	ADD(Y2, Y0, table_two(R8))
	DIV(Y2, Y0, Y2)                  // s
	MUL(Y5, Y2, Y2)                  // z
	MUL(Y6, Y5, Y5)                  // w
	MUL(Y7, Y6, table_log7(R8))
	HORNER(Y7, Y6, table_log5(R8))
	HORNER(Y7, Y6, table_log3(R8))
	HORNER(Y7, Y5, table_log1(R8))
	MUL(Y8, Y6, table_log6(R8))
	HORNER(Y8, Y6, table_log4(R8))
	HORNER(Y8, Y6, table_log2(R8))
	ADD(Y7, Y7, Y8)                  // r

	// Y5 gets the term from which f is taken: in general, within the band, and near a power of two.
	SUB(Y5, Y0, Y7)
	MUL(Y5, Y5, Y2)
	SUB(Y5, Y5, Y4)

	MUL(Y6, Y0, table_half(R8))
	MUL(Y6, Y6, Y0)
	ADD(Y7, Y7, Y6)
	MUL(Y7, Y7, Y2)
	ADD(Y7, Y7, Y4)
	SUB(Y7, Y6, Y7)
	VPCMPGTQ table_bandStart(R8), Y1, Y8
	VPCMPGTQ table_bandEnd(R8), Y1, Y9
	VANDNPD  Y8, Y9, Y8
	CHOOSE(Y5, Y8, Y7, Y5)

	MUL(Y6, Y0, table_third(R8))
	VMOVUPD  table_half(R8), Y7
	SUB(Y6, Y7, Y6)
	MUL(Y7, Y0, Y0)
	MUL(Y7, Y7, Y6)
	SUB(Y7, Y7, Y4)
	VPCMPGTQ table_nearOne(R8), Y1, Y8
	VPCMPEQQ table_zero(R8), Y1, Y9
	OR(Y8, Y8, Y9)
	CHOOSE(Y5, Y8, Y7, Y5)

	SUB(Y5, Y5, Y0)
	SUB(Y5, Y3, Y5)
	STORE(Y5)
	NEXT
	RET

TEXT ·powersAVX2(SB), NOSPLIT, $0-40
	BEGIN
	MOVQ y+16(FP), DX
	MOVQ n+24(FP), CX
	MOVQ constants+32(FP), R8

loop:
	VMOVUPD   (SI)(AX*8), Y0
	VMOVUPD   (DX)(AX*8), Y13
	EQUAL(Y12, Y13, table_two(R8))
	VMOVMSKPD Y12, BX
	CMPL      BX, $15
	JEQ       square

	// The cases of specialPow.
	POSITIVE(Y1, Y0)
	AND(Y2, Y13, table_magnitude(R8))
	EQUAL(Y2, Y2, table_one(R8))
	OR(Y12, Y12, Y2)
	EQUAL(Y2, Y13, table_zero(R8))
	OR(Y12, Y12, Y2)
	EQUAL(Y2, Y13, table_half(R8))
	OR(Y12, Y12, Y2)
	EQUAL(Y2, Y0, table_one(R8))
	OR(Y12, Y12, Y2)
	OR(Y15, Y15, Y12)

	// preciseLog2
	VPCMPGTQ table_nearTwo(R8), Y1, Y2    // above
	VPCMPGTQ table_nearMiddle(R8), Y1, Y1
	VANDNPD  Y1, Y2, Y12                  // middle
	VPSRLQ   $52, Y0, Y11
	VPSUBQ   Y2, Y11, Y11
	UNBIASED(Y11)                         // exponent
	AND(Y0, Y0, table_fraction(R8))
	OR(Y0, Y0, table_one(R8))
	VPSLLQ   $52, Y2, Y2
	VPADDQ   Y2, Y0, Y0                   // x
	AND(Y1, Y12, table_half(R8))
	ADD(Y1, Y1, table_one(R8))            // center
	SUB(Y2, Y0, Y1)                       // u
	ADD(Y3, Y0, Y1)
	VMOVUPD  table_one(R8), Y4
	DIV(Y3, Y4, Y3)                       // v
	MUL(Y4, Y2, Y3)                       // s
	AND(Y5, Y4, table_upper(R8))          // sHigh
	VPSRLQ   $1, Y0, Y6
	AND(Y6, Y6, table_upper(R8))
	VPADDQ   table_halved(R8), Y6, Y6
	AND(Y7, Y12, table_middle(R8))
	VPADDQ   Y7, Y6, Y6                   // tHigh
	MUL(Y7, Y5, Y6)
	SUB(Y2, Y2, Y7)
	SUB(Y6, Y6, Y1)
	SUB(Y6, Y0, Y6)
	MUL(Y6, Y6, Y5)
	SUB(Y2, Y2, Y6)
	MUL(Y3, Y3, Y2)                       // sLow

	MUL(Y0, Y4, Y4)
	MUL(Y1, Y0, table_pow6(R8))
	HORNER(Y1, Y0, table_pow5(R8))
	HORNER(Y1, Y0, table_pow4(R8))
	HORNER(Y1, Y0, table_pow3(R8))
	HORNER(Y1, Y0, table_pow2(R8))
	ADD(Y1, Y1, table_pow1(R8))
	MUL(Y0, Y0, Y0)
	MUL(Y1, Y1, Y0)
	ADD(Y0, Y5, Y4)
	MUL(Y0, Y0, Y3)
	ADD(Y1, Y1, Y0)                // r

	MUL(Y0, Y5, Y5)
	ADD(Y2, Y0, table_three(R8))
	ADD(Y2, Y2, Y1)
	AND(Y2, Y2, table_upper(R8))       // tHigh
	MUL(Y5, Y5, Y2)                    // u
	MUL(Y3, Y3, Y2)
	SUB(Y2, Y2, table_three(R8))
	SUB(Y2, Y2, Y0)
	SUB(Y1, Y1, Y2)
	MUL(Y1, Y1, Y4)
	ADD(Y3, Y3, Y1)                    // v
	ADD(Y0, Y5, Y3)
	AND(Y0, Y0, table_upper(R8))       // pHigh
	MUL(Y1, Y0, table_factorHigh(R8))  // zHigh
	MUL(Y2, Y0, table_factorLow(R8))
	SUB(Y0, Y0, Y5)
	SUB(Y0, Y3, Y0)
	MUL(Y0, Y0, table_factor(R8))
	ADD(Y2, Y2, Y0)
	AND(Y0, Y12, table_middleLow(R8))
	ADD(Y2, Y2, Y0)                    // zLow
	AND(Y3, Y12, table_middleHigh(R8))
	ADD(Y0, Y1, Y2)
	ADD(Y0, Y0, Y3)
	ADD(Y0, Y0, Y11)
	AND(Y0, Y0, table_upper(R8))       // high
	SUB(Y4, Y0, Y11)
	SUB(Y4, Y4, Y3)
	SUB(Y4, Y4, Y1)
	SUB(Y2, Y2, Y4)                    // low

	// The product with y, as Y0 plus Y2.
	AND(Y1, Y13, table_upper(R8))
	SUB(Y3, Y13, Y1)
	MUL(Y3, Y3, Y0)
	MUL(Y2, Y2, Y13)
	ADD(Y2, Y2, Y3)
	MUL(Y0, Y0, Y1)

	// preciseExp2
	ADD(Y1, Y0, Y2)
	AND(Y3, Y1, table_magnitude(R8))
	ABOVE(Y4, Y3, table_mostExp2(R8))
	OR(Y15, Y15, Y4)
	ROUND(Y1, Y1, Y3, table_aboveHalf(R8)) // whole
	SUB(Y0, Y0, Y1)
	ADD(Y3, Y2, Y0)
	AND(Y3, Y3, table_upper(R8))           // t
	MUL(Y4, Y3, table_shortLn2High(R8))    // u
	SUB(Y0, Y3, Y0)
	SUB(Y2, Y2, Y0)
	MUL(Y2, Y2, table_ln2(R8))
	MUL(Y3, Y3, table_shortLn2Low(R8))
	ADD(Y2, Y2, Y3)                        // v
	ADD(Y0, Y4, Y2)                        // z
	SUB(Y4, Y0, Y4)
	SUB(Y2, Y2, Y4)                        // w
	CORRECTION(Y3, Y0)
	MUL(Y4, Y0, Y3)
	SUB(Y3, Y3, table_two(R8))
	DIV(Y4, Y4, Y3)
	MUL(Y3, Y0, Y2)
	ADD(Y3, Y3, Y2)
	SUB(Y4, Y4, Y3)
	SUB(Y4, Y4, Y0)
	SCALED(Y4, Y1)
	STORE(Y4)

next:
	NEXT
	RET

square:
	MUL(Y0, Y0, Y0)
	VMOVUPD Y0, (DI)(AX*8)
	JMP     next
