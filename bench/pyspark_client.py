"""The PySpark programs of the benchmark `connect`: pyspark_client.py rows|pandas|crowd URL."""

import json
import os
import random
import sys
import threading
import time
from collections.abc import Iterator
from decimal import Decimal

from pyspark.sql.connect.client import DefaultChannelBuilder
from pyspark.sql.connect.session import SparkSession

END_OF_ROWS = "end of rows"
QUERIES_A_SESSION = 20


def text(value: object) -> str:
    if value is None:
        return "NULL"
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def rows(spark: SparkSession, query: str) -> list[str]:
    return ["\t".join(map(text, row)) for row in spark.sql(query).collect()]


def orders_in_pandas(spark: SparkSession, query: str) -> list[str]:
    """Fetches the orders, and gives a row that is quick to compute from them."""
    frame = spark.sql(query).toPandas()
    last = frame.iloc[-1]
    facts = [len(frame), frame["id"].sum(), frame["rating"].count(), last["customer"], last["placed"]]
    return ["\t".join(map(text, facts))]


def statements() -> Iterator[str]:
    for line in sys.stdin:
        yield line.rstrip().removesuffix(";")


def shell(url: str, in_pandas: bool) -> None:
    """Runs a statement a line, as the other engines' shells do."""
    spark = SparkSession.builder.remote(url).create()
    for statement in statements():
        if statement == f"SELECT '{END_OF_ROWS}'":
            lines = [END_OF_ROWS]
        elif in_pandas and statement.startswith("SELECT"):
            lines = orders_in_pandas(spark, statement)
        else:
            lines = rows(spark, statement)
        sys.stdout.write("".join(line + "\n" for line in lines))
        sys.stdout.flush()


def crowd(url: str) -> None:
    """Runs random queries in a thread for each client, and prints every answer or error as JSON."""
    job = json.load(sys.stdin)
    deadline, printing = time.monotonic() + job["Seconds"], threading.Lock()

    def report(**outcome: object) -> None:
        with printing:
            print(json.dumps(outcome), flush=True)

    def use_session(chooser: random.Random) -> None:
        own_connection = DefaultChannelBuilder(url, channelOptions=[("grpc.use_local_subchannel_pool", 1)])
        spark = SparkSession.builder.channelBuilder(own_connection).create()
        for statement in job["Setup"]:
            spark.sql(statement)
        for _ in range(QUERIES_A_SESSION):
            if time.monotonic() < deadline:
                number = chooser.randrange(len(job["Queries"]))
                report(Query=number, Rows=rows(spark, job["Queries"][number]))
        spark.stop()

    def client(seed: int) -> None:
        chooser = random.Random(seed)
        try:
            while time.monotonic() < deadline:
                use_session(chooser)
        except Exception as error:  # noqa: BLE001 - the benchmark fails on any
            report(Error=repr(error))

    threads = [threading.Thread(target=client, args=(seed,)) for seed in range(job["Clients"])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    mode, address = sys.argv[1:]
    if mode == "crowd":
        crowd(address)
    else:
        shell(address, in_pandas=mode == "pandas")
    os._exit(0)  # The client's exit handlers would wait for a server that has stopped.
