"""The layout package ships a dozen models. These are the ones that it loads by default."""

from PyInstaller.utils.hooks import collect_data_files

MODELS = ["layout_rf2.4.1+imf1.onnx", "feature_imf1.onnx", "table_grid_model_v4.onnx"]

datas = collect_data_files(
    "pymupdf", subdir="layout", includes=["**/*.yaml", *(f"**/{name}" for name in MODELS)]
)
