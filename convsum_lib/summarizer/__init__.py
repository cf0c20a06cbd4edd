"""The summarizer: scores and their reasons, selection under a budget, and adapting to a user's labels."""

from convsum_lib.summarizer.adapting import adapt
from convsum_lib.summarizer.model import load
from convsum_lib.summarizer.reasons import explain
from convsum_lib.summarizer.scoring import summarize
from convsum_lib.summarizer.selection import check_budget, select

__all__ = ["adapt", "check_budget", "explain", "load", "select", "summarize"]
