package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// wide is everyday work that the standard benchmarks leave out, on skewed, sparse, nested and NULL-heavy data.
var wide = &suite{
	name: "The wide set", folder: "wide", script: wideTables,
	tableNames:  []string{"events", "users", "bands", "zstd", "gzip", "one_group", "small_files"},
	duckDBSetup: []string{"SET default_null_order = 'nulls_first_on_asc_last_on_desc'"},
	queries:     listed(wideQueries),
}

const eventsAtScaleOne = 4e6

func eventsTable(scale float64) string {
	events := int(eventsAtScaleOne * scale)
	return fmt.Sprintf(`CREATE TABLE events AS SELECT
		range AS id, (hash(range) %% %[2]d * 1000003)::BIGINT AS person, (1e6 / (1 + hash(range, 1) %% 1000000))::INT AS skewed,
		md5((hash(range, 2) %% %[3]d)::VARCHAR) AS visit, 'country ' || hash(range, 3) %% 200 AS country,
		'https://shop' || hash(range, 4) %% 50 || '.example/' || ['Books', 'Garden', 'Toys', 'Küche'][(1 + hash(range, 5) %% 4)::INT] || '/item-' || hash(range, 6) %% 100000 || '?page=' || range %% 7 AS url,
		TIMESTAMP '2024-01-01' + to_seconds((hash(range, 7) %% 31536000)::BIGINT) AS seen,
		(hash(range, 8) %% 100000 / 100)::DECIMAL(12, 2) AS amount, hash(range, 9) %% 1000000 / 1024 AS score,
		CASE WHEN hash(range, 10) %% 10 = 0 THEN (hash(range, 11) %% 5000)::INT END AS rare,
		list_transform(range((hash(range, 12) %% 5)::INT), lambda i: (hash(range + i) %% 1000)::INT) AS tags,
		{'kind': 'kind ' || hash(range, 13) %% 9, 'width': (hash(range, 14) %% 4000)::INT} AS device,
		'{"a": ' || range %% 1000 || ', "b": {"c": "text ' || hash(range, 15) %% 100 || '"}}' AS payload,
		(hash(range, 16) %% 10000000)::VARCHAR AS digits
		FROM range(%[1]d)`, events, events/4, events/2)
}

func wideTables(scale float64, dir string) (script []string) {
	events := int(eventsAtScaleOne * scale)
	script = append(script, eventsTable(scale),
		fmt.Sprintf(`CREATE TABLE users AS SELECT range * 1000003 AS person, md5(range::VARCHAR) AS visit, (hash(range) %% 80)::INT AS age
			FROM range(%d, %d) ORDER BY hash(range, 1)`, events/16, events/4+events/16),
		`CREATE TABLE bands AS SELECT range::INT AS band, range * 0.5::DOUBLE AS low, range * 0.5::DOUBLE + 0.75 AS high FROM range(2000)`,
		`CREATE VIEW narrow AS SELECT id, person, visit, amount, score FROM events`)
	for _, file := range [][3]string{
		{"events", "events"}, {"users", "users"}, {"bands", "bands"},
		{"zstd", "narrow", ", COMPRESSION zstd"}, {"gzip", "narrow", ", COMPRESSION gzip"}, {"one_group", "narrow", fmt.Sprint(", ROW_GROUP_SIZE ", events)},
		{"small_files", "narrow", ", ROW_GROUP_SIZE 2048, ROW_GROUPS_PER_FILE 1"},
	} {
		script = append(script, fmt.Sprintf("COPY %s TO %s (FORMAT parquet%s)", file[1], duckDBString(filepath.Join(dir, file[0]+".parquet")), file[2]))
	}
	return script
}

// inWords returns a query in which each «a|b» is a for Spark and b for DuckDB.
func inWords(label, text string) query {
	q := query{label: label}
	for i, part := range strings.FieldsFunc(text, func(r rune) bool { return r == '«' || r == '»' }) {
		spark, duckDB := part, part
		if i%2 == 1 {
			spark, duckDB, _ = strings.Cut(part, "|")
		}
		q.text, q.forDuckDB = q.text+spark, q.forDuckDB+duckDB
	}
	return q
}

const scanOfNarrow = "SELECT sum(id), max(person), max(visit), sum(amount), sum(score) FROM "

// The scores are multiples of 1/1024, so their sums are exact in any order.
var wideQueries = []query{
	inWords("group, sparse", "SELECT count(*), max(n), max(total) FROM (SELECT person, count(*) n, sum(amount) total FROM events GROUP BY person)"),
	inWords("group, skewed", "SELECT skewed, count(*), max(score) FROM events GROUP BY skewed ORDER BY skewed LIMIT 20"),
	inWords("group, text", "SELECT visit, count(*) n, sum(amount) FROM events GROUP BY visit ORDER BY n DESC, visit LIMIT 10"),
	inWords("group, 3 keys", "SELECT country, rare, skewed, count(*) n FROM events GROUP BY ALL ORDER BY n DESC, country, rare, skewed LIMIT 10"),
	inWords("group, structs", "SELECT count(*), max(n) FROM (SELECT count(*) n FROM events GROUP BY device)"),
	inWords("cube", "SELECT count(*), max(total) FROM (SELECT sum(amount) total FROM events GROUP BY CUBE (country, rare, device.kind))"),
	inWords("distinct", "SELECT count(DISTINCT visit) FROM events"),
	inWords("3 distincts", "SELECT country, count(DISTINCT person), count(DISTINCT rare), count(DISTINCT skewed), sum(amount) FROM events GROUP BY country ORDER BY country"),
	inWords("median", "SELECT country, median(score), round(stddev(score), 4) FROM events GROUP BY country ORDER BY country"),
	inWords("mode", "SELECT mode(skewed) FROM events"),
	inWords("extremes", "SELECT CAST(min(seen) AS STRING), CAST(max(seen) AS STRING), min(id), max(id) FROM events"),
	inWords("max_by, min", "SELECT country, max_by(visit, id), min(url) FROM events GROUP BY country ORDER BY country"),
	inWords("lists", "SELECT count(*), sum(«size|len»(l)) FROM (SELECT array_agg(id) l FROM events GROUP BY person)"),
	inWords("sort, numbers", "SELECT id, amount FROM events ORDER BY score, id LIMIT 5 OFFSET 3000000"),
	inWords("sort, text", "SELECT id, url FROM events ORDER BY url, visit, id LIMIT 5 OFFSET 3000000"),
	inWords("top", "SELECT id, visit, url FROM events ORDER BY score DESC, id LIMIT 100"),
	inWords("top, latest", "SELECT id, url FROM events ORDER BY id DESC LIMIT 10"),
	inWords("top of groups", "SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY country ORDER BY score DESC, id) n FROM events) WHERE n <= 3"),
	inWords("window, lag", "SELECT sum(gap) FROM (SELECT id - lag(id) OVER (PARTITION BY person ORDER BY seen, id) gap FROM events)"),
	inWords("window, all", "SELECT max(running), sum(r) FROM (SELECT sum(amount) OVER w running, rank() OVER w r FROM events WINDOW w AS (ORDER BY seen))"),
	inWords("window, totals", "SELECT round(sum(x), 6) FROM (SELECT score / sum(score) OVER (PARTITION BY country) x FROM events)"),
	inWords("window, frame", "SELECT sum(m) FROM (SELECT max(amount) OVER (PARTITION BY skewed ORDER BY id ROWS BETWEEN 20 PRECEDING AND 20 FOLLOWING) m FROM events)"),
	inWords("join, sparse", "SELECT age, sum(amount) FROM events JOIN users USING (person) GROUP BY age ORDER BY age"),
	inWords("join, text", "SELECT age, sum(amount) FROM events JOIN users USING (visit) GROUP BY age ORDER BY age"),
	inWords("join, full", "SELECT count(*), count(age), count(id) FROM events FULL JOIN users USING (person)"),
	inWords("join, anti", "SELECT count(*) FROM users u WHERE NOT EXISTS (SELECT 1 FROM events e WHERE e.person = u.person AND amount > 500)"),
	inWords("join, semi", "SELECT count(*) FROM users WHERE age IN (SELECT skewed FROM events)"),
	inWords("join, lateral", "SELECT count(*), sum(amount) FROM users u, LATERAL (SELECT amount FROM events e WHERE e.person = u.person ORDER BY seen DESC, id LIMIT 1) WHERE age = 3"),
	inWords("join, no key", "SELECT count(*) FROM bands a, bands b WHERE a.low * b.high > 1000"),
	inWords("join, self", "SELECT count(*), sum(a.amount - b.amount) FROM events a JOIN events b ON a.person = b.person AND a.id < b.id"),
	inWords("join, range", "SELECT count(*), sum(band) FROM events JOIN bands ON score >= low AND score < high WHERE id % 8 = 0"),
	inWords("union", "SELECT count(*) FROM (SELECT visit FROM events UNION SELECT visit FROM users)"),
	inWords("except", "SELECT count(*) FROM (SELECT person FROM events EXCEPT SELECT person FROM users)"),
	inWords("intersect all", "SELECT count(*) FROM (SELECT person FROM events INTERSECT ALL SELECT person FROM users)"),
	inWords("like", "SELECT count(*) FROM events WHERE url LIKE '%Toys%77%' OR url ILIKE '%GARDEN/item-1_?%'"),
	inWords("regexp", "SELECT count(*) FROM events WHERE «regexp_like|regexp_matches»(url, 'shop[1-3]+[.]example/(Books|Toys)')"),
	inWords("regexp_extract", "SELECT regexp_extract(url, '//([^/]+)/', 1) host, count(*) FROM events GROUP BY host ORDER BY host"),
	inWords("strings", "SELECT max(upper(url)), sum(length(replace(url, 'item', 'i'))), max(substr(visit, 3, 9) || country), max(split_part(url, '/', 4)) FROM events"),
	inWords("dates", "SELECT CAST(date_trunc('month', seen) AS DATE) m, sum(hour(seen)), max(«date_format|strftime»(seen, '«yyyy-MM-dd HH|%Y-%m-%d %H»')) FROM events GROUP BY m ORDER BY m"),
	inWords("parse dates", "SELECT CAST(max(«to_timestamp|strptime»(CAST(seen AS STRING), '«yyyy-MM-dd HH:mm:ss|%Y-%m-%d %H:%M:%S»')) AS STRING) FROM events"),
	inWords("casts", "SELECT sum(CAST(digits AS BIGINT)), max(CAST(id AS STRING)), max(CAST(amount AS DOUBLE)), max(CAST(seen AS STRING)) FROM events"),
	inWords("arithmetic", "SELECT sum(CASE WHEN rare IS NULL THEN amount * 1.07 ELSE amount - rare END), max(sqrt(score) * ln(score + 1)), sum(id % 97) FROM events"),
	inWords("decimals", "SELECT round(sum(amount / (amount + 1)), 2), round(avg(amount * amount * amount), 2) FROM events"),
	inWords("pow, exp, sin", "SELECT round(max(pow(score, 1.5)), 6), round(max(exp(score / 1000)), 6), round(max(sin(score)), 6) FROM events"),
	inWords("json", "SELECT «get_json_object|json_extract_string»(payload, '$.b.c') c, count(*) FROM events GROUP BY c ORDER BY c"),
	inWords("md5", "SELECT max(md5(url)) FROM events"),
	inWords("explode", "SELECT tag, count(*) n FROM (SELECT «explode|unnest»(tags) tag FROM events) GROUP BY tag ORDER BY n DESC, tag LIMIT 10"),
	inWords("lambdas", "SELECT sum(«size|len»(filter(tags, «t ->|lambda t:» t > 500))), sum(device.width), count_if(array_contains(tags, 7)) FROM events"),
	inWords("print", "SELECT id, visit, amount FROM events WHERE id < 500000 ORDER BY id"),
	inWords("one row", "SELECT visit, url FROM events WHERE id = 123456"),
	inWords("zstd", scanOfNarrow+"zstd"),
	inWords("gzip", scanOfNarrow+"gzip"),
	inWords("one row group", scanOfNarrow+"one_group"),
	inWords("small files", scanOfNarrow+"small_files"),
}
