"""Looks a term up through MediaWiki's Action API. Only the term is sent."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from kb.base.errors import KbError
from kb.base.memo import Memo
from kb.remotes.servers import LOOPBACK

_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "redirects": "1",
    "prop": "extracts|info|pageprops",
    "exintro": "1",
    "explaintext": "1",
    "exsentences": "2",
    "inprop": "url",
    "ppprop": "disambiguation",
}
_SECONDS = 20


class Article(Struct):
    url: str
    opening: str


class _Page(Struct):
    missing: bool = False
    invalid: bool = False
    extract: str | None = None
    fullurl: str = ""
    pageprops: dict[str, Any] = {}


class _Query(Struct):
    pages: list[_Page] = []


class _Reply(Struct):
    query: _Query


class Encyclopedia:
    """A dry one answers only from the cache."""

    def __init__(self, url: str, cache_dir: Path, *, dry: bool = False) -> None:
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?/[^\s?#]*", url):
            raise KbError("lookup_url must be like https://HOST/w/api.php, with no user name, password or query.")
        self._url, self._dry = url, dry
        self._memo = Memo(cache_dir, "lookups-1", list[Article], writable=not dry)

    def look_up(self, term: str) -> Article | None:
        """None if no one article has that title. A failure is raised, and never cached."""
        key = f"{self._url} {term}"
        known = self._memo.recall([key])
        if key not in known and not self._dry:
            known[key] = self._articles(term)
            self._memo.keep(known)
        return next(iter(known.get(key, ())), None)

    def _articles(self, term: str) -> list[Article]:
        import httpx2

        try:
            response = httpx2.get(
                self._url,
                # A bar would separate two titles.
                params={**_QUERY, "titles": term.replace("|", " ")},
                headers={"User-Agent": f"kb-knowledge/{version('kb-knowledge')}"},
                timeout=_SECONDS,
                trust_env=urlsplit(self._url).hostname not in LOOPBACK,
            )
            if response.status_code != httpx2.codes.OK:
                raise KbError(f"{self._url} answered with status {response.status_code}.")
            pages = msgspec.json.decode(response.content, type=_Reply).query.pages
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            raise KbError(f"{self._url} could not be reached ({type(error).__name__}).") from error
        except msgspec.DecodeError as error:
            raise KbError(f"{self._url} did not answer as MediaWiki's API does.") from error
        pages = [page for page in pages if not (page.missing or page.invalid or "disambiguation" in page.pageprops)]
        if any(page.extract is None or not re.fullmatch(r"https?://[!-~]+", page.fullurl) for page in pages):
            raise KbError(f"{self._url} gave no text or address for an article. It needs the TextExtracts extension.")
        return [Article(page.fullurl, page.extract) for page in pages if page.extract]
