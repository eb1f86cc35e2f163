/// Split methods and measures that a program adds to the built-in ones.
///
/// Once added, a name works wherever a built-in one does: in `SplitOptions` and `ScoreOptions`, in
/// a job, and in the configs that the program runs. Adding throws InputError if the name is taken.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"

namespace epitome {

/// Unless the method `takes_constraints`, `split` refuses groups, strata and fixed rows for it.
void add_split_method(std::string name, SplitMethod method, bool takes_constraints = false);

/// Whether the method is a random draw in which each row has each part's share as its chance. An
/// added method is not taken to be one. Throws InputError if there is no such method.
[[nodiscard]] bool has_equal_chances(std::string const& method);

}  // namespace epitome
