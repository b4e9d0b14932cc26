//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SRC    SI
#define IN     BX  // the next tag in SRC
#define DST    DI
#define OUT    R8  // the next byte of DST
#define SIZE   R9  // of DST
#define PLAN   R10
#define TABLES R11
#define DEBT   R12 // runs ahead of IN when misses come too often
#define AFTER  R13 // the pair of sequences at IN
#define LOOP   R14

#define LENGTH  AX
#define COPY_AT CX
#define OFFSET  DX
#define FROM    R15

// A loop is left for the next when it misses, beyond a few times, more than once in MISS_COST bytes.
#define MISS_COST 32
#define CREDIT    (16*MISS_COST)

// READ_PLAN loads the sequence at IN, unless it is longer than limit.
#define READ_PLAN(limit) \
	MOVBLZX plan_length(PLAN)(IN*1), LENGTH  \
	MOVBLZX plan_copyAt(PLAN)(IN*1), COPY_AT \
	CMPL    LENGTH, $limit                   \
	JHI     miss                             \
	LEAQ    (PLAN)(COPY_AT*1), OFFSET        \
	MOVWLZX plan_offset(OFFSET)(IN*2), OFFSET

// FIND_SOURCE sets FROM to where the sequence would come from if it were all
// copy, unless that is nearer than least or lies before the output.
#define FIND_SOURCE(least) \
	CMPL OFFSET, least \
	JCS  miss          \
	MOVQ OUT, FROM     \
	SUBQ OFFSET, FROM  \
	JCS  miss

// STORE_WORD writes the sequence's first 8 bytes, and leaves them in FROM.
#define STORE_WORD \
	MOVQ (DST)(FROM*1), FROM                                 \
	MOVQ 1(SRC)(IN*1), OFFSET                                \
	XORQ FROM, OFFSET                                        \
	ANDQ constants_literalMasks(TABLES)(COPY_AT*8), OFFSET \
	XORQ OFFSET, FROM                                        \
	MOVQ FROM, (DST)(OUT*1)

// WORD is a sequence of up to 8 bytes: one of a column of distinct numbers.
#define WORD_SEQUENCE \
	READ_PLAN(8)        \
	FIND_SOURCE(LENGTH) \
	STORE_WORD          \
	ADDQ LENGTH, OUT

// REPEAT is a word, or a run of the same word: a copy from 8 bytes back, after a literal of at most 8.
#define REPEAT_SEQUENCE \
	READ_PLAN(72)                      \
	LEAL         (LENGTH)(LENGTH*1), FROM \
	CMPL         OFFSET, $8            \
	CMOVLEQ      COPY_AT, FROM         \
	CMPL         FROM, $16             \
	JHI          miss                  \
	FIND_SOURCE($8)                    \
	STORE_WORD                         \
	VMOVQ        FROM, X0              \
	VPBROADCASTQ X0, Y0                \
	VMOVDQU      Y0, 8(DST)(OUT*1)     \
	VMOVDQU      Y0, 40(DST)(OUT*1)    \
	ADDQ         LENGTH, OUT

// SHORT is a sequence of up to 16 bytes: a word or two of text.
#define SHORT_SEQUENCE \
	READ_PLAN(16)                                             \
	FIND_SOURCE(LENGTH)                                       \
	VMOVDQU   (DST)(FROM*1), X0                               \
	VMOVDQU   constants_literalMasks(TABLES)(COPY_AT*8), X1 \
	VPBLENDVB X1, 1(SRC)(IN*1), X0, X0                        \
	VMOVDQU   X0, (DST)(OUT*1)                                \
	ADDQ      LENGTH, OUT

// LONG is any regular sequence that does not copy from itself.
#define LONG_SEQUENCE \
	READ_PLAN(80)                                             \
	FIND_SOURCE(LENGTH)                                       \
	VMOVDQU   (DST)(FROM*1), X0                               \
	VMOVDQU   16(DST)(FROM*1), Y2                             \
	VMOVDQU   48(DST)(FROM*1), Y3                             \
	VMOVDQU   constants_literalMasks(TABLES)(COPY_AT*8), X1 \
	VPBLENDVB X1, 1(SRC)(IN*1), X0, X0                        \
	VMOVDQU   X0, (DST)(OUT*1)                                \
	VMOVDQU   Y2, 16(DST)(OUT*1)                              \
	VMOVDQU   Y3, 48(DST)(OUT*1)                              \
	ADDQ      LENGTH, OUT

// PAIR decodes two sequences. Finding the next pair waits for one load only.
#define PAIR(SEQUENCE) \
	MOVBLZX    plan_pairSize(PLAN)(IN*1), AFTER \
	ADDQ       IN, AFTER                        \
	SEQUENCE                                    \
	MOVBLZX    plan_size(PLAN)(IN*1), AX        \
	ADDQ       AX, IN                           \
	SEQUENCE                                    \
	PREFETCHT0 1024(DST)(OUT*1)                 \
	MOVQ       AFTER, IN                        \
	CMPQ       OUT, SIZE

// func runAVX2(dst, src []byte, n int, p *plan, t *constants, state *progress) int
TEXT ·runAVX2(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DST
	MOVQ dst_len+8(FP), SIZE
	MOVQ src_base+24(FP), SRC
	MOVQ p+56(FP), PLAN
	MOVQ t+64(FP), TABLES
	MOVQ state+72(FP), AX
	MOVQ progress_written(AX), OUT
	MOVQ progress_loop(AX), LOOP
	XORL IN, IN
	MOVQ $-CREDIT, DEBT

resume:
	CMPQ OUT, SIZE
	JHI  fault
	CMPQ IN, n+48(FP)
	JGE  done
	CMPQ LOOP, $1
	JLT  words
	JEQ  repeats
	CMPQ LOOP, $2
	JEQ  short

	PCALIGN $32

long:
	PAIR(LONG_SEQUENCE)
	JLS long
	JMP fault

	PCALIGN $32

short:
	PAIR(SHORT_SEQUENCE)
	JLS short
	JMP fault

	PCALIGN $32

repeats:
	PAIR(REPEAT_SEQUENCE)
	JLS repeats
	JMP fault

	PCALIGN $32

words:
	PAIR(WORD_SEQUENCE)
	JLS words
	JMP fault

	// What a loop does not take is decoded from its tags, with every check.
miss:
	CMPQ    OUT, SIZE
	JHI     fault
	CMPQ    IN, n+48(FP)
	JGE     done
	LEAQ    -CREDIT(IN), AX
	CMPQ    DEBT, AX
	CMOVQLT AX, DEBT
	ADDQ    $MISS_COST, DEBT
	XORL    CX, CX
	CMPQ    DEBT, IN
	CMOVQGT AX, DEBT
	SETGT   CX
	ADDQ    CX, LOOP

tag:
	MOVBLZX (SRC)(IN*1), CX
	MOVL    1(SRC)(IN*1), OFFSET
	MOVL    CX, LENGTH
	SHRL    $2, LENGTH
	ANDL    $3, CX
	JNE     copy
	INCQ    IN
	CMPL    LENGTH, $60
	JCS     literal

	// The length follows, in 1 to 4 bytes.
	LEAL -59(LENGTH), CX
	ADDQ CX, IN
	SHLL $3, CX
	MOVQ $-1, LENGTH
	SHLQ CX, LENGTH
	NOTQ LENGTH
	ANDQ OFFSET, LENGTH

literal:
	LEAQ (SRC)(IN*1), FROM
	LEAQ (DST)(OUT*1), DX
	LEAQ 1(IN)(LENGTH*1), IN
	LEAQ 1(OUT)(LENGTH*1), OUT
	CMPQ IN, src_len+32(FP)
	JHI  fault
	CMPQ OUT, SIZE
	JHI  fault

literalBytes:
	VMOVDQU (FROM), Y0
	VMOVDQU 32(FROM), Y1
	VMOVDQU Y0, (DX)
	VMOVDQU Y1, 32(DX)
	ADDQ    $64, FROM
	ADDQ    $64, DX
	SUBQ    $64, LENGTH
	JGE     literalBytes
	CMPQ    IN, src_len+32(FP)
	JLT     tag
	JMP     done

copy:
	CMPL CX, $3
	JEQ  copy4

	// A tag of kind 1 has 3 bits of length, and then the offset's upper 3.
	MOVL    LENGTH, FROM
	SHRL    $3, FROM
	SHLL    $8, FROM
	MOVBLZX OFFSET, AFTER
	ORL     AFTER, FROM
	MOVL    LENGTH, AFTER
	ANDL    $7, AFTER
	ADDL    $3, AFTER
	MOVWLZX OFFSET, OFFSET
	CMPL    CX, $1
	CMOVLEQ FROM, OFFSET
	CMOVLEQ AFTER, LENGTH
	LEAQ    1(IN)(CX*1), IN

copyBytes:
	MOVQ OUT, FROM
	SUBQ OFFSET, FROM
	JCS  fault
	ADDQ DST, FROM
	LEAQ (DST)(OUT*1), CX
	LEAQ 1(OUT)(LENGTH*1), OUT
	CMPQ OFFSET, $16
	JCS  pattern

	// Each load may take in what the store before it wrote.
copyBlocks:
	VMOVDQU (FROM), X0
	VMOVDQU X0, (CX)
	ADDQ    $16, FROM
	ADDQ    $16, CX
	SUBQ    $16, LENGTH
	JGE     copyBlocks
	JMP     resume

pattern:
	SHLL           $6, OFFSET
	JEQ            fault
	VBROADCASTI128 (FROM), Y0
	VPSHUFB        constants_patterns(TABLES)(OFFSET*1), Y0, Y1
	VPSHUFB        constants_patterns+32(TABLES)(OFFSET*1), Y0, Y0
	VMOVDQU        Y1, (CX)
	VMOVDQU        Y0, 32(CX)
	JMP            resume

copy4:
	ADDQ $5, IN
	JMP  copyBytes

fault:
	MOVQ $-1, IN

done:
	MOVQ state+72(FP), AX
	MOVQ OUT, progress_written(AX)
	MOVQ LOOP, progress_loop(AX)
	MOVQ IN, ret+80(FP)
	VZEROUPPER
	RET
