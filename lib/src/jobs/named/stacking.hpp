/// Stacks the inputs into one matrix of images. Rows must have had their base settled.
#pragma once

#include <optional>
#include <span>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

struct StackedInputs {
    Matrix<Element> images;
    ElementNames sources;
    ElementNames targets;
};

/// Where all inputs are rows whose images are not far larger than their length: takes over their
/// memory and makes no strings. Otherwise leaves them as they are.
[[nodiscard]] std::optional<StackedInputs> stack_as_numbers(std::span<NamedInput> inputs);

/// For any inputs. `origins`, one for each correspondence, receive the pairs that are dropped.
/// Throws InputError if the matrix would have more than 10⁹ cells.
[[nodiscard]] StackedInputs stack_by_name(std::span<NamedInput const> inputs,
                                          std::span<InputOrigin> origins);

}  // namespace epitome::detail
