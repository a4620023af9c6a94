"""Seconds from opening the Compare algorithms tab on a 100-node network to its first plot and its last run.

python -m tests.benchmarks.first_plot
"""

import argparse
import time

from paretoscope.studies.problems import lfr_sweep
from tests.app.driving import App, Server, chromium

DRAWN = """() => {
    const plot = Bokeh.documents[0].get_model_by_name("Quantile-quantile plot")
    return plot && Bokeh.index.find_one(plot)?.has_finished()
}"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="each in a new browser tab")
    parser.add_argument("--settle", type=float, default=20, help="seconds that the server gets to warm up")
    arguments = parser.parse_args()
    network = lfr_sweep([0.3], 100)[0].network
    edges = "\n".join(f"{one},{other}" for one, other in zip(network.sources, network.targets, strict=True))
    with Server() as server, chromium() as browser:
        time.sleep(arguments.settle)
        for _ in range(arguments.repeats):
            app = App(browser, server.url).open()
            app.upload({"name": "hundred.csv", "mimeType": "text/csv", "buffer": edges.encode()})
            app.page.get_by_label("Network", exact=True).filter(has_text="hundred").wait_for()
            started = time.perf_counter()
            app.tab("Compare algorithms")
            app.page.wait_for_function(DRAWN)
            first = time.perf_counter() - started
            app.page.get_by_text("80 of 80 runs finished").wait_for()
            print(f"First plot after {first:.1f} s; all runs after {time.perf_counter() - started:.1f} s")
            app.page.close()


if __name__ == "__main__":
    main()
