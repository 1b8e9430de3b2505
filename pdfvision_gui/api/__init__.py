"""What `pdfvision_gui` offers at its top. Import the names from there."""

from pdfvision_gui.api.checking import check as check
from pdfvision_gui.api.checking import check_text as check_text
from pdfvision_gui.api.pdf import Pdf as Pdf
from pdfvision_gui.api.pdf import open_pdf as open_pdf
from pdfvision_gui.api.results import Check as Check
from pdfvision_gui.api.results import Match as Match
from pdfvision_gui.api.results import Region as Region
from pdfvision_gui.api.results import SearchResult as SearchResult
from pdfvision_gui.api.tables import Table as Table
from pdfvision_gui.api.tables import TableCell as TableCell
from pdfvision_gui.api.tables import TablesResult as TablesResult
from pdfvision_gui.core.errors import PdfVisionError as PdfVisionError
from pdfvision_gui.core.version import __version__ as __version__
