"""The Python API: one class, with a file for each area of its methods."""

from .answers import AnswerMethods
from .audit import AuditMethods
from .etl import EtlMethods
from .exploration import ExplorationMethods
from .training import TrainingMethods


class Database(EtlMethods, AuditMethods, TrainingMethods, AnswerMethods, ExplorationMethods):
    """A blackgram database file. Each method opens it, does one job and closes it again.

    >>> db = Database("blogs.duckdb")
    >>> db.ingest("posts.csv")
    >>> db.filter(ratio=0.3)
    >>> db.ngrams("emma")
    >>> db.export("filtered.parquet")
    """
