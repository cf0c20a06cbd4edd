"""Where the published archives are, and how they are downloaded."""

import os
import shlex
import shutil
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

import filelock

from convsum_lib.corpora.download import WrongHash, fetch
from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled, cache_folder, expand_home
from convsum_lib.parallel import progress
from convsum_lib.provenance import file_digest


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

    @property
    def path(self) -> Path:
        """Where it is, or will be: in ``CONVSUM_ARCHIVES`` if that is set, and otherwise in the cache."""
        chosen = os.environ.get("CONVSUM_ARCHIVES")
        return (expand_home(chosen).absolute() if chosen else cache_folder() / "archives") / self.file

    def members(self) -> dict[str, str]:
        """The SHA-256 of each file in the registry."""
        lines = (bundled("data") / "sources" / self.registry).read_text(encoding="utf-8").splitlines()
        listed = [words for line in lines if (words := shlex.split(line, comments=True))]
        return {member: digest.removeprefix("sha256:") for member, digest in listed}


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
    """The archive's path, after downloading it if it is missing and ``CONVSUM_ARCHIVES`` is not set."""
    path = archive.path
    if not path.is_file():
        chosen = os.environ.get("CONVSUM_ARCHIVES")
        if cause := "it is not in the folder that CONVSUM_ARCHIVES names" if chosen else _download(archive):
            by_hand = f"fetch it from {archive.url} (page: {archive.page})"
            if archive.registry:
                by_hand = f"zip the files of {archive.page} that data/sources/{archive.registry} lists"
            raise InputError(f"no {archive.file}: {cause}; {by_hand} and put it in {path.parent}")
    return path


def is_published(path: Path) -> bool:
    """Whether a file is one of the archives, by its hash or by those of all its members."""
    archive = next((archive for archive in ARCHIVES.values() if archive.file == path.name), None)
    if archive is None or not archive.registry:
        return archive is not None and file_digest(path) == archive.sha256
    with ZipFile(path) as packed:
        found = {name: sha256(packed.read(name)).hexdigest() for name in packed.namelist()}
    return found == archive.members()


def _download(archive: Archive) -> str | None:
    """Fetch an archive whole and with the right hash, or return why not."""
    try:
        archive.path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(archive.path.parent.with_suffix(".lock")):  # two notebooks may ask at once
            if archive.registry and not archive.path.is_file():
                _pack(archive)
            elif not archive.registry:
                fetch(archive.url, archive.sha256, archive.path)
    except OSError as error:  # which every error of `requests` is
        status = getattr(getattr(error, "response", None), "status_code", None)
        return (
            f"the download failed ({f'HTTP {status}' if status else error.strerror or type(error).__name__})"
        )
    except WrongHash:
        return "the download did not have the published SHA-256"
    return None


def _pack(archive: Archive) -> None:
    """Fetch the files that are still missing, and pack them all under their paths."""
    folder = archive.path.with_name(f"{archive.file}.files")
    members = archive.members()
    with atomic(archive.path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as packed:
        for member in progress(members, archive.file, len(members)):
            fetch(archive.url + quote(member), members[member], folder / member)
            packed.write(folder / member, member)
    shutil.rmtree(folder)
