//go:build !purego

#include "go_asm.h"
#include "greatest_amd64.h"
#include "textflag.h"

// BEGIN loads the arguments but for the plan, in AX. CX is where the last register of picks begins.
#define BEGIN(lanes) \
	MOVQ dst+0(FP), DI    \
	MOVQ picks+8(FP), DX  \
	MOVQ n+16(FP), CX     \
	MOVQ src+24(FP), SI   \
	MOVQ plan+32(FP), AX  \
	SUBQ $lanes, CX       \
	XORL BX, BX

// POSITIONS sets bits to where the values of the picks from BX begin.
#define POSITIONS(bits, scratch, shift, reciprocal, width, bit) \
	VPADDD  (DX)(BX*4), shift, bits                 \
	VPSRLD  $3, bits, scratch                       \
	VPMULLD reciprocal, scratch, scratch            \
	VPSRLD  $const_reciprocalBits, scratch, scratch \
	VPSLLD  $3, scratch, scratch                    \
	VPMULLD width, bits, bits                       \
	VPADDD  bit, scratch, scratch                   \
	VPADDD  scratch, bits, bits

// ADVANCE goes to the next picks. The last register of them overlaps the one before.
#define ADVANCE(lanes, loop) \
	MOVQ    BX, AX     \
	ADDQ    $lanes, BX \
	CMPQ    BX, CX     \
	CMOVQGT CX, BX     \
	CMPQ    AX, CX     \
	JLT     loop

// LOAD_TWO sets two lanes of Y2 from the offsets in R8. VPGATHERDD is no
// faster on AMD's processors, and several times slower on many of Intel's.
#define LOAD_TWO(lane) \
	MOVL         R8, AX                 \
	SHRQ         $32, R8                \
	VPBROADCASTD (SI)(AX*1), Y3         \
	VPBLENDD     $(1<<lane), Y3, Y2, Y2 \
	VPBROADCASTD (SI)(R8*1), Y3         \
	VPBLENDD     $(2<<lane), Y3, Y2, Y2

// func gatherAVX2(dst, picks *int32, n int, src *byte, plan *gatherPlan) (greatest uint32)
TEXT ·gatherAVX2(SB), NOSPLIT, $32-44
	BEGIN(8)
	VPBROADCASTD gatherPlan_shift(AX), Y8
	VPBROADCASTD gatherPlan_reciprocal(AX), Y9
	VPBROADCASTD gatherPlan_width(AX), Y10
	VPBROADCASTD gatherPlan_bit(AX), Y11
	VPBROADCASTD gatherPlan_mask(AX), Y12
	VPCMPEQD     Y13, Y13, Y13
	VPSRLD       $29, Y13, Y13
	VPXOR        Y4, Y4, Y4

eight:
	POSITIONS(Y0, Y1, Y8, Y9, Y10, Y11)
	VPSRLD  $3, Y0, Y2
	VMOVDQU Y2, (SP)
	MOVQ    (SP), R8
	LOAD_TWO(0)
	MOVQ    8(SP), R8
	LOAD_TWO(2)
	MOVQ    16(SP), R8
	LOAD_TWO(4)
	MOVQ    24(SP), R8
	LOAD_TWO(6)
	VPAND   Y13, Y0, Y0
	VPSRLVD Y0, Y2, Y2
	VPAND   Y12, Y2, Y2
	VPMAXUD Y2, Y4, Y4
	VMOVDQU Y2, (DI)(BX*4)
	ADVANCE(8, eight)
	GREATEST
	MOVL    AX, greatest+40(FP)
	RET

#define SPLAT(value, z) \
	MOVL         $value, AX \
	VPBROADCASTD AX, z

// func gatherAVX512(dst, picks *int32, n int, src *byte, plan *gatherPlan) (greatest uint32)
TEXT ·gatherAVX512(SB), NOSPLIT, $0-44
	BEGIN(16)
	VPBROADCASTD gatherPlan_shift(AX), Z8
	VPBROADCASTD gatherPlan_reciprocal(AX), Z9
	VPBROADCASTD gatherPlan_width(AX), Z10
	VPBROADCASTD gatherPlan_bit(AX), Z11
	VPBROADCASTD gatherPlan_mask(AX), Z12
	SPLAT(7, Z13)
	SPLAT(124, Z16)
	SPLAT(0x01010101, Z17)
	SPLAT(0x03020100, Z18)
	VPXOR        Y4, Y4, Y4

	// The values are shuffled out of the 128 bytes from the first, if they all lie there.
sixteen:
	POSITIONS(Z0, Z1, Z8, Z9, Z10, Z11)
	VPSRLD       $3, Z0, Z1
	VMOVD        X1, AX
	VPBROADCASTD X1, Z2
	VPSUBD       Z2, Z1, Z2
	VPCMPGTD     Z16, Z2, K1
	KORTESTW     K1, K1
	JNE          apart
	VPMULLD      Z17, Z2, Z2
	VPADDD       Z18, Z2, Z2
	VMOVDQU64    (SI)(AX*1), Z3
	VPERMI2B     64(SI)(AX*1), Z3, Z2

loaded:
	VPANDD        Z13, Z0, Z0
	VPSRLVD       Z0, Z2, Z2
	VPANDD        Z12, Z2, Z2
	VPMAXUD       Z2, Z4, Z4
	VMOVDQU32     Z2, (DI)(BX*4)
	ADVANCE(16, sixteen)
	VEXTRACTI64X4 $1, Z4, Y0
	VPMAXUD       Y0, Y4, Y4
	GREATEST
	MOVL          AX, greatest+40(FP)
	RET

apart:
	KXNORW     K1, K1, K1
	VPGATHERDD (SI)(Z1*1), K1, Z2
	JMP        loaded
