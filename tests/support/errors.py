"""The error codes of JSON-RPC and of LSP."""

import pytest

from tests.support.client import RpcError

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
SERVER_NOT_INITIALIZED = -32002
REQUEST_CANCELLED = -32800
CONTENT_MODIFIED = -32801
REQUEST_FAILED = -32803


def refusal(reply):
    """The error that a request must end in."""
    with pytest.raises(RpcError) as raised:
        reply.result()
    return raised.value
