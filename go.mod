module github.com/gosql/gosql

go 1.27
