// The double description method: the whole space, cut by one constraint after another. isl finds
// the same by eliminating variables, which takes seconds for a dozen of them.

#include "analysis/formula/cone.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallBitVector.h>

namespace scevd {
namespace {

using Vector = Cone::Vector;

Int productOf(const Vector &left, const Vector &right) {
  Int sum(0);
  for (const auto [one, other] : llvm::zip_equal(left, right))
    if (one != 0)
      sum += one * other;
  return sum;
}

/// `moved` plus the multiple of `by` that brings it onto the constraint's plane, in lowest terms.
/// `by` lies strictly inside the constraint.
Vector ontoPlane(Vector moved, const Vector &by, const Vector &constraint) {
  const Int distance = productOf(constraint, moved);
  if (distance == 0)
    return moved;
  const Int step = productOf(constraint, by);
  Int common(0);
  for (const auto [each, along] : llvm::zip_equal(moved, by)) {
    each = each * step - along * distance;
    common = gcd(common, abs(each));
  }
  if (common > 1)
    for (Int &each : moved)
      each /= common;
  return moved;
}

class Cutter {
public:
  Cutter(std::size_t dimensions, std::size_t constraints) : done_(constraints) {
    for (std::size_t axis = 0; axis < dimensions; ++axis)
      lines_.emplace_back(dimensions, Int(0))[axis] = 1;
  }

  void cut(const Vector &constraint, std::size_t index) {
    const auto crossing = std::ranges::find_if(
        lines_, [&](const Vector &line) { return productOf(constraint, line) != 0; });
    if (crossing != lines_.end())
      halve(crossing, constraint);
    else
      cutRays(constraint);
    for (Ray &ray : rays_)
      ray.planes[index] = productOf(constraint, ray.direction) == 0;
    done_.set(index);
  }

  [[nodiscard]] std::size_t rayCount() const { return rays_.size(); }

  Cone take() {
    Cone cone{.lines = std::move(lines_)};
    for (Ray &ray : rays_)
      cone.rays.push_back(std::move(ray.direction));
    return cone;
  }

private:
  struct Ray {
    Vector direction;
    /// The constraints on whose planes it lies.
    llvm::SmallBitVector planes;
  };

  void halve(std::vector<Vector>::iterator line, const Vector &constraint) {
    Vector half = std::move(*line);
    lines_.erase(line);
    if (productOf(constraint, half) < 0)
      for (Int &each : half)
        each = -each;
    for (Vector &other : lines_)
      other = ontoPlane(std::move(other), half, constraint);
    for (Ray &ray : rays_)
      ray.direction = ontoPlane(std::move(ray.direction), half, constraint);
    rays_.push_back({std::move(half), done_});
  }

  /// Two rays span a face if no third lies on all the planes that they share.
  void cutRays(const Vector &constraint) {
    std::vector<Ray> kept;
    std::vector<const Ray *> inside;
    std::vector<const Ray *> outside;
    for (const Ray &ray : rays_) {
      const Int distance = productOf(constraint, ray.direction);
      if (distance >= 0)
        kept.push_back(ray);
      if (distance != 0)
        (distance > 0 ? inside : outside).push_back(&ray);
    }
    for (const Ray *in : inside)
      for (const Ray *out : outside) {
        const llvm::SmallBitVector shared = in->planes & out->planes;
        if (llvm::none_of(rays_, [&](const Ray &third) {
              return &third != in && &third != out && !shared.test(third.planes);
            }))
          kept.push_back({ontoPlane(out->direction, in->direction, constraint), shared});
      }
    rays_ = std::move(kept);
  }

  std::vector<Vector> lines_;
  std::vector<Ray> rays_;
  llvm::SmallBitVector done_;
};

} // namespace

std::optional<Cone> coneOf(llvm::ArrayRef<Vector> constraints, std::size_t mostRays) {
  Cutter cutter(constraints.front().size(), constraints.size());
  for (const auto [index, constraint] : llvm::enumerate(constraints)) {
    cutter.cut(constraint, index);
    if (cutter.rayCount() > mostRays)
      return std::nullopt;
  }
  return cutter.take();
}

} // namespace scevd
