import runpy

import numpy as np
from scipy import sparse

from convsum_lib.adaptation.pivots import ridge_weights


def test_the_benchmarks_stock_ridge_finds_the_same_predictors(request):
    plain = runpy.run_path(request.config.rootpath / "benchmarks/plain_table1.py")["ridge_weights"]
    random = np.random.default_rng(0)
    X, pivots = sparse.csr_array((random.random((200, 30)) < random.random((200, 1))) * 1.0), np.array([7, 2])
    ours = ridge_weights(X, pivots, X[:, pivots].tocsc(), 0.02, tol=1e-5)
    np.testing.assert_allclose(plain(X, pivots, 0.02, tol=1e-8), ours, atol=1e-4)
