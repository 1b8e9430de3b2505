"""Failures that a user can understand and act on."""


class PdfVisionError(Exception):
    """A failure with a cause and a remedy. `code` names its kind for programs."""

    code = "error"
    default_remedy = ""

    def __init__(self, cause: str, remedy: str | None = None) -> None:
        # Pickle rebuilds an error from its args when it leaves a worker.
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = self.default_remedy if remedy is None else remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class InvalidArgument(PdfVisionError):
    code = "invalid_argument"


class InvalidQuery(InvalidArgument):
    default_remedy = "Correct the query and search again."


class LimitExceeded(PdfVisionError):
    code = "resource_limit"


class FileMissing(PdfVisionError):
    code = "file_not_found"
    default_remedy = "Check the path."


class NotAFile(PdfVisionError):
    code = "not_a_file"
    default_remedy = "Give the path of a PDF file."


class FileUnreadable(PdfVisionError):
    code = "file_unreadable"
    default_remedy = "Check that you may read it and that no other program has locked it."


class FileChanged(PdfVisionError):
    code = "file_changed"
    default_remedy = "Open it again."


class MalformedPdf(PdfVisionError):
    code = "malformed_pdf"
    default_remedy = "Get a fresh copy of the PDF from its source."


class PasswordRequired(PdfVisionError):
    code = "encrypted_pdf"
    default_remedy = "Give its password (--password or --password-stdin on the command line)."


class WrongPassword(PasswordRequired):
    default_remedy = "Check the password and try again."


class OcrUnavailable(PdfVisionError):
    code = "ocr_unavailable"


class WriteFailed(PdfVisionError):
    code = "write_failed"
    default_remedy = "Choose a folder that you can write to and that has free space."


class PageFailed(PdfVisionError):
    """A failure that costs one page, and leaves the rest of the document readable."""

    code = "page_failed"
    default_remedy = "Check that page in another viewer, or leave it out."


class PageTimedOut(PageFailed):
    code = "page_timed_out"


class OcrFailed(PageFailed):
    code = "ocr_failed"


class RegexTimedOut(PageFailed):
    code = "regex_timed_out"
    default_remedy = "Simplify the pattern; nested repeats are the usual cause."
