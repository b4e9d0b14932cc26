//go:build !purego

#include "textflag.h"

// UNPACK writes the group at SI to offset(DI), and moves SI past it.
#define UNPACK(offset) \
	VMOVDQU     (SI), X0               \
	VINSERTI128 $1, (SI)(DX*1), Y0, Y0 \
	VPSHUFB     Y1, Y0, Y0             \
	VPSRLVD     Y2, Y0, Y0             \
	VPAND       Y3, Y0, Y0             \
	VPMAXUD     Y0, Y4, Y4             \
	VMOVDQU     Y0, offset(DI)         \
	ADDQ        CX, SI

// func unpackAVX2(dst *int32, src *byte, groups, width int, plan *unpackPlan) (greatest uint32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-44
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         groups+16(FP), BX
	MOVQ         width+24(FP), CX
	MOVQ         plan+32(FP), AX
	VMOVDQU      (AX), Y1
	VMOVDQU      32(AX), Y2
	MOVL         $1, AX
	SHLL         CX, AX
	DECL         AX
	VMOVD        AX, X3
	VPBROADCASTD X3, Y3
	VPXOR        Y4, Y4, Y4
	MOVQ         CX, DX
	SHRQ         $1, DX
	SUBQ         $4, BX
	JLT          rest

four:
	UNPACK(0)
	UNPACK(32)
	UNPACK(64)
	UNPACK(96)
	ADDQ $128, DI
	SUBQ $4, BX
	JGE  four

rest:
	ADDQ $4, BX
	JEQ  done

one:
	UNPACK(0)
	ADDQ $32, DI
	DECQ BX
	JNE  one

done:
	VEXTRACTI128 $1, Y4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0x4e, X4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0xb1, X4, X0
	VPMAXUD      X0, X4, X4
	VMOVD        X4, AX
	MOVL         AX, greatest+40(FP)
	VZEROUPPER
	RET
