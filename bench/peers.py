"""A SQL shell for each of the peers that come as Python packages.

Usage: peers.py ENGINE CORES TABLE=PATH...
"""

import os
import sys
from collections.abc import Callable, Iterable

type Rows = Iterable[Iterable[object]]


def answer(run: Callable[[str], Rows]) -> None:
    """Reads a statement a line, and prints rows with tabs between their values."""
    for line in sys.stdin:
        for row in run(line.rstrip(";\n")):
            print("\t".join("NULL" if value is None else str(value) for value in row))
        sys.stdout.flush()


def polars(cores: int, tables: dict[str, str]) -> None:
    os.environ["POLARS_MAX_THREADS"] = str(cores)
    from polars import SQLContext, scan_parquet

    context = SQLContext({name: scan_parquet(path) for name, path in tables.items()})
    answer(lambda text: context.execute(text).collect().iter_rows())


def datafusion(cores: int, tables: dict[str, str]) -> None:
    from datafusion import SessionConfig, SessionContext

    context = SessionContext(SessionConfig().with_target_partitions(cores))
    for name, path in tables.items():
        context.register_parquet(name, path)

    def run(text: str) -> Rows:
        for batch in context.sql(text).collect():
            columns = [column.to_pylist() for column in batch.columns]
            yield from zip(*columns, strict=True)

    answer(run)


def sail(cores: int, tables: dict[str, str]) -> None:
    os.environ["SAIL_EXECUTION__DEFAULT_PARALLELISM"] = str(cores)
    from pysail.spark import SparkConnectServer
    from pyspark.sql import SparkSession

    server = SparkConnectServer("127.0.0.1", 0)
    server.start()
    _, port = server.listening_address
    spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate()
    try:
        for name, path in tables.items():
            spark.read.parquet(path).createOrReplaceTempView(name)
        answer(lambda text: spark.sql(text).collect())
    finally:
        spark.stop()  # After its server has gone, a client never exits.
        server.stop()


if __name__ == "__main__":
    engine = {"Polars": polars, "DataFusion": datafusion, "Sail": sail}[sys.argv[1]]
    engine(int(sys.argv[2]), dict(table.split("=", 1) for table in sys.argv[3:]))
