"""Sixteen sums side by side in the processor's vector registers, for a kernel that scores many partitions.

numba vectorises a loop only over an array in memory, and starting such a loop costs more than running it.
"""

import math
from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic, models, register_model

from paretoscope.arrays import Floats, Labels

LANES = 16
FEWEST_LANES = math.inf if vars(config)["DISABLE_JIT"] else 8
"""Fewer partitions are better scored one by one, in far less memory. Plain Python has no lanes."""
Sums = NewType("Sums", object)
_DOUBLES, _LABELS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(32), LANES)


class _SumsType(types.Type):
    pass


_SUMS = _SumsType("Sums")
register_model(_SumsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


def _zeros(typing_context: Any) -> tuple:
    return _SUMS(), lambda *_: _DOUBLES(None)


def _add_where_equal(typing_context: Any, sums: Any, amount: Any, table: Any, one: Any, other: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(table)(context, builder, arguments[2]).data
        rows = builder.bitcast(start, _LABELS.as_pointer())
        both = [builder.load(builder.gep(rows, [place]), align=4) for place in arguments[3:]]
        first = builder.insert_element(_DOUBLES(None), arguments[1], ir.IntType(32)(0))
        amounts = builder.shuffle_vector(first, first, _LABELS(None))
        added = builder.select(builder.icmp_signed("==", *both), amounts, _DOUBLES(None))
        return builder.fadd(arguments[0], added)

    return _SUMS(_SUMS, types.float64, table, types.intp, types.intp), generate


def _store(typing_context: Any, table: Any, column: Any, sums: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(table)(context, builder, arguments[0])
        place, width = builder.gep(array.data, [arguments[1]]), builder.extract_value(array.shape, 1)
        for lane in range(LANES):
            builder.store(builder.extract_element(arguments[2], ir.IntType(32)(lane)), place)
            place = builder.gep(place, [width])

    return types.void(table, types.intp, _SUMS), generate


zeros = cast(Callable[[], Sums], intrinsic(_zeros))
add_where_equal = cast(Callable[[Sums, float, Labels, int, int], Sums], intrinsic(_add_where_equal))
"""Add an amount in the lanes where two rows agree, of a contiguous table with `LANES` columns."""
store = cast(Callable[[Floats, int, Sums], None], intrinsic(_store))
"""Write the sums down one column of a contiguous table with `LANES` rows."""
