/// Checks rows of images, and finds whether they are counted from 0 or from 1.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "epitome/jobs/named_problem.hpp"

namespace epitome::detail {

/// Checks the rows among the problem's inputs and gives them all one `base`, which it returns.
/// Warns of lists of pairs whose numbers do not fit that.
///
/// Unless the problem's `base` settles it: where every row is a full permutation, each input has
/// its own base, and those from 0 are shifted if another counts from 1. Otherwise rows count from 1
/// if no image is 0 and one is as large as the row is long.
std::optional<int> settle_bases(NamedProblem& problem, std::vector<Message>& warnings);

/// Checks a reference's rows and counts them from the inputs' `base`, if they have one.
void settle_reference_base(NamedInput& reference, std::optional<int> base);

/// Throws InputError at a row of images or a ranking.
[[noreturn]] void refuse_row(NamedInput const& input, std::size_t row, Message const& cause);

/// Throws InputError unless the ranking has a count, and a rank for each of some known items.
void check_ranking(NamedInput const& input, std::size_t row);

/// "file:line" for a row of text, and "name, row 3" for another.
[[nodiscard]] std::string name_of_row(NamedInput const& input, std::size_t row);

}  // namespace epitome::detail
