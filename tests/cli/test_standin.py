"""The stand-in refuses what a driver would, so that passing on it means something."""

import ctypes
import shutil

import pytest
from conftest import BUILD

pytestmark = pytest.mark.unsanitized  # Python cannot load a sanitized library

INVALID_VALUE, NOT_INITIALIZED, INVALID_IMAGE, INVALID_CONTEXT = 1, 3, 200, 201
NO_BINARY, NOT_FOUND, LAUNCH_FAILED, TOO_LARGE, INVALID_CLUSTER = 209, 500, 719, 720, 912
COOPERATIVE, CLUSTER = 2, 4
Handle, Size = ctypes.c_void_p, ctypes.c_size_t


class Config(ctypes.Structure):
    _fields_ = [
        ("sizes", ctypes.c_uint * 7),
        ("stream", Handle),
        ("attributes", Handle),
        ("attribute_count", ctypes.c_uint),
    ]


def made_by(call, *arguments):
    handle = Handle()
    assert call(ctypes.byref(handle), *arguments) == 0
    return handle


@pytest.fixture
def library(tmp_path):
    """A copy, so that each test has a driver in its first state."""
    return ctypes.CDLL(shutil.copy(BUILD / "tests" / "standin" / "libcuda.so.1", tmp_path))


@pytest.fixture
def cuda(library):
    assert library.cuInit(0) == 0
    assert library.cuCtxSetCurrent(made_by(library.cuDevicePrimaryCtxRetain, 0)) == 0
    return library


@pytest.fixture
def kernel(gpubench, tmp_path):
    """A real cubin for sm_90, and the symbol in it."""
    case = "barriers/block/op=sync/threads=32$"
    gpubench("inspect", "--arch", "sm_90", "--suite", "barriers", "--filter", case, "--dump", "out")
    symbol = next((tmp_path / "out").glob("barriers__*.sass")).stem
    return next((tmp_path / "out").glob("*.cubin")).read_bytes(), symbol.encode()


def launch(cuda, kernel, blocks=1, threads=32, shared=0, attribute=None):
    module = made_by(cuda.cuModuleLoadData, kernel[0])
    function = made_by(cuda.cuModuleGetFunction, module, kernel[1])
    attributes = (ctypes.c_uint * 18)(*(attribute or ()))
    sizes = (blocks, 1, 1, threads, 1, 1, shared)
    config = Config(sizes, None, ctypes.addressof(attributes), bool(attribute))
    argument = ctypes.create_string_buffer(256)
    parameters = (Handle * 1)(ctypes.addressof(argument))
    return cuda.cuLaunchKernelEx(ctypes.byref(config), function, parameters, None)


def test_calls_need_a_start_and_a_context(library):
    address = ctypes.byref(Handle())
    assert library.cuMemAlloc_v2(address, Size(16)) == NOT_INITIALIZED
    assert library.cuInit(0) == 0
    assert library.cuMemAlloc_v2(address, Size(16)) == INVALID_CONTEXT


def test_memory_has_bounds(cuda):
    address = made_by(cuda.cuMemAlloc_v2, Size(100))
    assert cuda.cuMemsetD8Async(address, 0, Size(100), None) == 0
    assert cuda.cuMemsetD8Async(address, 0, Size(101), None) == INVALID_VALUE
    assert cuda.cuMemFree_v2(address) == 0
    assert cuda.cuMemFree_v2(address) == INVALID_VALUE


def test_a_cubin_must_suit_the_gpu_and_hold_the_symbol(cuda, kernel, monkeypatch):
    result = ctypes.byref(Handle())
    module = made_by(cuda.cuModuleLoadData, kernel[0])
    assert cuda.cuModuleGetFunction(result, module, kernel[1] + b"0") == NOT_FOUND
    assert cuda.cuModuleLoadData(result, b".version 8.0") == INVALID_IMAGE
    monkeypatch.setenv("STANDIN_ARCH", "80")
    assert cuda.cuModuleLoadData(result, kernel[0]) == NO_BINARY


def test_a_launch_has_limits(cuda, kernel):
    assert launch(cuda, kernel, threads=1025) == INVALID_VALUE
    assert launch(cuda, kernel, shared=48 * 1024 + 1) == INVALID_VALUE
    assert launch(cuda, kernel, 9, 1024, attribute=(COOPERATIVE, 0, 1)) == TOO_LARGE
    assert launch(cuda, kernel, 3, attribute=(CLUSTER, 0, 2, 1, 1)) == INVALID_CLUSTER
    assert launch(cuda, kernel, 16, attribute=(CLUSTER, 0, 16, 1, 1)) == INVALID_CLUSTER


def test_a_kernels_fault_shows_later_and_stays(cuda, kernel, capfd):
    assert launch(cuda, kernel) == 0  # its argument is all null pointers
    assert cuda.cuStreamSynchronize(None) == LAUNCH_FAILED
    assert cuda.cuMemAlloc_v2(ctypes.byref(Handle()), Size(16)) == LAUNCH_FAILED
    assert "outside every allocation" in capfd.readouterr().err
