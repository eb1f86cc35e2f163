#include "epitome/median/correspondence.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "correspondence/inverse.hpp"

namespace epitome {
namespace {

/// Returns how many sources are matched.
std::size_t check_one_to_one(CorrespondenceView input, std::size_t targets, std::size_t index) {
    std::uint32_t greatest = 0;  // With 1 added, so that `unmatched` is the least.
    std::uint32_t matched = 0;
    for (Element const image : input) {
        greatest = std::max(greatest, static_cast<std::uint32_t>(image) + 1);
        matched += image != unmatched ? 1 : 0;
    }
    if (greatest > targets) {
        throw InputError(fmt::format("input {} has the image {}, but there are {} targets",
                                     index + 1, static_cast<Element>(greatest - 1), targets));
    }
    if (auto const twin = detail::repeated_image(input)) {
        throw InputError(fmt::format("input {} has the image {} twice", index + 1, *twin));
    }
    return matched;
}

}  // namespace

CorrespondenceSet::CorrespondenceSet(Matrix<Element> images, std::size_t targets,
                                     std::vector<Weight> weights)
    : images_(std::move(images)),
      targets_(targets),
      weights_(weights.empty() ? std::vector<Weight>(size(), 1) : std::move(weights)),
      all_permutations_(sources() == targets) {
    if (size() == 0) {
        throw InputError("a median needs at least one input");
    }
    if (std::max(sources(), targets) > std::numeric_limits<Element>::max()) {
        throw InputError("a correspondence has at most 2,147,483,647 elements a side");
    }
    if (weights_.size() != size()) {
        throw InputError(fmt::format("{} weights for {} inputs", weights_.size(), size()));
    }
    for (std::size_t k = 0; k < size(); ++k) {
        if (weights_[k] <= 0 || weights_[k] > max_total_weight - total_weight_) {
            throw InputError(
                fmt::format("weights must be positive and sum to at most {}", max_total_weight));
        }
        total_weight_ += weights_[k];
        all_permutations_ &= check_one_to_one((*this)[k], targets, k) == sources();
    }
}

CorrespondenceSet CorrespondenceSet::from_rows(std::vector<Correspondence> const& rows,
                                               std::vector<Weight> weights) {
    Matrix<Element> images(rows.size(), rows.empty() ? 0 : rows.front().size());
    auto targets = static_cast<std::int64_t>(images.columns());
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (rows[k].size() != images.columns()) {
            throw InputError(fmt::format("input {} has {} elements, but the first has {}", k + 1,
                                         rows[k].size(), images.columns()));
        }
        std::ranges::copy(rows[k], images.row(k).begin());
    }
    for (Element const image : images.values()) {
        targets = std::max(targets, std::int64_t{image} + 1);
    }
    return {std::move(images), static_cast<std::size_t>(targets), std::move(weights)};
}

}  // namespace epitome
