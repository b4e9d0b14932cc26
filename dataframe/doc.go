// Package dataframe is Spark's DataFrame API. It builds the same plans as SQL does.
//
// A DataFrame comes from a session's Read, Table or SQL. Transformations such as
// Filter and Join are lazy and return no error. Actions such as Show and Collect
// take a context.Context, look up names and files, and run the query. A mistake
// anywhere in the chain comes out of the action as an [*Error], with the file and
// line of the call that made it.
//
// A string is a column's name wherever a column is expected. In an operator such
// as [Column.Eq] it is a constant, and in [DataFrame.Filter] it is SQL.
// Package fn makes columns.
package dataframe
