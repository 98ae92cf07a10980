#pragma once

// A Transport's operations, on any of Asio's streams.

#include "server/rpc/async.h"

#include <asio/redirect_error.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>

#include <span>

namespace scevd {

template <class Stream> Task<std::size_t> readSome(Stream &stream, std::span<char> buffer) {
  asio::error_code ended;
  co_return co_await stream.async_read_some(asio::buffer(buffer.data(), buffer.size()),
                                            asio::redirect_error(asio::use_awaitable, ended));
}

template <class Stream> Task<bool> writeAll(Stream &stream, std::string_view bytes) {
  asio::error_code error;
  co_await asio::async_write(stream, asio::buffer(bytes.data(), bytes.size()),
                             asio::redirect_error(asio::use_awaitable, error));
  co_return !error;
}

template <class Stream> Task<bool> awaitError(Stream &stream) {
  asio::error_code error;
  co_await stream.async_wait(Stream::wait_error, asio::redirect_error(asio::use_awaitable, error));
  co_return !error;
}

} // namespace scevd
