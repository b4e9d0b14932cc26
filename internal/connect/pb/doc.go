// Package pb has the messages and the service of Spark Connect.
//
// They are generated from the protocol's definition in Apache Spark 4.1.2, which is copyright
// The Apache Software Foundation, under the Apache License 2.0: see LICENSE in this folder.
// To renew them, run go generate with a Python that has pyspark.
package pb

//go:generate python3 generate.py
