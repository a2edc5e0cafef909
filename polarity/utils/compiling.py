"""Compiling loops with numba when they are first called, and keeping the result for later runs."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property, partial, update_wrapper
from pathlib import Path
from typing import Any
from zlib import crc32

from polarity.utils.files import cache_folder

# Plain Python scores about this many characters in the time that numba takes to load.
_INTERPRETED_CHARACTERS = 100_000

#: Whether kernels run as plain Python here and now.
is_interpreting: ContextVar[bool] = ContextVar("is_interpreting", default=False)
_interpreted_so_far = 0
_configuring = threading.Lock()


class Loop:
    """A function that numba compiles, without the GIL. Until it is called, numba is not loaded."""

    def __init__(self, function: Callable[..., Any], is_kernel: bool, **options: Any) -> None:
        update_wrapper(self, function)
        self.py_func, self._is_kernel = function, is_kernel
        # numba looks for this name and for `py_func`, to see whether it should inline a call.
        self.targetoptions = options

    def __call__(self, *arguments: Any) -> Any:
        if self._is_kernel and is_interpreting.get():
            return self.py_func(*arguments)
        return self._dispatcher(*arguments)

    @cached_property
    def _dispatcher(self) -> Any:
        from numba import config, njit

        _teach_numba_about_loops()
        _teach_numba_to_prefetch()
        # numba renews its cache when a loop's own file changes, and not when a callee's does.
        if other_files := self._files() - {self.py_func.__code__.co_filename}:
            sources = b"".join(Path(file).read_bytes() for file in sorted(other_files))
            self.py_func.__qualname__ = f"{self.py_func.__name__}_{crc32(sources):x}"

        dispatcher = njit(nogil=True, **self.targetoptions)(self.py_func)
        with _configuring:
            usual = config.CACHE_DIR
            # numba refuses a cache that it cannot write, as in a container with a read-only home.
            for folder in (usual, str(cache_folder() / "compiled")):
                config.CACHE_DIR = folder
                with suppress(RuntimeError):
                    dispatcher.enable_caching()
                    break
            config.CACHE_DIR = usual
        return dispatcher

    def _files(self) -> set[str]:
        """Where this loop and all that it calls are written."""
        files = {self.py_func.__code__.co_filename}
        for name in self.py_func.__code__.co_names:
            callee = self.py_func.__globals__.get(name)
            if isinstance(callee, Loop) and callee is not self:
                files |= callee._files()
        return files


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """For a loop that always runs compiled. The options are those of `njit`."""
    return partial(Loop, is_kernel=False, **options)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """For a loop that scores texts. Its source must give the same result as plain Python.

    numba compiles a callee again for each constant that it is given, unless that has a NumPy type.
    """
    return partial(Loop, is_kernel=True, **options)


def prefetch(array: Any, row: Any) -> None:
    """In a compiled loop, start to fetch `array[row]` into the cache. Any row is harmless."""


def could_start_interpreting() -> bool:
    """A quick check, which spares a loop over single texts the cost of `interpreting`."""
    return "numba" not in sys.modules and not is_interpreting.get()


@contextmanager
def interpreting(characters: int) -> Iterator[None]:
    """Run kernels as plain Python, if for this much text that is quicker than loading numba."""
    global _interpreted_so_far
    _interpreted_so_far += characters
    is_quicker = _interpreted_so_far <= _INTERPRETED_CHARACTERS and "numba" not in sys.modules
    token = is_interpreting.set(is_quicker)
    try:
        yield
    finally:
        is_interpreting.reset(token)


@cache
def _teach_numba_about_loops() -> None:
    """So that one compiled loop can call another."""
    from numba import typeof
    from numba.extending import typeof_impl

    typeof_impl.register(Loop)(lambda loop, _: typeof(loop._dispatcher))


@cache
def _teach_numba_to_prefetch() -> None:
    from llvmlite.ir import FunctionType, IntType, PointerType, VoidType
    from numba import types
    from numba.extending import lower_builtin, type_callable

    type_callable(prefetch)(lambda _: lambda array, row: types.void(array, types.intp))

    @lower_builtin(prefetch, types.Array, types.intp)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, values[0])
        pointer, number = PointerType(IntType(8)), IntType(32)
        offset = builder.mul(values[1], builder.extract_value(array.strides, 0))
        address = builder.gep(builder.bitcast(array.data, pointer), [offset])
        kind = FunctionType(VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # To be read, from the nearest cache, as data.
        builder.call(hint, [address, number(0), number(3), number(1)])
        return context.get_dummy_value()
