"""Where the published archives are, and how they are downloaded."""

import os
from dataclasses import dataclass
from pathlib import Path

from tqdm.auto import tqdm

from convsum_lib.errors import InputError
from convsum_lib.files import cache_folder

_SILENT_SECONDS = 15


@dataclass(frozen=True)
class Archive:
    """A publisher's download, and the page that offers it."""

    url: str
    sha256: str
    page: str

    @property
    def file(self) -> str:
        return self.url.rpartition("/")[2]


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
}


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
