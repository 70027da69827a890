"""Sums squares on the executors. It waits for a file before and after, so that the test can look at the gang."""

import time
from pathlib import Path

from pyspark import SparkContext


def wait_for(name):
    while not Path(__file__).with_name(name).exists():
        time.sleep(0.1)


wait_for("start")
with SparkContext() as spark:
    print("The sum is", spark.parallelize(range(100_000), 8).map(lambda n: n * n).sum(), flush=True)
    wait_for("end")
