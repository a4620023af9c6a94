"""The one network type, how it is built, and the arrays that kernels see."""
