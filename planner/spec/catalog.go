package spec

// CreateDatabase makes a database.
type CreateDatabase struct {
	Node
	Name              Name
	Comment, Location string
	Properties        map[string]string
	IfNotExists       bool
}

// DropDatabase removes a database and, with Cascade, what is in it.
type DropDatabase struct {
	Node
	Name              Name
	IfExists, Cascade bool
}

// AlterDatabase changes a database, in the one way that is set.
type AlterDatabase struct {
	Node
	Name            Name
	SetProperties   map[string]string
	UnsetProperties []string
	Comment         *string
	Location        string
}

// Use chooses the current database.
type Use struct {
	Node
	Database Name
}

// ShowDatabases lists the databases, or only the current one.
type ShowDatabases struct {
	Node
	Pattern  string // as in ShowTables
	Current  bool
	Catalogs bool // lists the catalogs instead
}

// DescribeDatabase tells of a database.
type DescribeDatabase struct {
	Node
	Name     Name
	Extended bool
}

// TableDetail is what ShowTable shows.
type TableDetail uint8

// The details.
const (
	TableColumns TableDetail = iota
	TablePartitions
	TableProperties
	TableDefinition
)

// ShowTable tells of one table or view.
type ShowTable struct {
	Node
	Name      Name
	Detail    TableDetail
	Partition Partition // narrows TablePartitions
	Key       string    // narrows TableProperties
}

// Truncate removes the rows of a table, or of some of its partitions.
type Truncate struct {
	Node
	Table     Name
	Partition Partition
}

// Alter changes a table or a view, in the one way that is set.
type Alter struct {
	Node
	Name Name
	View bool

	RenameTo                      Name
	AddColumns                    []ColumnDefinition
	SetProperties                 map[string]string
	UnsetProperties               []string
	SetOptions                    map[string]string // by lower-case name
	Location                      string
	Comment                       *string // of Column, or else of the table
	Column                        string
	ColumnType                    *ColumnDefinition // of Column, if the statement gives it
	Default                       *string           // of Column; empty for none
	AddPartitions, DropPartitions []Partition
	PartitionLocations            []string // one for each of AddPartitions, or nil
	Lenient                       bool     // IF EXISTS, or IF NOT EXISTS
}

// Cache asks that the rows of a table or view be kept. With a Query, it first makes a temporary view.
type Cache struct {
	Node
	Lazy  bool // they are computed at their first use
	Name  Name
	Query Relation
}

// Refresh is a command that renews or drops what Spark remembers of a table, or of all if Name is nil.
type Refresh struct {
	Node
	Uncache  bool
	Name     Name
	IfExists bool
}

func (*CreateDatabase) isStatement()   {}
func (*DropDatabase) isStatement()     {}
func (*AlterDatabase) isStatement()    {}
func (*Use) isStatement()              {}
func (*ShowDatabases) isStatement()    {}
func (*DescribeDatabase) isStatement() {}
func (*ShowTable) isStatement()        {}
func (*Truncate) isStatement()         {}
func (*Alter) isStatement()            {}
func (*Cache) isStatement()            {}
func (*Refresh) isStatement()          {}
