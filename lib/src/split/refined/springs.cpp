#include "split/refined/springs.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "geometry/vectors.hpp"
#include "split/constraints/packing.hpp"

namespace epitome::detail {

Springs::Springs(Problem const& problem, Cell const& cell)
    : units_(problem.units()), rest_(cell.labels.begin(), cell.labels.end()) {
    std::map<std::uint64_t, std::size_t> index_of_kind;
    std::vector<Unit> examples;
    std::vector<double> halves;
    for (Unit const unit : cell.units) {
        auto const [entry, is_new] = index_of_kind.emplace(units_.kind(unit), examples.size());
        if (is_new) {
            examples.push_back(unit);
            halves.push_back(overlap(problem, unit, unit) / 2);
        }
        kinds_.push_back(entry->second);
    }
    gaps_ = Matrix<float>(examples.size(), examples.size());
    for (std::size_t a = 0; a < examples.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            gaps_(a, b) = gaps_(b, a) = static_cast<float>(
                halves[a] + halves[b] - overlap(problem, examples[a], examples[b]));
        }
    }
}

void Springs::tighten(double strength, Cell& cell, SwapSearch& search) const {
    PaddedMatrix pulls;
    pulls.set_to_zeros(cell.parts.size(), cell.size());
    AlignedVector<float> row(pulls.stride());
    auto const factor = static_cast<float>(strength);
    for (std::size_t a = 0; a < cell.size(); ++a) {
        auto const gaps = gaps_.row(kinds_[a]);
        std::ranges::transform(kinds_, row.begin(), [&](std::size_t kind) { return gaps[kind]; });
        add_scaled(cell.distances[a], factor, row);
        if (cell.labels[a] != rest_[a]) {
            add_scaled(pulls[cell.labels[a]], -factor, row);
            add_scaled(pulls[rest_[a]], factor, row);
        }
    }
    search.add_fields(pulls);
}

bool Springs::at_rest(Cell const& cell) const {
    std::map<std::pair<Part, Stratum>, std::int64_t> changes;
    for (std::size_t a = 0; a < cell.size(); ++a) {
        for (auto const [stratum, rows] : units_.portions(cell.units[a])) {
            changes[{cell.labels[a], stratum}] += rows;
            changes[{rest_[a], stratum}] -= rows;
        }
    }
    return std::ranges::all_of(changes, [](auto const& change) { return change.second == 0; });
}

}  // namespace epitome::detail
