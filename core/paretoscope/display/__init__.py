"""Results, networks and comparisons in a notebook. Importing this registers the answers to `presenting`."""

from paretoscope.display import handing_back, plots, summaries

__all__ = ["handing_back", "plots", "summaries"]
