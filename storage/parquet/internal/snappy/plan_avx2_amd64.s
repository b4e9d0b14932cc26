//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPLAT(value, x, y) \
	MOVL         $(value*0x01010101), AX \
	VMOVD        AX, x                   \
	VPBROADCASTD x, y

// LOOK_AHEAD sets each byte of out to the one that lies distance, at most 16,
// further on. here and ahead hold the bytes from the same place, and from 16 later.
#define LOOK_AHEAD(distance, here, ahead, out) \
	VPADDB  Y15, distance, Y4 \
	VPSHUFB Y4, here, out     \
	VPXOR   Y14, Y4, Y4       \
	VPSHUFB Y4, ahead, Y4     \
	VPOR    Y4, out, out

// func planAVX2(p *plan, src *byte, n int, t *constants)
TEXT ·planAVX2(SB), NOSPLIT, $0-32
	MOVQ           p+0(FP), DI
	MOVQ           src+8(FP), SI
	MOVQ           n+16(FP), CX
	MOVQ           t+24(FP), DX
	VBROADCASTI128 constants_lanes(DX), Y15
	VBROADCASTI128 constants_copySizes(DX), Y13
	VBROADCASTI128 constants_lengthMasks(DX), Y12
	VBROADCASTI128 constants_lengthBiases(DX), Y11
	SPLAT(0x80, X14, Y14)
	SPLAT(3, X10, Y10)
	SPLAT(63, X9, Y9)
	SPLAT(1, X8, Y8)
	SPLAT(13, X7, Y7)
	SPLAT(7, X6, Y6)
	LEAQ           16(CX), DX
	XORL           BX, BX

sequences:
	PREFETCHT0 512(SI)(BX*1)
	VMOVDQU (SI)(BX*1), Y0

	// The offset of a copy here. Its upper byte is in the tag if that is odd, and else two bytes on.
	VPSRLW       $5, Y0, Y1
	VPAND        Y6, Y1, Y1
	VPSLLW       $7, Y0, Y2
	VMOVDQU      2(SI)(BX*1), Y3
	VPBLENDVB    Y2, Y1, Y3, Y1
	VMOVDQU      1(SI)(BX*1), Y2
	VPUNPCKLBW   Y1, Y2, Y3
	VPUNPCKHBW   Y1, Y2, Y2
	VINSERTI128  $1, X2, Y3, Y1
	VPERM2I128   $0x31, Y2, Y3, Y2
	VMOVDQU      Y1, plan_offset(DI)(BX*2)
	VMOVDQU      Y2, plan_offset+32(DI)(BX*2)

	// Y1 is the length of a literal here, or 0, and Y2 the distance to the tag after it.
	VPAND    Y10, Y0, Y2
	VPCMPGTB Y2, Y8, Y2
	VPSRLW   $2, Y0, Y1
	VPAND    Y9, Y1, Y1
	VPADDB   Y8, Y1, Y1
	VPAND    Y2, Y1, Y1
	VPSUBB   Y2, Y1, Y2
	VPADDB   Y2, Y2, Y3
	VMOVDQU  Y3, plan_copyAt(DI)(BX*1)

	// Y3 is that tag, and Y0 its kind.
	VMOVDQU 16(SI)(BX*1), Y5
	LOOK_AHEAD(Y2, Y0, Y5, Y3)
	VPAND   Y10, Y3, Y0
	VPSHUFB Y0, Y13, Y4
	VPADDB  Y2, Y4, Y4
	VMOVDQU Y4, plan_size(DI)(BX*1)

	// The length is past 127 unless the tag is a copy of 2 or 3 bytes that ends within 16.
	VPSRLW   $2, Y3, Y3
	VPSHUFB  Y0, Y12, Y4
	VPAND    Y4, Y3, Y3
	VPSHUFB  Y0, Y11, Y4
	VPADDB   Y4, Y1, Y1
	VPADDB   Y3, Y1, Y1
	VPCMPGTB Y7, Y2, Y2
	VPOR     Y2, Y1, Y1
	VMOVDQU  Y1, plan_length(DI)(BX*1)

	ADDQ $32, BX
	CMPQ BX, DX
	JLT  sequences
	XORL BX, BX

pairs:
	VMOVDQU plan_size(DI)(BX*1), Y0
	VMOVDQU plan_size+16(DI)(BX*1), Y1
	LOOK_AHEAD(Y0, Y0, Y1, Y2)
	VPADDB  Y0, Y2, Y2
	VMOVDQU Y2, plan_pairSize(DI)(BX*1)
	ADDQ    $32, BX
	CMPQ    BX, CX
	JLT     pairs
	VZEROUPPER
	RET
