#include "split/methods/refined/size_penalty.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "geometry/vectors.hpp"
#include "split/constraints/packing.hpp"

namespace epitome::detail {

SizePenalty::SizePenalty(Problem const& problem, Block const& block)
    : units_(problem.units()), initial_(block.labels.begin(), block.labels.end()) {
    std::map<std::uint64_t, std::size_t> index_of_kind;
    std::vector<Unit> examples;
    std::vector<double> halves;
    for (Unit const unit : block.units) {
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

void SizePenalty::increase(double strength, Block& block, SwapSearch& search) const {
    PaddedMatrix pulls;
    pulls.set_to_zeros(block.parts.size(), block.size());
    AlignedVector<float> row(pulls.stride());
    auto const factor = static_cast<float>(strength);
    for (std::size_t a = 0; a < block.size(); ++a) {
        auto const gaps = gaps_.row(kinds_[a]);
        std::ranges::transform(kinds_, row.begin(), [&](std::size_t kind) { return gaps[kind]; });
        add_scaled(block.distances[a], factor, row);
        if (block.labels[a] != initial_[a]) {
            add_scaled(pulls[block.labels[a]], -factor, row);
            add_scaled(pulls[initial_[a]], factor, row);
        }
    }
    search.add_fields(pulls);
}

bool SizePenalty::satisfied(Block const& block) const {
    std::map<std::pair<Part, Stratum>, std::int64_t> changes;
    for (std::size_t a = 0; a < block.size(); ++a) {
        for (auto const [stratum, rows] : units_.portions(block.units[a])) {
            changes[{block.labels[a], stratum}] += rows;
            changes[{initial_[a], stratum}] -= rows;
        }
    }
    return std::ranges::all_of(changes, [](auto const& change) { return change.second == 0; });
}

}  // namespace epitome::detail
