package shell

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/sql"
)

// keywords has those that people type, for colours and completion. The parsers reserve almost none.
var keywords = strings.Fields(`ADD ALL ALTER ANALYZE AND ANTI AS ASC BETWEEN BIGINT BINARY BOOLEAN BY CACHE CASE CAST CLUSTER COLUMN COLUMNS
	COMMENT CREATE CROSS CUBE CURRENT DATABASE DATABASES DATE DECIMAL DECLARE DEFAULT DESC DESCRIBE DISTINCT DISTRIBUTE DOUBLE DROP ELSE END
	EXCEPT EXECUTE EXISTS EXPLAIN EXTENDED FALSE FILTER FIRST FLOAT FOLLOWING FROM FULL FUNCTION FUNCTIONS GROUP GROUPING HAVING IF ILIKE
	IMMEDIATE IN INNER INSERT INT INTERSECT INTERVAL INTO IS JOIN LAST LATERAL LEFT LIKE LIMIT LOCATION NATURAL NOT NULL NULLS OFFSET ON
	OPTIONS OR ORDER OUTER OVER OVERWRITE PARTITION PARTITIONED PARTITIONS PIVOT PRECEDING RANGE RECURSIVE REFRESH RENAME REPLACE RESET
	RETURN RETURNS RIGHT RLIKE ROLLUP ROW ROWS SELECT SEMI SET SETS SHOW SMALLINT SORT STRING TABLE TABLES TABLESAMPLE TEMP TEMPORARY THEN
	TIMESTAMP TIMESTAMP_NTZ TINYINT TRUE TRUNCATE UNBOUNDED UNCACHE UNION UNPIVOT USE USING VALUES VARCHAR VIEW VIEWS WHEN WHERE WINDOW WITH`)

func isKeyword(word string) bool {
	_, found := slices.BinarySearch(keywords, strings.ToUpper(word))
	return found
}

// colours are among the terminal's own 16, which suit its background. Of words, only keywords get one.
var colours = map[sql.TokenKind]string{sql.Word: "\x1b[32m", sql.Number: "\x1b[35m", sql.String: "\x1b[33m", sql.Comment: "\x1b[90m"}

func (s *Shell) highlight(text string) string {
	var coloured strings.Builder
	dialect, options := s.Engine.Dialect()
	for kind, token := range sql.Tokens(text, dialect, options) {
		if colour := colours[kind]; colour == "" || kind == sql.Word && !isKeyword(token) {
			coloured.WriteString(token)
		} else { // The editor resets the colour at the end of each line.
			coloured.WriteString(colour + strings.ReplaceAll(token, "\n", "\n"+colour) + "\x1b[39m")
		}
	}
	return coloured.String()
}
