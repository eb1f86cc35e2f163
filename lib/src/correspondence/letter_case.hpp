/// Finds elements that count as two because the inputs write their names in different letter case.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "epitome/jobs/numbered_problem.hpp"

namespace epitome::detail {

/// `visit` receives one side's end of each pair of input `k`.
using ForEachEnd = std::function<void(std::size_t k, std::function<void(Element)> const& visit)>;

/// `side` is "source" or "target". Only ASCII letters are compared. Names of which one input has
/// two spellings are meant to differ, as a class Author and a property author are, and pass.
[[nodiscard]] std::optional<Message> warning_of_letter_case(ElementNames const& names,
                                                            std::string_view side,
                                                            std::span<InputOrigin const> origins,
                                                            ForEachEnd const& for_each_end);

}  // namespace epitome::detail
