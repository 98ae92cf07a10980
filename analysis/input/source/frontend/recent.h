#pragma once

#include <algorithm>
#include <list>
#include <string>

namespace scevd {

/// The values of the keys that were used last.
template <class Value, std::size_t capacity> class Recent {
public:
  /// A default value for a key that is new or was forgotten.
  Value &operator[](const std::string &key) {
    auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found != entries_.end())
      entries_.splice(entries_.begin(), entries_, found);
    else
      entries_.emplace_front(key, Value());
    if (entries_.size() > capacity)
      entries_.pop_back();
    return entries_.front().second;
  }

private:
  using Entry = std::pair<std::string, Value>;
  std::list<Entry> entries_;
};

} // namespace scevd
