"""Fine-tuning MiniLM into the encoder. Only this module needs PyTorch."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from convsum_lib.features.context import echoes
from convsum_lib.onnx_graph import Graph
from convsum_lib.parallel import progress
from convsum_lib.summarizer.encoder import FARTHEST, OUTPUTS, Encoder, link_odds
from convsum_lib.summarizer.network import HEADS, log_odds
from convsum_lib.summarizer.training import head_targets
from convsum_lib.summarizer.windows import OPENING, WINDOW, Windows, WordPieces
from convsum_lib.text import tokenize

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"

_BATCH, _RATE, _WARM_UP = 12, 1.5e-4, 40
_HEAD_WEIGHTS = (0.5, 1, 1.5, 1.5, 1.5, 1, 1)
_DULL_KEPT = 0.25  # of the windows without a pick or an outcome
_JARGON_RATIO = 8  # how much commoner a word piece is in one corpus than in any other
_MASKED, _JARGON_MASKED = 0.05, 0.4
_FIRST_WORD = 1996  # BERT's vocabulary has its marks and single characters first


def fine_tune(table: pd.DataFrame, epochs: int = 3, seed: int = 0, pretrained: str = PRETRAINED) -> Encoder:
    """Train on a table from ``training_table``. ``pretrained`` is a BERT's name on the hub, or its folder."""
    torch.manual_seed(seed)
    numbers = AutoTokenizer.from_pretrained(pretrained).get_vocab()
    vocabulary, random = sorted(numbers, key=numbers.__getitem__), np.random.default_rng(seed)
    examples = _Examples(table.reset_index(drop=True), vocabulary)
    batches = [batch for _ in range(epochs) for batch in examples.batches(random)]

    net = _Net(pretrained, np.nan_to_num(np.nanmean(examples.targets, axis=0)))
    groups: list[dict[str, Any]] = [
        {"params": [part for part in net.bert.parameters() if part.requires_grad]},
        {"params": [*net.head.parameters(), net.by_distance], "lr": 10 * _RATE},
    ]
    optimizer = torch.optim.AdamW(groups, _RATE, fused=True)
    rate = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    for batch in progress(batches, "Fine-tuning"):
        examples.loss(net, batch, random).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1)
        optimizer.step()
        rate.step()
        optimizer.zero_grad()
    return Encoder(_as_int8(net), vocabulary, net.by_distance.detach().numpy())


class _Net(torch.nn.Module):
    def __init__(self, pretrained: str, base_rates: np.ndarray) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(pretrained, add_pooling_layer=False).eval()  # no dropout
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[0].requires_grad_(False)
        self.head = torch.nn.Linear(self.bert.config.hidden_size, OUTPUTS)
        self.head.bias.data[: len(HEADS) + 1] = torch.tensor([*log_odds(base_rates), 2])
        distances = torch.arange(-FARTHEST, FARTHEST + 1)
        self.by_distance = torch.nn.Parameter(-0.3 * distances.abs() - 2 * (distances < 0))

    def padded(self, ids: torch.Tensor) -> torch.Tensor:
        """The outputs for a batch of windows."""
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.bert(ids, attention_mask=ids > 0).last_hidden_state
        return self.head(hidden.float())

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """The same for one window. Written out, it exports to a graph that is a seventh faster."""
        embed, heads = self.bert.embeddings, self.bert.config.num_attention_heads
        width = self.bert.config.hidden_size
        hidden = embed.word_embeddings(ids) + embed.position_embeddings.weight[: ids.shape[0]]
        hidden = embed.LayerNorm(hidden + embed.token_type_embeddings.weight[0])
        for layer in self.bert.encoder.layer:
            parts = layer.attention.self.query, layer.attention.self.key, layer.attention.self.value
            query, key, value = (
                part(hidden).view(-1, heads, width // heads).transpose(0, 1) for part in parts
            )
            mixed = (query * (width // heads) ** -0.5 @ key.transpose(1, 2)).softmax(-1) @ value
            hidden = layer.attention.output(mixed.transpose(0, 1).reshape(-1, width), hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self.head(hidden)


class _Examples:
    """The sentences that are no echoes, with their labels."""

    def __init__(self, table: pd.DataFrame, vocabulary: list[str]) -> None:
        own = table.index[~echoes(table, tokenize(table["text"]))[0]]
        self.windows, self.mask = Windows(table.loc[own], WordPieces(vocabulary)), vocabulary.index("[MASK]")
        self.targets = head_targets(table)[own]
        self.picked = self.targets[:, HEADS.index("picked")] == 1
        self.needed = own.get_indexer(own - table["needs"][own].fillna(0).astype(int))
        self.telling = self.picked | (self.targets[:, HEADS.index("outcome")] == 1)

        corpus = np.repeat(pd.factorize(table["corpus"][own])[0], self.windows.sizes)
        counts = np.full((corpus.max() + 1, len(vocabulary)), 3.0)
        np.add.at(counts, (corpus, np.concatenate(self.windows.pieces)), 1)
        shares = np.sort(counts / counts.sum(axis=1, keepdims=True), axis=0)[-2:]
        self.masked = np.where(shares[-1] > _JARGON_RATIO * shares[0], _JARGON_MASKED, _MASKED)
        self.masked[:_FIRST_WORD] = 0

    def batches(self, random: np.random.Generator) -> list[list[range]]:
        """One epoch, cut into windows afresh. A batch's windows are about equally long."""
        windows = [rows for rows in self.windows.cut(random) if random.random() < self._chance(rows)]
        windows.sort(key=lambda rows: self.windows.sizes[rows].sum() // 16 + random.random())
        return [windows[at : at + _BATCH] for at in random.permutation(range(0, len(windows), _BATCH))]

    def loss(self, net: _Net, batch: list[range], random: np.random.Generator) -> torch.Tensor:
        """The cross-entropy of the heads that have a label, and of the line that each pick needs."""
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(self.windows.ids(rows)) for rows in batch], True)
        ids = functional.pad(ids, (0, -ids.shape[1] % 16))  # fewer shapes, for which PyTorch keeps kernels
        hidden = torch.tensor(random.random(ids.shape) < self.masked[ids.numpy()])
        pieces = net.padded(ids.masked_fill(hidden, self.mask))[:, OPENING:][ids[:, OPENING:] > 0]
        rows, lengths = np.concatenate(batch), [len(rows) for rows in batch]
        sizes = torch.tensor(self.windows.sizes[rows])
        outputs = torch.zeros(len(rows), OUTPUTS).index_add(0, torch.repeat_interleave(sizes), pieces)
        outputs = outputs / sizes[:, None]

        targets = torch.tensor(self.targets[rows])
        weights = np.outer(np.repeat([1 / self._chance(rows) for rows in batch], lengths), _HEAD_WEIGHTS)
        loss = functional.binary_cross_entropy_with_logits(
            outputs[:, : len(HEADS)],
            targets.nan_to_num(),
            torch.tensor(weights).float() * ~targets.isnan(),
            reduction="sum",
        )
        for window, its in zip(batch, outputs.split(lengths), strict=True):
            places = torch.arange(len(window))
            odds = link_odds(its, places[:, None] - places, net.by_distance)
            odds = torch.column_stack([odds, its[:, len(HEADS) + 1]])
            needed = self.needed[window] - window.start
            needed = np.where((needed >= 0) & (needed < len(window)), needed, len(window))
            needed = torch.tensor(np.where(self.picked[window], needed, -100))
            loss = loss + functional.cross_entropy(odds, needed, reduction="sum")
        return loss / 64

    def _chance(self, rows: range) -> float:
        return 1 if self.telling[rows].any() else _DULL_KEPT


def _as_int8(net: _Net) -> Graph:
    """Weights keep to seven bits, so that processors without VNNI cannot overflow."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        path, axes = Path(folder) / "encoder.onnx", {"X": {0: "pieces"}}
        example = (torch.arange(WINDOW),)
        torch.onnx.export(
            net, example, path, input_names=["X"], dynamic_axes=axes, opset_version=17, dynamo=False
        )
        quantize_dynamic(path, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        return Graph(path.read_bytes())
