"""Formats that are not read, so that each is refused by name and none is mistaken for a table."""

import re

from paretoscope.errors import InputError

_SIGNATURES = {
    "a Graphviz DOT": rb"^\s*(strict\s+)?(di)?graph(\s+\S+)?\s*\{",
    "a Mermaid": rb"\A\s*(graph|flowchart) (TD|TB|BT|LR|RL)\b",
    "a GDF": rb"\A\s*nodedef>",
    "a Tulip": rb"\A\s*\(tlp\s",
    "a Netdraw VNA": rb"\A\s*\*(node|tie) data",
    "a LEDA": rb"^LEDA\.GRAPH",
    "a DIMACS": rb"^p (edge|sp|col|max|min|cnf|tw) \d+ \d+",
    "a graph6 or sparse6": rb"\A>>(di)?(graph|sparse)6<<",
    "an RDF": rb"\A\s*(@prefix |@base |<\w+:\S+> <\w+:)",
    "a NEXUS": rb"\A#NEXUS",
    "a BibTeX": rb"\A\s*@(article|book|inproceedings)\s*\{",
    "a PDF": rb"\A%PDF-",
    "a rich text": rb"\A\{\\rtf",
    "a Git LFS pointer": rb"\Aversion \S+git-lfs",
    "a Python pickle": rb"\A\x80[\x02-\x05]",
    "a NumPy": rb"\A\x93NUMPY",
    "an R data": rb"\A(RD[AX][23]\n|X\n\0\0\0)",
    "a MATLAB": rb"\AMATLAB \d",
    "an HDF5": rb"\A\x89HDF",
    "an SQLite": rb"\ASQLite format",
    "an Arrow or Feather": rb"\A(ARROW1|FEA1)",
    "a graph-tool": rb"\A\xe2\x9b\xbe gt",
    "an SPSS": rb"\A\$FL[23]",
    "a Stata": rb"\A<stata_dta>",
    "a Zstandard": rb"\A\x28\xb5\x2f\xfd",
    "a 7-Zip": rb"\A7z\xbc\xaf",
    "a RAR": rb"\ARar!\x1a",
}
_SUFFIXES = {
    "a Gephi project": "gephi",
    "a Cytoscape session": "cys",
    "a Cytoscape CX": "cx cx2",
    "a graph6 or sparse6": "g6 s6 d6",
    "a Trivial Graph Format": "tgf",
    "a Newick": "nwk newick",
    "a Harwell-Boeing": "hb rb rua rsa",
    "a binary UCINET": "##h ##d",
    "a NumPy": "npz",
    "a PyTorch": "pt pth",
    "an Office": "docx pptx",
    "an RDF": "ttl nt",
}


def refuse_foreign(suffix: str, data: bytes) -> None:
    start = data[:2000].removeprefix(b"\xef\xbb\xbf")
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", "ignore").encode()
    kinds = [kind for kind, suffixes in _SUFFIXES.items() if suffix.removeprefix(".") in suffixes.split()]
    kinds += [kind for kind, signature in _SIGNATURES.items() if re.search(signature, start, re.I | re.M)]
    if kinds:
        raise InputError(
            f"This is {kinds[0]} file, which is not read. Save the network as GraphML, GML or CSV."
        )
