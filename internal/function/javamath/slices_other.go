//go:build !amd64

package javamath

func exps(_, _ []float64) (done int)      { return 0 }
func logs(_, _ []float64) (done int)      { return 0 }
func powers(_, _, _ []float64) (done int) { return 0 }
