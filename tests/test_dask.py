"""`sweep` on a real Dask cluster: two worker processes on the loopback interface."""

import os

import pytest
from distributed import Client, LocalCluster, get_task_stream
from joblib import parallel_config
from pandas.testing import assert_frame_equal
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFFeatures, sweep


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its health page, on a free port
        local_directory=str(tmp_path_factory.mktemp("dask")),
    )
    with cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize(
    ("model", "parameter", "values"),
    [
        (PolynomialRegression(), "degree", [30, 1, 5]),
        (PolynomialRegression(20), "penalty", [1, 0, 1e-6]),
        (KernelRidge(), "bandwidth", [1, 0.3, 3]),
        (make_pipeline(RBFFeatures(5), SVC()), "svc__C", [10, 0.1]),
    ],
    ids=["degrees", "penalties", "bandwidths", "classifier"],
)
def test_a_cluster_gives_the_same_table_as_one_process(client, model, parameter, values):
    days = pdlib.load_peak_demand()[::3]
    y = days["demand"] > 6 if parameter == "svc__C" else days["demand"]
    search = model, parameter, values, days[["temperature"]], y
    with parallel_config(backend="dask"), get_task_stream(client) as stream:
        table = sweep(*search, n_jobs=-1)
    assert_frame_equal(table, sweep(*search), rtol=1e-9)

    assert any(task["status"] == "OK" for task in stream.data)
    processes = client.run(os.getpid)
    assert os.getpid() not in {processes[task["worker"]] for task in stream.data}
