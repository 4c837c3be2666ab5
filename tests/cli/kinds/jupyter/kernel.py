"""Runs a notebook under a real kernel, and prints the script that does what the notebook did.

A cell tagged `reports` has magics that print reports of their own, which Fairmark leaves out.
"""

import sys

import nbformat
from nbclient import NotebookClient

notebook = nbformat.read(sys.argv[1], as_version=4)
notebook.cells.append(nbformat.v4.new_code_cell("print(repr(answer))"))
NotebookClient(notebook, kernel_name="python3", timeout=300).execute()
*printed, answer = (
    "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
    for cell in notebook.cells
    if "reports" not in cell.metadata.get("tags", [])
)
print(f"print({''.join(printed)!r}, end='')\nanswer = {answer}")
