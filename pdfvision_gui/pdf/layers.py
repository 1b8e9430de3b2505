"""Optional content: layers that a viewer can switch on and off."""

from pymupdf import mupdf

from pdfvision_gui.pdf.view import PageView


def has_hidden_layer(view: PageView) -> bool:
    pdf = view.pdf_page.doc()
    resources = mupdf.pdf_page_resources(view.pdf_page)
    layers = _values(resources, "Properties")
    layers += (mupdf.pdf_dict_gets(form, "OC") for form in _values(resources, "XObject"))
    return any(
        mupdf.ll_pdf_is_ocg_hidden(pdf.m_internal, None, "View", layer.m_internal)
        for layer in layers
        if layer.m_internal
    )


def _values(resources: mupdf.PdfObj, kind: str) -> list[mupdf.PdfObj]:
    named = mupdf.pdf_dict_gets(resources, kind)
    return [mupdf.pdf_dict_get_val(named, index) for index in range(mupdf.pdf_dict_len(named))]
