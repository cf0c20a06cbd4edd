import io
import sys

import pandas as pd
import pytest

from convsum_lib import adapt, cli, compare, corpora, evaluate

OWN = """
def commas(table):
    print("scoring")
    return table["text"].str.count(",")

def broken(table):
    return table["no such column"]

def short(table):
    return [1, 2]
"""
SAMPLE = ["--corpora", "sample"]


@pytest.fixture
def threads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_own.py").write_text(OWN, encoding="utf-8")
    table = corpora.load("bc3", "sample")[["conversation", "speaker", "turn", "modality", "text", "label"]]
    table.to_csv("threads.csv", index=False)
    yield table
    sys.modules.pop("my_own", None)


@pytest.fixture
def run(capsys, threads):
    def command(*words, status=0):
        assert cli.main(["evaluate", *words]) == status
        out, error = capsys.readouterr()
        if not status:
            return out
        assert out == "" and error.count("\n") == 1
        return error

    return command


def csv(text):
    return pd.read_csv(io.StringIO(text))


def test_the_figures_are_those_of_evaluate_and_compare(run, threads):
    options = {"ratio": 0.3, "folds": 3, "repeats": 2, "seed": 4}
    words = [f"--{name}={value}" for name, value in options.items()]
    printed = csv(run("threads.csv", "my_own:commas", *words, "--against", "random", "--format", "csv"))
    scores = evaluate({"my_own:commas": lambda table: table["text"].str.count(",")}, threads, **options)
    for metric in ("fold_auroc", "weighted_recall"):
        rows, gaps = printed[printed["metric"] == metric][:-1], compare(scores, "random", metric)
        assert rows[["system", "verdict"]].values.tolist() == gaps[["system", "verdict"]].values.tolist()
        assert rows["difference_low"].tolist() == pytest.approx(gaps["low"].tolist())


def test_text_and_latex_hold_the_same_mean(run, threads):
    words = ["bc3", "my_own:commas", *SAMPLE, "--metrics", "auroc", "weighted_recall"]
    mean = csv(run(*words, "--format", "rows")).query("system == 'random'")["auroc"].mean()
    line = next(line for line in run(*words).splitlines() if line.startswith("random"))
    assert line.split()[1] == f"{mean:.3f}" and line.endswith("worse")
    latex = run(*words, "--format", "latex")
    assert rf"random & ${mean:.3f} \pm" in latex and r"\downarrow$" in latex
    assert r"my\_own:commas &" in latex and r"weighted\_recall" in latex


def test_the_rival_is_the_best_baseline_of_each_metric(run):
    means = csv(run("threads.csv", "--metrics", "auroc", "weighted_recall", "--format", "csv"))
    best = means.loc[means.groupby("metric")["mean"].idxmax()]
    assert best["system"].tolist() == best["against"].tolist() and best["system"].nunique() == 2


def test_every_kind_of_scorer_runs(run):
    names = ["convsum", "shipped", "indomain", "last", "sklearn.naive_bayes:GaussianNB"]
    means = csv(run("bc3", *names, *SAMPLE, "--folds=2", "--metrics", "auroc", "--format", "csv"))
    means = means.set_index("system")["mean"]
    assert list(means.index) == [*names, "length", "first", "random"]
    assert means[["convsum", "shipped", "indomain"]].min() > 0.7


def test_abstracts_alone_give_rouge(run, threads):
    threads.drop(columns="label").to_csv("plain.csv", index=False)
    threads.groupby("conversation")["text"].agg(" ".join).to_csv("abstracts.csv")
    assert "no labels and no abstracts" in run("plain.csv", status=2)
    means = csv(run("plain.csv", "--abstracts", "abstracts.csv", "--words", "20", "--format", "csv"))
    assert (
        set(means["metric"]) == {"coverage", "rouge1_f", "rouge2_f"} and means["mean"].between(0, 0.5).all()
    )


def test_only_finished_labels_count_and_a_blank_beside_ticks_is_a_no(run, threads):
    done = threads["conversation"].isin(threads["conversation"].unique()[:4])
    threads.assign(done=done * 1).to_csv("labels.csv", index=False)
    threads[done].assign(label=threads["label"].map({1: "x"})).to_csv("ticks.csv", index=False)
    labels, ticks = (csv(run(name, "--format", "rows")) for name in ("labels.csv", "ticks.csv"))
    assert labels["conversation"].nunique() == 4 and labels["auroc"].notna().all()
    assert labels["auroc"].equals(ticks["auroc"])


def test_a_model_is_never_measured_on_what_it_learned_from(run, threads, monkeypatch):
    taste = threads.assign(label=(threads["text"].str.len() < 40) * 1)
    seen = taste["conversation"].isin(taste["conversation"].unique()[:6])
    assert adapt(taste[seen], "own.model").helped
    taste[~seen].to_csv("rest.csv", index=False)
    means = csv(
        run("rest.csv", "own.model", "--against", "own.model", "--metrics", "auroc", "--format", "csv")
    )
    assert means["mean"][0] > 0.8 and means["verdict"][1] == "worse"
    assert "was adapted to" in run("threads.csv", "own.model", status=2)
    monkeypatch.setattr(corpora, "load", lambda *_: threads)
    monkeypatch.setattr(corpora, "abstracts", lambda *_: None)
    for name in ("shipped", "own.model"):
        assert "has learned from this corpus" in run("bc3", name, status=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bc4", "neither a file nor"),
        ("threads.csv lenght", "length, first"),
        ("threads.csv threads.csv", "threads.csv"),
        ("threads.csv my_own:nothing", "has no attribute"),
        ("threads.csv my_own:broken", "my_own.py, line 7: KeyError"),
        ("threads.csv my_own:short", "shape (2,)"),
        ("threads.csv --features lexicl", "module:name"),
        ("threads.csv --folds 1", "at least 2"),
        ("threads.csv --ratio 30", "at most 1"),
        ("threads.csv --metrics rouge1_f", "needs abstracts"),
        ("threads.csv --against nobody", "no system 'nobody'"),
        ("threads.csv --abstracts none.csv", "none.csv"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, tmp_path, words, cause):
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert cause in run(*words.split(), status=2)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
