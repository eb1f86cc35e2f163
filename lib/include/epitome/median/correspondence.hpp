/// One-to-one maps from source elements to target elements, both counted from 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"

namespace epitome {

using Element = std::int32_t;
using Weight = std::int64_t;

inline constexpr Element unmatched = -1;

/// Entry i is the image of source i, or `unmatched`. No target occurs twice.
using Correspondence = std::vector<Element>;
using CorrespondenceView = std::span<Element const>;

/// The inputs of a median: correspondences over the same sources and targets, each with a weight.
/// An input of weight w counts as w copies.
class CorrespondenceSet {
public:
    /// With it, no sum of Hamming distances overflows.
    static constexpr Weight max_total_weight = 1'000'000'000;

    /// Row k of `images` is input k. Empty `weights` means 1 for each.
    /// Throws InputError unless there is an input, each is one-to-one into [0, targets), and the
    /// weights are positive and sum to at most `max_total_weight`.
    CorrespondenceSet(Matrix<Element> images, std::size_t targets,
                      std::vector<Weight> weights = {});

    /// The same from rows of equal length, with as many targets as sources or as the images need.
    [[nodiscard]] static CorrespondenceSet from_rows(std::vector<Correspondence> const& rows,
                                                     std::vector<Weight> weights = {});

    [[nodiscard]] std::size_t size() const { return images_.rows(); }
    [[nodiscard]] std::size_t sources() const { return images_.columns(); }
    [[nodiscard]] std::size_t targets() const { return targets_; }
    [[nodiscard]] CorrespondenceView operator[](std::size_t k) const { return images_.row(k); }
    [[nodiscard]] MatrixView<Element> images() const { return images_; }
    [[nodiscard]] std::span<Weight const> weights() const { return weights_; }
    [[nodiscard]] Weight total_weight() const { return total_weight_; }

    /// Whether every input matches every source and every target.
    [[nodiscard]] bool all_permutations() const { return all_permutations_; }

private:
    Matrix<Element> images_;
    std::size_t targets_;
    std::vector<Weight> weights_;
    Weight total_weight_ = 0;
    bool all_permutations_;
};

}  // namespace epitome
