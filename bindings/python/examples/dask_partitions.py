"""Filters and scans data that is never in one process, partition by partition, on a Dask cluster.

This one is local. For a real one, pass compute_running_totals a Client of it and install
simdcompact on its workers. Each partition is created where it is used, as if read from a file.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import simdcompact as sc
from dask.distributed import LocalCluster

PARTITION_COUNT = 8
ROW_COUNT = 100_000


def load_partition(number: int) -> Any:
    rng = np.random.default_rng(number)
    regions = pa.array(["north", "south", None]).take(rng.integers(3, size=ROW_COUNT))
    return pa.table({"region": regions, "amount": rng.integers(1000, size=ROW_COUNT)})


def filter_large_orders(orders: Any) -> Any:
    return sc.compact(orders, sc.each(orders["amount"]) >= 900)


def sum_amounts(orders: Any) -> int:
    return int(orders["amount"].to_numpy().sum())


def append_running_total(orders: Any, initial_total: int) -> Any:
    return orders.append_column("total", [sc.scan(orders["amount"].to_numpy()) + initial_total])


def compute_running_totals(client: Any) -> Any:
    kept = client.map(filter_large_orders, client.map(load_partition, range(PARTITION_COUNT)))
    # Only one number for each partition is transferred. Their scan gives each initial total.
    starts = sc.scan(client.gather(client.map(sum_amounts, kept)), exclusive=True)
    return pa.concat_tables(client.gather(client.map(append_running_total, kept, starts.tolist())))


def main() -> None:
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        result = compute_running_totals(cluster.get_client())

    all_orders = pa.concat_tables(map(load_partition, range(PARTITION_COUNT)))
    expected = all_orders.filter(all_orders["amount"].to_numpy() >= 900)
    assert result.drop_columns("total").equals(expected)
    assert np.array_equal(result["total"], expected["amount"].to_numpy().cumsum())
    print(f"{len(result)} of {len(all_orders)} rows kept, worth {result['total'][-1]}")


if __name__ == "__main__":
    main()
