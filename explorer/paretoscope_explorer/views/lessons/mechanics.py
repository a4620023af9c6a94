"""The lessons on how the genetic search works."""

from dataclasses import replace

import numpy as np

from paretoscope.drawing.colours import Colouring, colour_communities
from paretoscope.result import Result
from paretoscope.search.solution import values_of
from paretoscope.teaching.genotypes import Family, decoded
from paretoscope.teaching.standing import Standings
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.views.lessons.stage import Facts, Stage


class RanksStage(Stage):
    shows = ("ranks", "network")

    def begin(self, result: Result) -> None:
        self.on_generation(0)

    def on_generation(self, generation: int) -> None:
        self.state.playback.go_to(generation)
        assert self.state.playback.snapshot is not None
        standings = Standings.of(self.state.playback.snapshot)
        self.state.playback.select(standings.members[standings.example()])

    def on_neighbour(self, steps: int) -> None:
        assert self.state.playback.snapshot is not None
        standings = Standings.of(self.state.playback.snapshot)
        place = standings.place_of(self.state.playback.selected) or 0
        self.state.playback.select(standings.members[(place + steps) % len(standings.members)])

    def facts(self, result: Result) -> Facts:
        state, snapshot = self.state, self.state.playback.snapshot
        assert snapshot is not None
        standings = Standings.of(snapshot)
        place = standings.place_of(state.playback.selected)
        if place is None:
            place = standings.example()
            state.playback.select(standings.members[place])
        extent = np.concatenate([values_of(each.population) for each in result.history])
        card = self.pictures.ranks
        card.plot.show(standings, place, state.playback.settings.objectives, extent, state.dark)
        card.entitle(f"Generation {snapshot.generation}", "Each point bears its rank. Click any.")
        self.pictures.draw_selected()
        generations = [each.generation for each in result.history]
        return {
            "standings": standings,
            "place": place,
            "earlier": max((each for each in generations if each < snapshot.generation), default=None),
            "later": min((each for each in generations if each > snapshot.generation), default=None),
        }


class GenotypeStage(Stage):
    shows = ("genotypes",)

    def begin(self, result: Result) -> None:
        self._draws = result.settings.seed
        self._family = Family.drawn(self._draws)

    def on_gene(self, parent: int, node: int) -> None:
        if parent in (0, 1) and 0 <= node < self.result.network.n_nodes:
            self._family = self._family.turned(parent, node)

    def on_parents(self) -> None:
        self._draws += 1
        self._family = Family.drawn(self._draws)

    def on_cross(self) -> None:
        self._family = replace(self._family, crossover_seed=self._family.crossover_seed + 1)

    def on_mutate(self) -> None:
        self._family = replace(self._family, mutation_seed=self._family.mutation_seed + 1)

    def facts(self, result: Result) -> Facts:
        family = self._family
        genotypes = family.genotypes
        colourings: list[Colouring] = []
        for genes in genotypes:
            colourings.append(colour_communities(decoded(genes), *reversed(colourings)))
        facts: Facts = {
            "network": result.network,
            "genotypes": [genes.tolist() for genes in genotypes],
            "colourings": colourings,
            "from_second": family.from_second,
            "mutated": int(np.flatnonzero(genotypes[2] != genotypes[3])[0]),
        }
        self.pictures.genotypes.show(macros("genotypes").family(**facts))
        return facts
