"""Results as tables, network files, figures, a report and saved runs. `exports` lists them all."""
