"""Parquet tables."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:1000])


def read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_limit(about.num_rows, "rows")
        check_limit(about.num_columns, "columns")
        check_limit(about.num_rows * about.num_columns, "cells")
        check_limit(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)), "bytes")
        # A long text that is stored once may stand in every row, so it is measured before it is copied.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=about.schema.names).read()
        check_limit(sum(_size(chunk) for column in table.columns for chunk in column.chunks), "bytes of text")
        frame = table.to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}).") from None
    return frame.astype({name: "str" for name, kind in frame.dtypes.items() if kind == "category"})


def _size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
