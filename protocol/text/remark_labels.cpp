#include "protocol/text/remark_labels.h"

#include "protocol/text/labels.h"

#include <algorithm>
#include <cmath>

namespace scevd {
namespace {

/// It holds any count of 64 bits exactly, where it has as many itself.
long double numberOf(const std::string &digits) { return std::strtold(digits.c_str(), nullptr); }

std::string grouped(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string meanOf(const Measured &measured) {
  const long double mean = numberOf(measured.trips) / numberOf(measured.entries);
  const auto tenths = static_cast<std::uint64_t>(std::round(mean * 10));
  return grouped(std::to_string(tenths / 10)) +
         (mean == std::floor(mean) ? "" : "." + std::to_string(tenths % 10));
}

} // namespace

std::string fateLabel(const Fate &fate) {
  std::string label;
  const auto add = [&](const std::string &part) { label += (label.empty() ? "" : ", ") + part; };
  if (const auto &lanes = fate.vectorized; lanes && lanes->width == 1 && !lanes->scalable)
    add("interleaved ×" + std::to_string(lanes->interleave));
  else if (lanes)
    add(std::string("vectorised ") + (lanes->scalable ? "vscale×" : "") +
        std::to_string(lanes->width) + "×" + std::to_string(lanes->interleave));
  if (const auto &unrolled = fate.unrolled) {
    const std::string factor = " ×" + std::to_string(unrolled->factor);
    if (unrolled->kind == "peeled")
      add("peeled" + factor);
    else
      add((unrolled->kind == "full" ? "fully unrolled" : "unrolled") + factor +
          (unrolled->kind == "runtime" ? " at run time" : ""));
  }
  std::string calls;
  for (const std::string &name : fate.calls)
    calls += (calls.empty() ? "" : " and ") + name;
  if (!calls.empty())
    add((fate.removed ? "replaced by " : "partly replaced by ") + calls);
  else if (fate.removed)
    add("removed");
  return label;
}

std::string missedText(const Missed &missed) {
  if (missed.pass == "scevd")
    return missed.text;
  return (missed.pass == "loop-unroll" ? "Not unrolled. " : "Not vectorised. ") + missed.text;
}

std::string strideLabel(const Stride &stride) {
  if (!stride.bytes)
    return "no fixed stride";
  if (stride.bytes->constant == "0")
    return "nothing";
  const auto inUnits = [](const Formula &number, const std::string &unit) {
    return number.text + " " + unit +
           (number.constant == "1" || number.constant == "-1" ? "" : "s");
  };
  const std::string bytes = inUnits(*stride.bytes, "byte");
  return stride.elements && stride.elements->text != stride.bytes->text
             ? inUnits(*stride.elements, "element") + " (" + bytes + ")"
             : bytes;
}

std::string roleLabel(std::string role) {
  std::ranges::replace(role, '-', ' ');
  return role;
}

std::string measuredLabel(const Measured &measured) {
  if (measured.entries == "0")
    return "never ran";
  return "ran " + meanOf(measured) +
         (measured.entries == "1" ? ", once"
                                  : " on average, " + grouped(measured.entries) + " times");
}

bool exceeds(const Measured &measured, const std::string &bound) {
  return numberOf(measured.trips) > numberOf(bound) * numberOf(measured.entries) &&
         measured.entries != "0";
}

std::string contradictionOf(const Measured &measured, const TripCount &count) {
  if (!count.constantMax || restsOnDeclared(count.assumptions) ||
      !exceeds(measured, *count.constantMax))
    return "";
  return "The loop " + measuredLabel(measured) + ", above its proved bound of " +
         *count.constantMax + ". " +
         (std::ranges::any_of(count.assumptions, isLiveCondition)
              ? "Either its condition failed, or the"
              : "Either the") +
         " program's behaviour is undefined, or scevd is at fault.";
}

} // namespace scevd
