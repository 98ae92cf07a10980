#pragma once

// What a client may send. docs/limits.md lists these for users.

#include <cstddef>

namespace scevd {

inline constexpr std::size_t maxHeaderBytes = 8192;
inline constexpr std::size_t maxMessageBytes = std::size_t{1} << 30;
inline constexpr std::size_t maxFileBytes = maxMessageBytes;
inline constexpr std::size_t maxJsonDepth = 64;
inline constexpr std::size_t maxJsonValues = 4'000'000;
inline constexpr std::size_t maxConnections = 1024;

inline constexpr std::size_t maxTokenBytes = 1024;

// A stranger is a TCP peer that has not sent the token.

inline constexpr std::size_t maxStrangers = 256;
inline constexpr std::size_t maxStrangerMessageBytes = std::size_t{64} << 10;
inline constexpr int maxStrangerSeconds = 5;

// The rest are for one connection.

inline constexpr std::size_t maxOpenDocuments = 4096;
/// At either of these, the client's next message waits.
inline constexpr std::size_t maxRequestsInFlight = 256;
inline constexpr std::size_t pausingUnreadBytes = std::size_t{16} << 20;
/// Beyond this, a request that was already in flight gets an error in place of its result.
inline constexpr std::size_t maxUnreadBytes = std::size_t{256} << 20;

} // namespace scevd
