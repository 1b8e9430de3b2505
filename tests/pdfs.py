"""Small PDFs, made on the spot."""

import pymupdf


def text_pdf(path, *pages, size=(612, 792)):
    """Each page is a list of `(x, baseline, text)`, with optional `insert_text` options after."""
    document = pymupdf.open()
    for lines in pages:
        page = document.new_page(width=size[0], height=size[1])
        for x, y, text, *options in lines:
            page.insert_text((x, y), text, **{"fontsize": 10, **(options[0] if options else {})})
    document.save(path)
    return path


def column(x, top, lines, leading=12.5):
    return [(x, top + index * leading, line) for index, line in enumerate(lines)]


def raw_pdf(path, content, **page_keys):
    """One page drawn by `content`, with Helvetica as /helv."""
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    page.insert_text((0, 0), " ")
    document.update_stream(page.get_contents()[0], content.encode("cp1252"))
    for key, value in page_keys.items():
        document.xref_set_key(page.xref, key, value)
    document.save(path)
    return path


def with_unicode_map(page, targets):
    """Give the page's font a map from each character in `targets` to another."""
    document = page.parent
    pairs = "".join(f"<{ord(code):02x}> <{ord(to):04x}>\n" for code, to in targets.items())
    cmap = document.get_new_xref()
    document.update_object(cmap, "<<>>")
    document.update_stream(
        cmap,
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        f"{len(targets)} beginbfchar\n{pairs}endbfchar endcmap".encode(),
    )
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{cmap} 0 R")
    return page


def private_use(characters):
    return {character: chr(0xE000 + ord(character)) for character in characters}
