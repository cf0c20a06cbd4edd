import runpy

import numpy as np

from convsum_lib import corpora
from convsum_lib.features.sets import lexical


def test_the_benchmarks_python_analyzer_counts_the_same_features(request):
    plain = runpy.run_path(request.config.rootpath / "benchmarks/plain_table1.py")["lexical_counts"]
    table = corpora.load("bc3", "sample")
    theirs, ours = (extract(table, np.arange(len(table))).toarray() for extract in (plain, lexical().extract))
    assert sorted(map(tuple, theirs.T)) == sorted(map(tuple, ours.T))
