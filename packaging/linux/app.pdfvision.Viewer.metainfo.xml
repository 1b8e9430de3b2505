<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.pdfvision.Viewer</id>
  <name>pdfvision</name>
  <summary>Search PDFs, check citations and export the evidence</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>AGPL-3.0-only</project_license>
  <description>
    <p>
      A viewer for people who check claims against PDFs. Search for words, a figure or a quote, see
      each hit boxed on its page, and export crops with a report that others can check again.
    </p>
    <ul>
      <li>Reads scans with OCR, and names every page that it could not search</li>
      <li>Calls out hidden text, changed digits and wrong pages in citations</li>
      <li>Never changes a source file, and sends nothing off the machine</li>
    </ul>
  </description>
  <launchable type="desktop-id">app.pdfvision.Viewer.desktop</launchable>
  <provides>
    <binary>pdfvision-gui</binary>
    <binary>pdfvision</binary>
    <mediatype>application/pdf</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
