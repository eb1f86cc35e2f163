#pragma once

#include <cstddef>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// Scores distinct pairs against a reference, which must outlive it.
class Scorer {
public:
    explicit Scorer(Reference const& truth) : truth_(&truth) {}

    void add(ElementPair pair);
    [[nodiscard]] Accuracy accuracy() const;

private:
    Reference const* truth_;
    std::size_t proposed_ = 0;
    std::size_t hits_ = 0;
};

}  // namespace epitome::detail
