/// Drawing parts for units of several rows, where exact sizes and exact chances can conflict.
#pragma once

#include <functional>
#include <span>

#include "split/constraints/problem.hpp"
#include "split/methods/lottery/runs.hpp"

namespace epitome::detail {

inline constexpr char const* unequal_chances_warning =
    "the groups are too few or too unequal in size for each to have the same chance of each part; "
    "equal parts would give that";

/// A label for each unit.
using UnitMethod = std::function<Labels(Problem const&)>;

/// How the slots go to the parts. A method that treats all slots alike needs no lottery.
enum class SlotOrder : std::uint8_t { by_lot, as_filled };

/// Takes the first of three ways that suits the problem.
///
/// 1. If at most 20 equal slots, or one for each part, give the shares to within 5%, and
///    the groups can fill them about equally, `balance` fills them and a lottery gives them out.
/// 2. If there are many small groups, `in_runs` draws them.
/// 3. Otherwise `balance` makes the parts themselves. Only parts of equal share are exchanged by
///    lot, and a warning says that the chances are unequal.
///
/// After the first two, if there are 100 groups or more, a few change parts to meet the sizes and
/// strata. Fixed rows rule out the first way, and the lot and the warning of the third.
[[nodiscard]] Split draw_groups(Problem const& problem, UnitMethod const& balance,
                                UnitMethod const& in_runs,
                                SlotOrder slot_order = SlotOrder::by_lot);

/// Gives each free unit the parts' shares of the open rows as its chances, and balances the sizes,
/// the strata and the sums of the rows' features. The sizes come out only near. `order` lists all
/// units, similar ones close together.
[[nodiscard]] Labels draw_groups_in_runs(Problem const& problem, std::vector<Unit> order,
                                         Features const& of_rows);

}  // namespace epitome::detail
