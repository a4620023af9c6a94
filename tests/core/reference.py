"""Plain networkx versions of the objectives, and small graphs to try them on."""

import math
import random
from collections import Counter

import networkx as nx

TWO_TRIANGLES = ["ab", "bc", "ac", "de", "ef", "df", "cd"]


def random_case(seed, weighted):
    """A small random graph, isolated nodes likely, with a random partition of it."""
    rng = random.Random(seed)
    n_nodes = rng.randint(3, 25)
    graph = nx.gnm_random_graph(n_nodes, rng.randint(2, 3 * n_nodes), seed=seed)
    if weighted:
        for _, _, data in graph.edges(data=True):
            data["weight"] = rng.choice([0.5, 1, 2, 7.25])
    count = rng.randint(1, n_nodes)
    return graph, {node: rng.randrange(count) for node in graph}


def ratio(numerator, denominator):
    return numerator / denominator if denominator > 1e-12 else 0


def objectives(graph, partition, size_weighted):
    graph = graph.subgraph(node for node in graph if graph.degree(node)).copy()
    n, m = len(graph), graph.number_of_edges()
    unit = graph.size("weight") / m
    for _, _, data in graph.edges(data=True):
        data["weight"] = data.get("weight", 1) / unit
    communities = list(nx.utils.groups({node: partition[node] for node in graph}).values())
    scores = Counter(modularity=nx.community.modularity(graph, communities))
    bits = n * math.log2(len(communities)) + math.comb(len(communities) + 1, 2) * math.log2(m)
    for position, members in enumerate(communities):
        part, size = graph.subgraph(members), len(members)
        inner, cut = part.size("weight"), nx.cut_size(graph, members, weight="weight")
        inside = dict(part.degree(weight="weight"))
        outside = [1 - inside[node] / graph.degree(node, "weight") for node in members]
        filled = sum(
            min(weight / nx.density(graph), 1) for *_, weight in part.edges(data="weight", default=1)
        )
        own = {
            "conductance": ratio(cut, 2 * inner + cut),
            "expansion": cut / size,
            "cut_ratio": ratio(cut, size * (n - size)),
            "normalized_cut": ratio(cut, 2 * inner + cut) + ratio(cut, 2 * (m - inner) + cut),
            "max_odf": max(outside),
            "average_odf": sum(outside) / size,
            "flake_odf": sum(share > 0.5 + 1e-9 for share in outside) / size,
            "internal_density": 1 - ratio(filled, math.comb(size, 2)),
        }
        scores.update({key: value * (size / n if size_weighted else 1) for key, value in own.items()})
        scores["community_score"] += 2 * inner * sum((each / size) ** 2 for each in inside.values()) / size
        bits += math.log2(math.comb(math.comb(size, 2), part.number_of_edges()))
        for others in communities[:position]:
            bits += math.log2(math.comb(size * len(others), nx.cut_size(graph, members, others)))
    return {**scores, "description_length": bits}


def communities_of(partition):
    return {frozenset(members) for members in nx.utils.groups(partition).values()}
