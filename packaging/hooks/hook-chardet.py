"""chardet is compiled, so its imports cannot be seen; one is a library that lies beside it."""

import importlib.metadata

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("chardet", includes=["**/*.bin"])
hiddenimports = collect_submodules("chardet") + [
    file.name.partition(".")[0]
    for file in importlib.metadata.files("chardet") or ()
    if "__mypyc" in file.name
]
