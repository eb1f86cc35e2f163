#include "split/constraints/bonds.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "split/constraints/strata.hpp"

namespace epitome::detail {
namespace {

/// Whether the fixed rows of each leader's set lie in several parts.
std::vector<bool> find_torn(std::span<Row const> leaders, LabelsView fixed) {
    Labels seen(leaders.size(), unassigned);
    std::vector<bool> torn(leaders.size());
    for (std::size_t row = 0; row < leaders.size(); ++row) {
        if (fixed[row] != unassigned) {
            Part const earlier = std::exchange(seen[leaders[row]], fixed[row]);
            if (earlier != unassigned && earlier != fixed[row]) {
                torn[leaders[row]] = true;
            }
        }
    }
    return torn;
}

void tear_apart(Bonds& bonds, LabelsView fixed) {
    struct Piece {
        std::size_t rows = 0;
        Row leader = 0;
    };
    auto const torn = find_torn(bonds.leaders, fixed);
    std::map<Row, std::map<Part, Piece>> pieces;
    for (Row row = 0; row < fixed.size(); ++row) {
        if (torn[bonds.leaders[row]] && fixed[row] != unassigned) {
            Piece& piece = pieces[bonds.leaders[row]][fixed[row]];
            piece = {piece.rows + 1, row};
        }
    }
    for (auto& [leader, by_part] : pieces) {
        by_part[unassigned] = std::ranges::max_element(by_part, {}, [](auto const& entry) {
                                  return entry.second.rows;
                              })->second;
    }
    for (Row row = 0; row < fixed.size(); ++row) {
        if (torn[bonds.leaders[row]]) {
            bonds.leaders[row] = pieces[bonds.leaders[row]][fixed[row]].leader;
        }
    }
    bonds.torn_sets = pieces.size();
}

}  // namespace

Bonds bind_rows(SplitOptions const& options) {
    auto const groups = dense_codes(options.groups);
    std::vector<Row> firsts(groups.size());
    for (auto row = static_cast<Row>(groups.size()); row-- > 0;) {
        firsts[groups[row]] = row;
    }
    Bonds bonds = {std::vector<Row>(groups.size())};
    std::ranges::transform(groups, bonds.leaders.begin(), [&](auto code) { return firsts[code]; });
    if (!options.fixed.empty()) {
        tear_apart(bonds, options.fixed);
    }
    return bonds;
}

}  // namespace epitome::detail
