"""Frames of pandas, Polars and Arrow behind one face. A library is imported only when its frame is given."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from suchas.errors import SuchasError, unknown_name


class Frame(ABC):
    """Columns are known by their places, and rows by their numbers from 0. The user's frame never changes."""

    def __init__(self, native: Any, names: Sequence[object]) -> None:
        self.native = native
        self.names = list(map(str, names))

    def place_of(self, name: object) -> int:
        if str(name) not in self.names:
            raise unknown_name("column", str(name), self.names)
        return self.names.index(str(name))

    def place_of_documents(self, name: object = None) -> int:
        if name is None and len(self.names) != 1 and "text" not in self.names:
            raise SuchasError(
                f"No column is named 'text'. Give that of the documents: {', '.join(self.names)}."
            )
        return 0 if name is None and len(self.names) == 1 else self.place_of("text" if name is None else name)

    def strings(self, place: int) -> Any:
        """The column as one Arrow array of large strings."""
        import pyarrow as arrow

        try:
            strings = self._array(place).cast(arrow.large_string())
        except (arrow.ArrowException, UnicodeError) as error:
            raise SuchasError(f"The column {self.names[place]!r} does not hold text: {error}") from error
        if not isinstance(strings, arrow.ChunkedArray):
            return strings
        return strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()

    def cells(self, place: int) -> list[Any]:
        """With None for a null or NaN."""
        return [None if cell != cell else cell for cell in self._array(place).to_pylist()]

    def row_name(self, number: int) -> str:
        return f"row {number}"

    @abstractmethod
    def _array(self, place: int) -> Any: ...

    @abstractmethod
    def rows(self, numbers: Any) -> Frame: ...

    @abstractmethod
    def beside(self, names: Sequence[str], arrays: Mapping[str, Any]) -> Any:
        """The library's own frame, under these `names`, with Arrow `arrays` as further columns."""

    @abstractmethod
    def with_cells(self, place: int, cells: Sequence[Any]) -> Frame:
        """With other cells in one column, which keeps its type if that holds them."""


class _Arrow(Frame):
    def _array(self, place: int) -> Any:
        return self.native.column(place)

    def rows(self, numbers: Any) -> Frame:
        return _Arrow(self.native.take(numbers), self.names)

    def beside(self, names: Sequence[str], arrays: Mapping[str, Any]) -> Any:
        table = self.native if names == self.names else self.native.rename_columns(names)
        for name, array in arrays.items():
            table = table.append_column(name, array)
        return table

    def with_cells(self, place: int, cells: Sequence[Any]) -> Frame:
        array = _array_like(self._array(place), cells)
        return _Arrow(self.native.set_column(place, self.names[place], array), self.names)


class _Polars(Frame):
    def _array(self, place: int) -> Any:
        return self.native.to_series(place).to_arrow()

    def rows(self, numbers: Any) -> Frame:
        from polars import Int64, Series

        return _Polars(self.native[Series(numbers, dtype=Int64)], self.names)

    def beside(self, names: Sequence[str], arrays: Mapping[str, Any]) -> Any:
        from polars import Series

        renamed = self.native.rename(dict(zip(self.names, names, strict=True)))
        return renamed.hstack([Series(name, array) for name, array in arrays.items()])

    def with_cells(self, place: int, cells: Sequence[Any]) -> Frame:
        from polars import Series

        column = Series(self.names[place], _array_like(self._array(place), cells))
        return _Polars(self.native.with_columns(column), self.names)


class _Pandas(Frame):
    def _array(self, place: int) -> Any:
        import pyarrow as arrow

        column = self.native.iloc[:, place]
        with suppress(arrow.ArrowException):
            return arrow.array(column)
        # Cells of several types, as a spreadsheet's column may have.
        return arrow.array(column.astype("string"))

    def cells(self, place: int) -> list[Any]:
        column = self.native.iloc[:, place]
        return list(column.astype(object).where(column.notna(), None))

    def row_name(self, number: int) -> str:
        return f"row {self.native.index[number]}"

    def rows(self, numbers: Any) -> Frame:
        return _Pandas(self.native.take(numbers), self.names)

    def beside(self, names: Sequence[str], arrays: Mapping[str, Any]) -> Any:
        renamed = {old: new for old, new in zip(self.native.columns, names, strict=True) if str(old) != new}
        frame = self.native.rename(columns=renamed)
        for name, array in arrays.items():
            frame[name] = array.to_pandas(types_mapper=_pandas_type).array
        return frame

    def with_cells(self, place: int, cells: Sequence[Any]) -> Frame:
        import pandas

        frame, type = self.native.copy(), self.native.dtypes.iloc[place]
        column = pandas.Series(cells, dtype=object)
        # A category would make a null of each new value, and an integer would drop decimals.
        with suppress(TypeError, ValueError, OverflowError):
            cast = column.astype("category" if type == "category" else type)
            column = cast if list(cast.dropna()) == list(column.dropna()) else column
        frame.isetitem(place, column.set_axis(frame.index))
        return _Pandas(frame, self.names)


def frame_of(given: Any) -> Frame | None:
    """None for what is no frame. A series or an array is a frame of one column, by default named `text`."""
    libraries = {each.__module__.partition(".")[0] for each in type(given).__mro__}
    if "pandas" in libraries and hasattr(given, "shape"):
        if given.ndim == 1:
            given = given.to_frame(name="text" if given.name is None else given.name)
        return _Pandas(given, given.columns)
    if "polars" in libraries:
        given = given.collect() if hasattr(given, "collect") else given
        given = given.to_frame(given.name or "text") if hasattr(given, "to_frame") else given
        return _Polars(given, given.columns)
    if "pyarrow" in libraries:
        import pyarrow as arrow

        given = arrow.table(given if hasattr(given, "schema") else {"text": given})
        return _Arrow(given, given.column_names)
    return None


def checked_frame(given: object) -> Frame:
    if frame := frame_of(given):
        return frame
    raise SuchasError(f"Give a frame or column of pandas, Polars or Arrow, not a {type(given).__name__}.")


def _array_like(old: Any, cells: Sequence[Any]) -> Any:
    import pyarrow as arrow

    new = arrow.array(cells)
    with suppress(arrow.ArrowException):
        return new.cast(old.type)
    return new


def _pandas_type(type: Any) -> Any:
    """Types that hold a null as such."""
    import pandas
    import pyarrow as arrow

    if arrow.types.is_decimal(type) or arrow.types.is_date(type) or arrow.types.is_list(type):
        return pandas.ArrowDtype(type)
    if type == arrow.string():
        return None if (own := pandas.Series([""]).dtype) == "object" else own
    return {arrow.int64(): pandas.Int64Dtype(), arrow.bool_(): pandas.BooleanDtype()}.get(type)
