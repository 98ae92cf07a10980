#pragma once

// The ways to sum a term over the trips of one loop. Each is in the file of its name, with its
// proof.

#include "analysis/bounds/motion/envelope.h"

namespace scevd {

/// The trips to sum over.
struct Trips {
  LoopModel &model;
  /// Trips 0 … count - 1.
  const Derived &count;
  /// Whether the sum is to be a bound. Some of the trips may then skip the inner loop, and its
  /// formula may be anything on those, so each counts 0 or more.
  bool bounding;

  /// What holds on entry, if the count does.
  [[nodiscard]] Facts facts() const { return count.premises.assumedIn(model.facts()); }
};

// The term is over the loop's states. The premises of a sum include those of the count.
std::optional<Derived> sumInClosedForm(const Derived &term, const Trips &trips);
std::optional<Derived> sumTripByTrip(const Derived &term, const Trips &trips);
/// The term's premises must be fixed on entry.
std::optional<Derived> sumGeometric(const Derived &term, const Trips &trips, Envelope &envelope);

} // namespace scevd
