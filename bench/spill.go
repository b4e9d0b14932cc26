package main

// spill is work on TPC-H's tables that holds far more than a small memory limit.
var spill = &suite{
	name: "Work past the memory limit", folder: tpch.folder, script: tpch.script, tableNames: []string{"lineitem"}, last: timeReduceByKey,
	queries: listed([]query{
		inWords("sort", `SELECT l_orderkey, l_linenumber, l_comment FROM lineitem ORDER BY l_comment, l_orderkey, l_linenumber LIMIT 3 OFFSET 5000000`),
		inWords("aggregation", `SELECT count(*), max(n), max(total) FROM
			(SELECT count(*) n, sum(l_extendedprice) total FROM lineitem GROUP BY l_comment, l_partkey)`),
		inWords("window", `SELECT max(running), max(previous) FROM (SELECT sum(l_extendedprice) OVER w running, lag(l_comment) OVER w previous
			FROM lineitem WINDOW w AS (PARTITION BY l_returnflag ORDER BY l_orderkey, l_linenumber))`),
		inWords("self-join", `SELECT count(*), max(b.l_comment), min(a.l_comment) FROM lineitem a JOIN lineitem b
			ON a.l_orderkey = b.l_orderkey AND a.l_linenumber = b.l_linenumber + 1`),
	}),
}
