"""Kernels, threads, worker processes and random numbers. Nothing here knows of networks."""
