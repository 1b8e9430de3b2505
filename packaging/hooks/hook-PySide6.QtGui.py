"""Qt's plugins, less those that would bring in a toolkit or display system of no use here."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

UNUSED = re.compile(
    r"plugins[/\\](egldeviceintegrations|generic)"
    r"|q(gtk3|pdf|eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|tvirtualkeyboard)"
)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(source, target) for source, target in binaries if not UNUSED.search(source)]
