"""Arrays of any kind as a shape and the entries that are not zero."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import InputError, LimitError, quoted
from ..model.building import MAX_TRANSITIONS
from ..model.labels import as_list, is_list

Index = tuple[int, ...]


class Tensor(NamedTuple):
    shape: Index
    entries: dict[Index, Any]

    def transposed(self, axes: Index) -> "Tensor":
        def moved(index: Index) -> Index:
            return tuple([index[axis] for axis in axes])

        return Tensor(moved(self.shape), {moved(index): x for index, x in self.entries.items()})


def read_tensor(array: Any, what: str) -> Tensor:
    """NumPy, SciPy sparse, nested lists, or a list of any of these."""
    if isinstance(array, Mapping):
        raise InputError(f"{what} must be an array, not a mapping; see from_gymnasium and MDP")
    if hasattr(array, "tocoo"):
        coo = array.tocoo(copy=True)
        coo.sum_duplicates()
        coo.eliminate_zeros()
        return _numeric(coo.shape, getattr(coo, "coords", None) or (coo.row, coo.col), coo.data)
    if not is_list(array):
        return Tensor((), {} if isinstance(array, int | float) and array == 0 else {(): array})
    if hasattr(array, "__array__") and not getattr(array, "is_Matrix", False):
        import numpy as np

        if np.ma.is_masked(array):
            raise InputError(f"{what} has masked entries; mark a missing action with -inf in R")
        array = np.asarray(array)
        if array.dtype.kind in "biuf":
            return _numeric(array.shape, nonzero := array.nonzero(), array[nonzero])
    parts = [read_tensor(part, what) for part in as_list(array, what)]
    if len(shapes := list(dict.fromkeys(part.shape for part in parts))) > 1:
        raise InputError(f"{what} is ragged: it has parts of the shapes {quoted(shapes)}")
    entries = {(i, *index): x for i, part in enumerate(parts) for index, x in part.entries.items()}
    return Tensor((len(parts), *(shapes[0] if shapes else ())), entries)


def _numeric(shape: Index, coordinates: Any, values: Any) -> Tensor:
    if len(values) > MAX_TRANSITIONS:
        raise LimitError(f"an array may have at most {MAX_TRANSITIONS:,} entries that are not 0")
    # A float32 stays one, since its precision decides which number it stands for.
    narrow = values.dtype.kind == "f" and values.dtype.itemsize < 8
    indices = zip(*(axis.tolist() for axis in coordinates), strict=True)
    return Tensor(shape, dict(zip(indices, values if narrow else values.tolist(), strict=True)))
