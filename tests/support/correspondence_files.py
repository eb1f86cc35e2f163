"""Writes and parses correspondence files with none of the program's code."""

import csv
import xml.etree.ElementTree as ET

import yaml

ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def write(path, text):
    """Write the text with its line ends as they are, and return the path."""
    path.write_bytes(text.encode())
    return path


def pair_list(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def cell(source, target, measure=1.0, relation="="):
    """One Cell on one line. The arguments go in unescaped."""
    measured = "" if measure is None else f"<measure>{measure}</measure>"
    return (
        f'<map><Cell><entity1 rdf:resource="{source}"/><entity2 rdf:resource="{target}"/>'
        f"<relation>{relation}</relation>{measured}</Cell></map>\n"
    )


def alignment(cells, namespace=f'xmlns="{ALIGNMENT}#"', doctype=""):
    """An alignment whose first cell is on line 3."""
    return (
        f'<?xml version="1.0"?>{doctype}\n<rdf:RDF {namespace} xmlns:rdf="{RDF}"><Alignment>\n'
        + "".join(cells)
        + "</Alignment></rdf:RDF>\n"
    )


def table_rows(text, separator="\t"):
    return list(csv.DictReader(text.splitlines(keepends=True), delimiter=separator))


def table_pairs(text):
    return {row["source"]: row["target"] for row in table_rows(text)}


def alignment_cells(path):
    """(source, target, measure) for each cell, which must be in the format's namespace."""
    tag = f"{{{ALIGNMENT}#}}"
    return [
        (
            found.find(tag + "entity1").get(f"{{{RDF}}}resource"),
            found.find(tag + "entity2").get(f"{{{RDF}}}resource"),
            float(found.findtext(tag + "measure")),
        )
        for found in ET.parse(path).iter(tag + "Cell")
    ]


def sssom_parts(path):
    """The metadata, and (subject, object, confidence) with the prefixes expanded."""
    lines = path.read_text().splitlines(keepends=True)
    metadata = yaml.safe_load("".join(line[1:] for line in lines if line.startswith("#")))

    def expand(curie):
        prefix, rest = curie.split(":", 1)
        return metadata["curie_map"][prefix] + rest

    rows = table_rows("".join(line for line in lines if not line.startswith("#")))
    return metadata, [
        (expand(row["subject_id"]), expand(row["object_id"]), float(row["confidence"]))
        for row in rows
    ]
