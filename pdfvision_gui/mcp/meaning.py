"""search_meaning."""

from __future__ import annotations

from msgspec import to_builtins
from pydantic import Field

from pdfvision_gui.core.search.query import Coverage, in_report_order
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.mcp.call import Answer, Call, FilePath, OcrSwitch, Setting
from pdfvision_gui.services.search.files import ocr_where_needed, ranked_together, search_file
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries

_MOST_FILES = 50
_MOST_RESULTS = 50
_KEYS = ("attachment", "page", "text", "source", "region", "score")


class SearchMeaning(Call):
    """Find the passages and table rows that answer a question, when you lack the PDF's own words.

    They come best first, each with its filePath, page, region and score. A rank is a lead and no
    proof: read the page. That nothing fits does not show that the PDFs are silent on it.
    """

    name = "search_meaning"

    query: str = Field(min_length=1, description="A question or a statement, in your own words.")
    file_paths: list[FilePath] = Field(
        min_length=1, max_length=_MOST_FILES, description="The PDFs to rank passages from."
    )
    max_results: int = Field(default=20, ge=1, le=_MOST_RESULTS)
    ocr: OcrSwitch = False

    def answer(self, setting: Setting) -> Answer:
        root, ocr = setting.root, setting.ocr_if(self.ocr)
        options = SearchOptions(Mode.MEANING, limit=self.max_results)
        documents = [root.open(path) for path in dict.fromkeys(self.file_paths)]
        queries = ranked_together(build_queries([self.query], options), documents)
        results, unsearched = [], {}
        for document in documents:
            scans = ocr and ocr_where_needed(document, ocr)
            own = list(search_file(document, queries, None, scans, setting.cancel))
            results += own
            if gaps := Coverage.of(own).gaps:
                unsearched[root.name_of(document.file.path)] = gaps
        matches = []
        for hit in in_report_order(results)[: self.max_results]:
            keys = to_builtins(match_report(hit))
            kept = {key: keys[key] for key in _KEYS if key in keys}
            matches.append({"filePath": root.name_of(hit.file), **kept})
        return {
            "matches": matches,
            "coverageComplete": not unsearched,
            "unsearchablePages": unsearched,
        }
