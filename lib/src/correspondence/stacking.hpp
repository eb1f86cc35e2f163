/// Makes the inputs one-to-one, and stacks them into one matrix of images. Rows must have had their
/// base settled.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// One for each correspondence in `inputs`, with nothing dropped yet.
[[nodiscard]] std::vector<InputOrigin> origins_of(std::span<NamedInput const> inputs);

struct StackedInputs {
    Matrix<Element> images;  ///< Without columns if there are `lists`.
    ElementNames sources;
    ElementNames targets;
    std::vector<std::vector<ElementPair>> lists = {};
};

/// Where all inputs are rows whose images are not far larger than their length: takes over their
/// memory and makes no strings. Otherwise leaves them as they are.
[[nodiscard]] std::optional<StackedInputs> stack_as_numbers(std::span<NamedInput> inputs);

/// For any inputs. `origins`, one for each correspondence, receive the pairs that are dropped.
/// Throws InputError if the matrix would have more than 10⁹ cells.
[[nodiscard]] StackedInputs stack_by_name(ListedInputs inputs, std::span<InputOrigin> origins,
                                          bool takes_lists, Execution const& execution);

}  // namespace epitome::detail
