package nullable

import "strings"

// These lists follow what Spark 4.1 declares, which is often less than it could. Any other function may give NULL.
var (
	neverNull = setOf(`<=> approx_count_distinct bitmap_and_agg bitmap_construct_agg bitmap_or_agg count count_if cume_dist
		current_catalog current_date current_schema current_timestamp current_timezone current_user dense_rank e hash is_variant_null isnan
		isnotnull isnull localtimestamp monotonically_increasing_id ntile percent_rank pi rand randn rank regr_count row_number
		spark_partition_id typeof uuid version xxhash64`)

	nullOnlyForNull = setOf(`!= & < <= = > >= ^ | ~ abs add_months and array_append array_distinct array_except array_insert
		array_intersect array_join array_position array_prepend array_remove array_repeat array_size array_sort array_union arrays_zip ascii atan2 base64
		bin bit_count bit_get bit_length bitmap_bit_position bitmap_bucket_number bitmap_count btrim chr concat contains crc32 date_add
		date_format date_from_unix_date date_sub datediff day dayofweek dayofyear endswith find_in_set hex hour hypot ilike initcap instr
		last_day left length levenshtein like locate lower lpad ltrim map_concat map_entries map_from_arrays map_keys map_values md5 minute
		month months_between nanvl negative not octet_length or overlay positive power quarter regexp_extract regexp_extract_all regexp_instr
		regexp_replace repeat replace reverse rlike rpad rtrim second sequence sha1 shiftleft shiftright shiftrightunsigned shuffle size
		slice sort_array soundex space split startswith str_to_map substring substring_index timestamp_micros timestamp_millis timestampadd
		translate trim unbase64 unix_date unix_micros unix_millis unix_seconds upper weekday weekofyear year`)

	// needsANSI has those that are nullOnlyForNull only if bad input is an error.
	needsANSI = setOf(`make_date make_interval make_timestamp make_timestamp_ltz make_timestamp_ntz to_date to_timestamp to_timestamp_ltz
		to_timestamp_ntz to_unix_timestamp unix_timestamp`)
)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
