"""The lessons on how the genetic search works."""

from dataclasses import replace

import numpy as np
from panel.viewable import Viewable

from paretoscope.colours import Colouring, colour_communities
from paretoscope.result import Result
from paretoscope.solution import values_of
from paretoscope.teaching.genotypes import Family, decoded
from paretoscope.teaching.standing import Standings
from paretoscope_explorer.markup import Html, macros
from paretoscope_explorer.plots.ranks import RanksPlot
from paretoscope_explorer.views.lessons.stage import Card, Facts, PartitionCard, Stage


class RanksStage(Stage):
    def cards(self) -> list[Viewable]:
        self._plot = RanksPlot(f"{self.title}: population", self.state.select)
        self._card, self._partition = (
            Card(self._plot.pane),
            PartitionCard(self.state, f"{self.title}: network"),
        )
        return [self._card.view, self._partition.view]

    def begin(self, result: Result) -> None:
        self._go_to(0)

    def act(self, name: str, value: str) -> None:
        if name == "generation" and self.state.result is not None:
            self._go_to(int(value))

    def _go_to(self, generation: int) -> None:
        self.state.go_to(generation)
        assert self.state.snapshot is not None
        standings = Standings.of(self.state.snapshot)
        self.state.select(standings.members[standings.example()])

    def facts(self, result: Result) -> Facts:
        state, snapshot = self.state, self.state.snapshot
        assert snapshot is not None
        standings = Standings.of(snapshot)
        place = standings.place_of(state.selected)
        if place is None:
            place = standings.example()
            state.select(standings.members[place])
        extent = np.concatenate([values_of(each.population) for each in result.history])
        self._plot.show(standings, place, state.settings.objectives, extent, state.dark)
        self._card.entitle(f"Generation {snapshot.generation}", "Each point bears its rank. Click any.")
        self._partition.draw()
        generations = [each.generation for each in result.history]
        return {
            "standings": standings,
            "place": place,
            "earlier": max((each for each in generations if each < snapshot.generation), default=None),
            "later": min((each for each in generations if each > snapshot.generation), default=None),
        }


class GenotypeStage(Stage):
    def cards(self) -> list[Viewable]:
        self._picture = Html("", self.on_action)
        self._picture.sizing_mode = "stretch_both"
        self._family, self._draws = Family.drawn(0), 0
        return [self._picture]

    def begin(self, result: Result) -> None:
        self._draws = result.settings.seed
        self._family = Family.drawn(self._draws)

    def act(self, name: str, value: str) -> None:
        family = self._family
        if name == "gene":
            self._family = family.turned(*map(int, value.split(",")))
        elif name == "parents":
            self._draws += 1
            self._family = Family.drawn(self._draws)
        elif name == "cross":
            self._family = replace(family, crossover_seed=family.crossover_seed + 1)
        elif name == "mutate":
            self._family = replace(family, mutation_seed=family.mutation_seed + 1)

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
        self._picture.show(macros("genotypes").family(**facts))
        return facts
