package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
)

func wordcount(flags *flag.FlagSet) func(context.Context, *workspace) error {
	words := countFlag(flags, "words", 30_000_000, "`number` of words to generate")
	vocabulary := countFlag(flags, "vocabulary", 1_000_000, "`number` of words that they are drawn from")
	job := newRDDJob(flags, "WordCount", newExactLines)
	return func(ctx context.Context, w *workspace) error {
		return job.run(ctx, w, fmt.Sprintf("words-%d-of-%d", *words, *vocabulary), func(out io.Writer, random *rand.Rand) {
			generateProse(out, random, *words, *vocabulary)
		})
	}
}

// generateProse writes lines of up to 24 words. As in a language, they follow Zipf's law, and common ones are short.
func generateProse(out io.Writer, random *rand.Rand, words, vocabulary int) {
	spellings := make([][]byte, vocabulary)
	for rank := range spellings {
		for range 2 + bits.Len(uint(rank))/4 + random.IntN(4) {
			spellings[rank] = append(spellings[rank], byte('a'+random.IntN(26)))
		}
	}
	ranks := rand.NewZipf(random, 1.1, 2.7, uint64(vocabulary-1))
	var line []byte
	for words > 0 {
		line = line[:0]
		for range min(1+random.IntN(24), words) {
			line = append(append(line, spellings[ranks.Uint64()]...), ' ')
			words--
		}
		fmt.Fprintf(out, "%s\n", line[:len(line)-1])
	}
}
