"""``convsum adapt``: train on a labels file, and say whether it helped."""

from argparse import Namespace

from convsum_lib.summarizer import adapt


def run(arguments: Namespace) -> int:
    """Write the model file and print the verdict."""
    print(adapt(arguments.labels, arguments.out, arguments.modality, arguments.replace, arguments.encoder))
    return 0
