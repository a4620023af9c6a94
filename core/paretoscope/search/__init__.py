"""From a network to a front: which objectives conflict, and NSGA-II on those chosen."""
