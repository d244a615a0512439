"""SigLIP's image tower as Numba kernels, for processors with AVX-512 VNNI.

It does what the int8 graph does, with fewer passes over memory. Other processors run the graph.
"""
