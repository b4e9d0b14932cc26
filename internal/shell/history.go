package shell

import (
	"os"
	"path/filepath"

	"github.com/reeflective/readline"
)

// longestEntry keeps an entry, once escaped, under the 64 KB at which readline stops reading its file.
const longestEntry = 10_000

type history struct{ readline.History }

func (h history) Write(entry string) (int, error) {
	if len(entry) > longestEntry {
		return h.Len(), nil
	}
	return h.History.Write(entry)
}

// openHistory opens the file named by GOSQL_HISTORY, or else ~/.gosql_history.
func openHistory() (readline.History, error) {
	path := os.Getenv("GOSQL_HISTORY")
	if path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, ".gosql_history")
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	saved, err := readline.NewHistoryFromFile(path)
	return history{saved}, err
}
