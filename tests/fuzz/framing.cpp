// However a stream is cut, it gives the same messages and errors.

#include "protocol/framing.h"
#include "tests/fuzz/require.h"

#include <random>
#include <vector>

using namespace scevd;

namespace {

using Events = std::vector<std::string>;

void drain(FrameDecoder &decoder, Events &events) {
  for (;;) {
    try {
      const auto message = decoder.next();
      if (!message)
        return;
      events.push_back("message " + *message);
    } catch (const FramingError &error) {
      events.push_back(std::string("error ") + error.what());
    }
  }
}

template <class Size> Events decode(std::string_view stream, Size nextSize) {
  FrameDecoder decoder;
  Events events;
  while (!stream.empty()) {
    const std::string_view chunk = stream.substr(0, nextSize());
    stream.remove_prefix(chunk.size());
    decoder.feed(chunk);
    drain(decoder, events);
  }
  return events;
}

/// A `~` stands for a run of spaces, so that short inputs reach the limit on a header's size.
std::string expand(std::string_view input) {
  std::string stream;
  for (const char c : input)
    stream.append(c == '~' && stream.size() < 20000 ? std::string(1021, ' ') : std::string(1, c));
  return stream;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const std::string_view input(data, size);
  const std::string stream = expand(input);
  const Events whole = decode(stream, [&] { return stream.size(); });

  std::minstd_rand random(std::hash<std::string_view>{}(input));
  require(decode(stream, [&] { return random() % (2 + stream.size() / 8); }) == whole,
          "random cuts change nothing");
  if (stream.size() < 1000)
    require(decode(stream, [] { return 1; }) == whole, "single bytes change nothing");

  const std::string frame = encodeFrame(input);
  require(decode(frame + frame, [&] { return 1 + random() % frame.size(); }) ==
              Events(2, "message " + std::string(input)),
          "any body survives encoding");
  return 0;
}
