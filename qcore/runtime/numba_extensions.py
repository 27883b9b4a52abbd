"""Two things that Numba must be taught. Importing this imports Numba, and uses its private parts."""

import operator
from typing import Any

from numba import types
from numba.core.datamodel import models
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, register_model, typeof_impl
from numba.np.numpy_support import from_dtype

from qcore.runtime.arrays import ForwardArray


def register_method(owner: type, name: str) -> None:
    """Numba knows a NamedTuple's fields, but not its methods. This makes `x.name(…)` call `owner.name(x, …)`."""
    method = getattr(owner, name)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = owner, name

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            function = self.context.resolve_value_type(method)
            return function.get_call_type(self.context, (self.this, *arguments), keywords).as_method()

    class LookUp(AttributeTemplate):  # type: ignore[misc]
        key = types.BaseNamedTuple

        def generic_resolve(self, instance: Any, wanted: str) -> Any:
            return types.BoundFunction(Call, instance) if (instance.instance_class, wanted) == Call.key else None

    def emit_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function = context.typing_context.resolve_value_type(method)
        call = context.get_function(function, function.get_call_type(context.typing_context, signature.args, {}))
        context.add_linking_libs(getattr(call, "libs", ()))
        return call(builder, arguments)

    infer_getattr(LookUp)
    lower_builtin(Call.key, types.BaseNamedTuple, types.VarArg(types.Any))(emit_call)


class _ForwardType(types.Array):  # type: ignore[misc]
    """Checking every index for a minus sign is a third of the loop's work, and none ever has one."""

    def __init__(self, dtype: Any, ndim: int, layout: str = "C", **_: Any) -> None:
        super().__init__(dtype, ndim, layout, name=f"forward({dtype}, {ndim}d)")


def _index_without_sign(operation: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, index, *value = signature.args
        unsigned = types.UniTuple(types.uint64, len(index)) if isinstance(index, types.BaseTuple) else types.uint64
        place = context.cast(builder, arguments[1], index, unsigned)
        plain = signature.return_type(types.Array(array.dtype, array.ndim, "C"), unsigned, *value)
        return context.get_function(operation, plain)(builder, (arguments[0], place, *arguments[2:]))

    value = [types.Any] if operation is operator.setitem else []
    for index in (types.Integer, types.BaseTuple):
        lower_builtin(operation, _ForwardType, index, *value)(emit)


register_model(_ForwardType)(models.ArrayModel)
typeof_impl.register(ForwardArray)(lambda array, context: _ForwardType(from_dtype(array.dtype), array.ndim))
_index_without_sign(operator.getitem)
_index_without_sign(operator.setitem)
