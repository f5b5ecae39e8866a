"""The types of results. Their attributes are the keys of the command line's JSON."""

from .._record import Fields as Fields
from .._record import Record as Record
from .._record import Result as Result
from ._answers import *
from ._generated import *
