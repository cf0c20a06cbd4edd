"""Where the published archives are, and how they are downloaded."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from tqdm.auto import tqdm

from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled, cache_folder

_SILENT_SECONDS = 15


@dataclass(frozen=True)
class Archive:
    """A publisher's download, and the page that offers it."""

    url: str
    sha256: str
    page: str
    registry: str = ""
    """For a corpus that is fetched file by file from under ``url``, the list of them in ``data/sources``."""
    packed_as: str = ""

    @property
    def file(self) -> str:
        return self.packed_as or self.url.rpartition("/")[2]


ARCHIVES = {
    "ami": Archive(
        "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip",
        "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d",
        "https://groups.inf.ed.ac.uk/ami/download/",
    ),
    "icsi": Archive(
        "https://groups.inf.ed.ac.uk/ami/ICSICorpusAnnotations/ICSI_plus_NXT.zip",
        "e4ab79a8b638bdd29121d744c452c680fe23791e406ffe5125e2f5b118923439",
        "https://groups.inf.ed.ac.uk/ami/icsi/download/",
    ),
    "bc3": Archive(
        "https://raw.githubusercontent.com/dailykirt/ML_Enron_email_summary/"
        "825731d9e306553eeb5f5112c8e85f3fc4e0dc1f/data/BC3_Email_Corpus/bc3.1.0.zip",
        "ff774f06f59110efe4cc29b7a40b1c89fb6d28c6958b42b1b1d6d2eadcfc86ea",
        "http://www.cs.ubc.ca/labs/lci/bc3.html",
    ),
    "enron": Archive(
        "https://bailando.berkeley.edu/enron/enron_with_categories.tar.gz",
        "08625500ab4c032f99acfc1f8eed125b2cd5e9c4280c7ce2d7ce0bd28a190625",
        "https://bailando.berkeley.edu/enron_email.html",
    ),
    "calls": Archive(
        "https://raw.githubusercontent.com/ethereum/pm/cea5a16928f6f233a038d237bb0706c3a6f7bc6f/",
        "",
        "https://github.com/ethereum/pm",
        "calls.txt",
        "ethereum-calls.zip",
    ),
    "committees": Archive(
        "https://raw.githubusercontent.com/hkim-etri/ExplainMeetSum/d8459311a6578cd438a785bf19dd2fa757ade1c5/",
        "",
        "https://github.com/hkim-etri/ExplainMeetSum",
        "committees.txt",
        "explainmeetsum-committees.zip",
    ),
    "w3c": Archive(
        "https://raw.githubusercontent.com/Yale-LILY/ConvoSumm/3e5567addb27cdea56c95661663d4cc7c18a02cc/"
        "data/vanilla-20230109T143631Z-001.zip",
        "92d0df5de532520421adb524b7b4a976ec54996aaea6c45e8f3c5ec979686b72",
        "https://github.com/Yale-LILY/ConvoSumm",
    ),
}
PAPERS = ("ami", "icsi", "bc3", "enron")
"""The corpora that every run on the published corpora needs."""


def locate(archive: Archive) -> Path:
    """The archive's path: in ``CONVSUM_ARCHIVES`` if that is set, else downloaded once to the cache."""
    chosen = os.environ.get("CONVSUM_ARCHIVES")
    folder = Path(chosen).expanduser().absolute() if chosen else cache_folder() / "archives"
    path = folder / archive.file
    if not path.is_file():
        cause = (
            "it is not in the folder that CONVSUM_ARCHIVES names" if chosen else _download(archive, folder)
        )
        if cause:
            raise InputError(
                f"no {archive.file}: {cause}; fetch it from {archive.url} (page: {archive.page}) "
                f"and put it in {folder}"
            )
    return path


def _download(archive: Archive, folder: Path) -> str | None:
    """Fetch an archive whole and with the right hash, or leave nothing and return why."""
    import pooch

    with tqdm(
        desc=archive.file, total=1, unit="B", unit_scale=True, leave=False
    ) as bar:  # pooch sets the total
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_SILENT_SECONDS)
        try:
            if archive.registry:
                _pack(archive, folder, downloader)
            else:
                pooch.retrieve(
                    archive.url, f"sha256:{archive.sha256}", archive.file, folder, downloader=downloader
                )
        except OSError as error:  # which every error of `requests` is
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
            return f"the download failed ({cause})"
        except ValueError:
            return "the download did not have the published SHA-256"
    return None


def _pack(archive: Archive, folder: Path, downloader: Any) -> None:
    """Fetch the files that are still missing, and pack them all under their paths."""
    import pooch

    files = pooch.create(folder / f"{archive.file}.files", archive.url)
    files.load_registry(bundled("data") / "sources" / archive.registry)
    with atomic(folder / archive.file) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as packed:
        for member in files.registry_files:
            packed.write(files.fetch(member, downloader=downloader), member)
    shutil.rmtree(files.abspath)
