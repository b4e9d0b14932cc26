package function

// planned documents the functions that the analyzer or an operator computes, which have no kernel here.
func planned() []Scalar {
	const ranked, ordered = " FROM VALUES (5), (5), (7) AS t(x) ORDER BY 1 DESC LIMIT 1", " OVER (ORDER BY x)"
	window := func(name, arguments, doc, result string) Scalar {
		return rewritten(name, doc, Example{name + "(" + arguments + ")" + ordered + ranked, result})
	}
	generator := func(name, doc, arguments, result string) Scalar {
		return rewritten(name, doc+" The `_outer` form gives a row of NULLs where there are none.", Example{name + "(" + arguments + ")", result}, name+"_outer")
	}
	all := []Scalar{
		rewritten("transform", "An array of a lambda's value for each element, and perhaps its position from 0.", Example{"transform(array(5, 6), (x, i) -> x * i)", "[0,6]"}),
		rewritten("filter", "The elements of an array for which a lambda holds.", Example{"filter(array(5, 6), x -> x > 5)", "[6]"}),
		rewritten("exists", "Whether a lambda holds for any element of an array.", Example{"exists(array(5, 6), x -> x > 5)", "true"}),
		rewritten("forall", "Whether a lambda holds for all elements of an array.", Example{"forall(array(5, 6), x -> x > 5)", "false"}),
		rewritten("aggregate", "Folds an array into an initial value with a lambda, and perhaps finishes with another.", Example{"aggregate(array(5, 6), 1, (a, x) -> a * x)", "30"}, "reduce"),
		rewritten("zip_with", "An array of a lambda's value for the elements at each position of two arrays.", Example{"zip_with(array(5, 6), array(1), (x, y) -> x + y)", "[6,null]"}),
		rewritten("map_filter", "The entries of a map for whose key and value a lambda holds.", Example{"map_filter(map(1, 5, 2, 6), (k, v) -> v > 5)", "{2:6}"}),
		rewritten("transform_keys", "A map with a lambda's value in place of each key.", Example{"transform_keys(map(1, 5), (k, v) -> k + v)", "{6:5}"}),
		rewritten("transform_values", "A map with a lambda's value in place of each value.", Example{"transform_values(map(1, 5), (k, v) -> k + v)", "{1:6}"}),
		rewritten("map_zip_with", "A map of a lambda's value for each key of two maps, and their values.", Example{"map_zip_with(map(1, 5), map(1, 6), (k, x, y) -> x + y)", "{1:11}"}),
		rewritten("between", "Whether a value lies between two others, or equals one.", Example{"2 BETWEEN 1 AND 2", "true"}),
		rewritten("grouping", "1 if a grouping set leaves out a column, and otherwise 0.", Example{"grouping(x) FROM VALUES (5) AS t(x) GROUP BY ROLLUP (x) HAVING x IS NULL", "1"}),
		rewritten("grouping_id", "The values of `grouping` for all columns, as the bits of a number.",
			Example{"grouping_id() FROM VALUES (5, 6) AS t(x, y) GROUP BY CUBE (x, y) HAVING x IS NULL AND y = 6", "2"}),
		window("row_number", "", "A row's position in its window's order, from 1.", "3"),
		window("rank", "", "1 more than the rows before a row's peers.", "3"),
		window("dense_rank", "", "Like `rank`, but without gaps after peers.", "2"),
		window("percent_rank", "", "`rank`, scaled to run from 0 to 1.", "1.0"),
		window("cume_dist", "", "The share of the rows up to a row's last peer.", "1.0"),
		window("ntile", "2", "Which of some nearly equal groups a row falls in, from 1.", "2"),
		window("lag", "x", "A value from a number of rows earlier, 1 if left out, or else a default.", "5"),
		window("lead", "x", "A value from a number of rows later, 1 if left out, or else a default.", "7"),
		window("nth_value", "x, 3", "A value from a position in the frame, from 1.", "7"),
		generator("explode", "A row for each element of an array, or entry of a map.", "array(5)", "5"),
		generator("posexplode", "Like `explode`, with each one's position from 0.", "array(5)", "0\t5"),
		generator("inline", "A row for each struct in an array.", "array(struct(5, 6))", "5\t6"),
		generator("variant_explode", "A row of position, key and value for each member of a VARIANT.", `parse_json('{"a": 5}')`, "0\ta\t5"),
		rewritten("stack", "Lays out values in a number of rows.", Example{"stack(1, 5, 6)", "5\t6"}),
		rewritten("json_tuple", "A row of the values that a JSON object has for some keys.", Example{`json_tuple('{"a": 5}', 'a', 'b')`, "5\tNULL"}),
	}
	for name, t := range CastFunctions {
		all = append(all, rewritten(name, "Casts a value to "+t.SQL()+".", Example{"typeof(" + name + "(NULL))", t.String()}))
	}
	return all
}
