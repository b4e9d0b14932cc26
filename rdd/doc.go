// Package rdd is Spark's resilient distributed dataset, typed.
//
// Transformations such as Map and ReduceByKey are lazy and return no error.
// Actions such as Collect take a context.Context, run a job, and report
// whatever went wrong in the lineage, a panic in a function included.
//
// Tasks may run in another process of the same binary. A function that is
// given to a transformation can go there only if it captures no variable;
// [With] passes values to one. Values travel as copies.
//
// [Source], [Consumer] and [Shuffler] define new kinds of RDD, action and
// shuffle. Their values travel too, so they are plain data: structs, slices,
// maps, pointers, interfaces, RDDs, shuffles, broadcasts and functions as
// above. A field tagged `codec:"-"` stays behind.
package rdd
