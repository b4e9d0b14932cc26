//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPLAT(value, z) \
	MOVL         $value, AX \
	VPBROADCASTB AX, z

// func planAVX512(p *plan, src *byte, n int, t *wideConstants)
TEXT ·planAVX512(SB), NOSPLIT, $0-32
	MOVQ      p+0(FP), DI
	MOVQ      src+8(FP), SI
	MOVQ      n+16(FP), CX
	MOVQ      t+24(FP), DX
	VMOVDQU64 wideConstants_lanes(DX), Z16
	VMOVDQU64 wideConstants_literalSizes(DX), Z17
	VMOVDQU64 wideConstants_literalLengths(DX), Z18
	VMOVDQU64 wideConstants_copySizes(DX), Z19
	VMOVDQU64 wideConstants_copyLengths(DX), Z20
	VMOVDQU64 wideConstants_interleave(DX), Z21
	SPLAT(32, Z22)
	VPADDB    Z21, Z22, Z22
	SPLAT(1, Z23)
	SPLAT(2, Z24)
	SPLAT(3, Z25)
	SPLAT(7, Z26)
	SPLAT(0x30, Z27)
	ADDQ      $64, CX
	XORL      BX, BX

sequences:
	PREFETCHT0 512(SI)(BX*1)
	VMOVDQU64  (SI)(BX*1), Z0

	// The offset of a copy here. Its upper byte is in the tag if that is odd, and else two bytes on.
	VPTESTMB  Z23, Z0, K1
	VPSRLW    $5, Z0, Z1
	VPANDD    Z26, Z1, Z1
	VMOVDQU64 2(SI)(BX*1), Z2
	VMOVDQU8  Z1, K1, Z2
	VMOVDQU64 1(SI)(BX*1), Z1
	VMOVDQA64 Z1, Z3
	VPERMT2B  Z2, Z21, Z1
	VPERMT2B  Z2, Z22, Z3
	VMOVDQU64 Z1, plan_offset(DI)(BX*2)
	VMOVDQU64 Z3, plan_offset+64(DI)(BX*2)

	// Z1 is the length of a literal here, or 0, and Z2 the distance to the tag after it.
	VPTESTNMB Z25, Z0, K1
	VPSRLW    $2, Z0, Z1
	VPERMB.Z  Z17, Z1, K1, Z2
	VPERMB.Z  Z18, Z1, K1, Z1
	VPADDB    Z2, Z2, Z3
	VMOVDQU64 Z3, plan_copyAt(DI)(BX*1)

	// Z3 is that tag.
	VPADDB    Z16, Z2, Z3
	VPERMI2B  64(SI)(BX*1), Z0, Z3
	VPERMB    Z19, Z3, Z5
	VPADDB    Z2, Z5, Z5
	VMOVDQU64 Z5, plan_size(DI)(BX*1)

	// A table takes the tag's low 6 bits. In a copy of 3 bytes the other two add to the length.
	VPERMB    Z20, Z3, Z4
	VPTESTMB  Z24, Z3, K2
	VPSRLW    $2, Z3, Z3
	VPANDD    Z27, Z3, Z3
	VPADDUSB  Z3, Z4, K2, Z4
	VPADDUSB  Z1, Z4, Z4
	VMOVDQU64 Z4, plan_length(DI)(BX*1)

	// The pairs of the 64 bytes before, whose sizes are in Z6, may end among these.
	TESTQ     BX, BX
	JEQ       next
	VPADDB    Z16, Z6, Z3
	VPERMI2B  Z5, Z6, Z3
	VPADDB    Z6, Z3, Z3
	VMOVDQU64 Z3, plan_pairSize-64(DI)(BX*1)

next:
	VMOVDQA64 Z5, Z6
	ADDQ      $64, BX
	CMPQ      BX, CX
	JLT       sequences
	VZEROUPPER
	RET
