"""The usual way to draw communities with these libraries, for `browser` to measure beside the explorer.

It is handed the file's path and ready-made partitions, so it neither uploads nor searches.
"""

import sys

import holoviews as hv
import networkx as nx
import numpy as np
import panel as pn

path = sys.argv[1]  # Only while the script runs are these its own arguments.
hv.extension("bokeh")
rng = np.random.default_rng(0)
buttons = {name: pn.widgets.Button(label=name) for name in ("Open", "Recolour", "Play")}
page = pn.Column(pn.Row(*buttons.values()))


def named(name):
    def hook(plot, _):
        plot.state.name = name

    return hook


def open_file(_):
    network = nx.read_edgelist(path, delimiter=",", comments="source")
    network = nx.convert_node_labels_to_integers(network)
    graph = hv.Graph.from_networkx(network, nx.spring_layout, seed=0)

    def coloured(clicks):
        nodes = graph.nodes.add_dimension("community", 0, rng.integers(20, size=len(network)), vdim=True)
        options = {"node_color": "community", "cmap": "Category20", "node_size": 5, "edge_line_width": 0.3}
        return hv.Graph((graph.data, nodes)).opts(**options, width=480, height=330, hooks=[named("network")])

    points = hv.streams.Pipe(rng.random((200, 2)))
    front = hv.DynamicMap(lambda data: hv.Points(data).opts(hooks=[named("front")]), streams=[points])
    page.append(pn.Row(hv.DynamicMap(pn.bind(coloured, buttons["Recolour"].param.clicks)), front))
    buttons["Play"].on_click(
        lambda _: pn.state.add_periodic_callback(lambda: points.send(rng.random((200, 2))), 50)
    )


buttons["Open"].on_click(open_file)
page.servable()
