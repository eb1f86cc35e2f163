/// The methods, and what each declares that it can do.
#pragma once

#include "split/constraints/problem.hpp"
#include "split/methods/rivals/method_limits.hpp"

namespace epitome::detail {

/// Whether a method gives a good split of a long table if it sees one region of it at a time.
enum class RegionNeed : std::uint8_t { whole_table, near_rows, any_rows };

/// One of the three functions is set.
struct Method {
    std::string name;
    PlainMethod plain = nullptr;
    MethodLimits limits = {};
    ConstrainedMethod constrained = nullptr;
    SplitMethod added = {};
    bool added_takes_constraints = false;

    RegionNeed regions = RegionNeed::whole_table;
    bool has_equal_chances = false;
    bool balances = false;  ///< Whether it searches for the most even split.
    bool takes_level_codes = false;
    bool takes_targets = false;
    bool ignores_seed = false;  ///< As long as there are no constraints but strata.
};

/// The options' own method, or the one that they name. Throws InputError if there is none.
[[nodiscard]] Method method_of(SplitOptions const& options);

[[nodiscard]] Split run_method(Method const& method, SplitTask const& task,
                               SplitOptions const& options);

}  // namespace epitome::detail
