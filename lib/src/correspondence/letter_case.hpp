/// Finds elements that count as two because the inputs write their names in different letter case.
#pragma once

#include <optional>
#include <span>

#include "correspondence/listed_inputs.hpp"
#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// `side` is 0 for the sources. Only ASCII letters are compared. Names of which one input has
/// two spellings are meant to differ, as a class Author and a property author are, and pass.
[[nodiscard]] std::optional<Message> warning_of_letter_case(ListedInputs const& inputs,
                                                            std::size_t side,
                                                            std::span<InputOrigin const> origins);

}  // namespace epitome::detail
