/// A table with one row for each group, for designs whose shares count groups.
///
/// Any method can split it, and what the method guarantees of rows then holds for groups. A group's
/// row is the sum of its rows about the table's mean, so that even parts of this table have even
/// means over the original rows. One more column holds the group's size.
#pragma once

#include <cstdint>
#include <vector>

#include "split/methods/design/allocation.hpp"

namespace epitome::detail {

class GroupTable {
public:
    /// Rows that copies bind together count as one group. Throws InputError if a part's share comes
    /// to no group. `counts` are the parts' numbers of groups, if those are known.
    GroupTable(SplitTask const& task, SplitOptions const& options,
               std::vector<std::size_t> counts = {});
    GroupTable(GroupTable const&) = delete;
    GroupTable& operator=(GroupTable const&) = delete;

    [[nodiscard]] SplitTask const& task() const { return task_; }

    /// A group is in the rarest stratum that it has rows of.
    [[nodiscard]] SplitOptions const& options() const { return options_; }

    [[nodiscard]] ApartSets of_groups(ApartSets sets) const;
    [[nodiscard]] Split of_rows(Split const& of_groups) const;

private:
    void summarise_targets(Units const& units, std::span<Target const> targets);

    std::vector<Unit> group_of_row_;
    std::size_t torn_sets_ = 0;
    Matrix<float> points_;
    std::vector<std::size_t> sizes_;
    std::vector<std::int32_t> strata_;
    Labels fixed_;
    std::vector<std::uint64_t> keys_;
    Matrix<double> targets_;
    SplitTask task_;
    SplitOptions options_;
};

}  // namespace epitome::detail
