"""Files, and other libraries' models, in and out."""

from .worksheets import Worksheet, load, load_worksheet

__all__ = ["Worksheet", "load", "load_worksheet"]
