"""What happened to a source on its way to a network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImportReport:
    """Accounts for every row of the source: `rows` is the sum of `fates`.

    A row is a line of an edge list, a non-zero cell of a matrix, or an edge of any other source.
    """

    format: str = ""
    encoding: str = ""
    columns: tuple[str, ...] = ()
    """The two columns of a table that hold the ends of each edge."""
    weight: str | None = None
    """The column or attribute that the weights came from."""
    unused_columns: tuple[str, ...] = ()
    directed: bool | None = None
    """What the source says of itself; None if it does not say."""
    mirrored: bool = False
    """Every edge came once in each direction with the same weight, which was therefore not doubled."""
    weighted: bool = False
    count_repeats: bool | None = None
    """True if each edge weighs as many as the rows that name it; False if the user had repeats count once."""

    rows: int = 0
    edges: int = 0
    repeats: int = 0
    loops: int = 0
    zero_weights: int = 0
    negative_weights: int = 0
    bad_rows: int = 0
    """Rows that could not be read, and were skipped at the user's wish."""
    lone_rows: int = 0
    """Rows that name one node and no edge."""
    skipped_rows: int = 0
    """Titles, headers, comments and empty rows."""
    dropped_edges: int = 0
    """Edges outside the largest component, if only that was kept."""

    nodes: int = 0
    second_mode: int = 0
    """In a two-mode network, the nodes of the second kind."""
    isolated: int = 0
    components: int = 0
    """Among the linked nodes."""
    dropped_nodes: int = 0
    notes: tuple[str, ...] = ()

    @property
    def fates(self) -> dict[str, int]:
        """How many rows met each fate."""
        return {
            "kept as edges": self.edges,
            "merged as repeats": self.repeats,
            "dropped as loops": self.loops,
            "dropped for zero weight": self.zero_weights,
            "dropped for negative weight": self.negative_weights,
            "skipped as bad": self.bad_rows,
            "naming one node only": self.lone_rows,
            "header, title, comment or empty": self.skipped_rows,
            "outside the largest component": self.dropped_edges,
        }

    def lines(self) -> list[tuple[str, str]]:
        """The report as (heading, plain text) pairs. The text may hold users' own words."""
        fates = ", ".join(f"{count:,} {fate}" for fate, count in self.fates.items() if count)
        given = "the number of rows for each pair" if self.count_repeats else "given"
        lines = [
            ("Format", ", ".join(filter(None, (self.format, self.encoding)))),
            ("Columns", " and ".join(self.columns)),
            ("Weights", f"from {self.weight}" if self.weight else given if self.weighted else "none"),
            ("Not used", ", ".join(self.unused_columns)),
            ("Direction", self._direction_rule()),
            ("Rows", f"{self.rows:,}: {fates}"),
            ("Nodes", self._node_counts()),
            ("Components", f"{self.components:,}" + (", isolated nodes apart" if self.isolated else "")),
            *(("Note", note) for note in self.notes),
        ]
        return [(heading, text) for heading, text in lines if text]

    def __str__(self) -> str:
        return "\n".join(f"{heading + ':':<12}{text}" for heading, text in self.lines())

    def _direction_rule(self) -> str:
        stated = {True: "directed, read as undirected", False: "undirected", None: "read as undirected"}
        if not self.repeats:
            return stated[self.directed]
        if self.mirrored:
            rule = "every edge is listed in both directions and counts once"
        elif self.count_repeats:
            rule = "repeated and opposite edges are counted"
        elif self.weighted and self.count_repeats is False:
            rule = "of repeated and opposite edges, the heaviest counts"
        elif self.weighted:
            rule = "the weights of repeated and opposite edges are summed"
        else:
            rule = "repeated and opposite edges count once"
        return f"{stated[self.directed]}; {rule}"

    def _node_counts(self) -> str:
        text = f"{self.nodes:,}"
        if self.isolated:
            text += f", of which {self.isolated:,} isolated"
        if self.second_mode:
            text += f"; two modes, with {self.second_mode:,} of the second drawn as squares"
        if self.dropped_nodes:
            text += f"; {self.dropped_nodes:,} more outside the largest component"
        return text
