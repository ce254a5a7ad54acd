"""Networks that predict the next token.

`networks` and `output` define them once, over the few `operations` that NumPy and PyTorch both
supply. `model` runs them in NumPy. Only `descent`, which `training` calls, needs PyTorch.
"""
