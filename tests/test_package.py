import ast
import subprocess
import sys
from pathlib import Path

import opinery

LAYERS = """errors records < text < scoring < domain < io < neural summary < discover < syntax < learn report
    < cluster < miner < web < cli"""
LEVEL = {name: level for level, names in enumerate(LAYERS.split("<")) for name in names.split()}


def test_imports_run_one_way():
    package = Path(opinery.__file__).parent
    for path in package.rglob("*.py"):
        layer = path.relative_to(package).parts[0].removesuffix(".py")
        modules = (node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom))
        used = {module.split(".")[1] for module in modules if module.startswith("opinery.")} - {layer}
        assert layer.startswith("__") or all(LEVEL[name] < LEVEL[layer] for name in used), path


def loaded_by(code):
    script = f"import sys, opinery; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_importing_loads_no_heavy_library():
    assert not loaded_by("import opinery.cli.commands") & {"numpy", "pyarrow", "duckdb", "onnxruntime"}


def test_the_main_job_needs_no_extra(sample):
    assert not loaded_by(f"opinery.mine({str(sample)!r})") & {"torch", "transformers", "spacy", "wordfreq", "onnx"}
