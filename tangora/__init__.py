"""An offline, personal dictation recognizer.

The public names are listed in `__init__.pyi`. Each loads when it is first used, and so does the
list, since `tangora toggle` cannot wait for it.
"""


def __getattr__(name: str) -> object:
    import lazy_loader

    find, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals().update(__getattr__=find, __all__=names)
    return names if name == "__all__" else find(name)


def __dir__() -> object:
    from tangora import __all__

    return __all__
