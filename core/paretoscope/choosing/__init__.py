"""From a front to an answer: null networks, picks, confidence and the verdict."""
