"""How models and results show themselves in a terminal and in a notebook."""


class Displayed:
    """Shown by `render`, which is imported only then. Give dataclasses `repr=False`."""

    __slots__ = ()

    def __repr__(self) -> str:
        from .. import render

        return render.to_text(self)

    def _repr_html_(self) -> str:
        from .. import render

        return render.to_html(self)
